package optimize

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/plan"
)

// show writes each node, with what has been folded into it in brackets.
func show(nodes []Node) string {
	var texts []string
	for _, n := range nodes {
		text := strings.Repeat(n.Plan.Keyword()+"+", len(n.Steps)-1) + n.Plan.Keyword()
		if n.Unordered {
			text += " unordered"
		}
		if n.Top != nil {
			text += " top"
		}
		if n.Unread != nil {
			text += fmt.Sprint(" without ", n.Unread)
		}
		if n.Ahead != nil {
			text += " [" + show(n.Ahead) + "]"
		}
		if n.Ordering == plan.SetsOrder && n.Limit < math.MaxInt {
			text += fmt.Sprint(" top ", n.Limit)
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " | ")
}

func TestRewrites(t *testing.T) {
	for text, want := range map[string]string{
		"a > 1 | b > 1 | sort a | sort b":                "where+where | sort+sort",
		"sort a | limit 0 | count":                       "stats",
		"sort a | count":                                 "sort unordered | stats",
		"sort a | stats first(a)":                        "sort | stats",
		"sort a | b > 1 | select a | offset 2 | limit 3": "sort [where | select] top 5 | offset | limit",
		`search "x" in a | search "y" in a | limit 3`:    "search | search top 3 | limit",
		"count by a | sort count | limit 3":              "stats top | sort top 3 | limit",
		"count by a | sort count | a > 1 | limit 3":      "stats | sort [where] top 3 | limit",
		"count by a | sort age(a) | limit 3":             "stats | sort top 3 | limit",
		"count by a, b.c | count > 1 | select b.c":       "stats without [0] | where | select",
		"count by a | count":                             "stats without [0 1] | stats",
		"count by a | distinct . | count":                "stats | distinct | stats",
		"sort a | tail 5 | limit 1":                      "sort | tail | limit",
		"sort a | distinct a | limit 1":                  "sort | distinct | limit",
		"sort a | offset 9223372036854775807 | limit 1":  "sort | offset | limit",
	} {
		steps, err := plan.Parse(text)
		require.NoError(t, err)
		checked, err := check.Pipeline{}.Add(steps...)
		require.NoError(t, err)
		nodes, needsInput := Plan(checked.Steps)
		assert.Equal(t, want, show(nodes), text)
		assert.Equal(t, !strings.Contains(text, "limit 0"), needsInput, text)
	}
}
