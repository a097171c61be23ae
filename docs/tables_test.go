package docs_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/cli"
	"github.com/winnow/winnow/internal/function"
)

// listed returns what a pattern's group finds in the first column of a page's tables that have some heading, sorted and each once.
func listed(t *testing.T, page, heading, pattern string) (names []string) {
	for _, table := range regexp.MustCompile(`(?m)^\| `+heading+` \|.*\n((?:\|.*\n)+)`).FindAllStringSubmatch(files(t, pages)[page], -1) {
		for _, cell := range regexp.MustCompile(`(?m)^\|(?:\\\||[^|])*`).FindAllString(table[1], -1) {
			names = append(names, groups(pattern, cell)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func groups(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestTheTablesHaveTheFunctionsAndNoOthers(t *testing.T) {
	var names []string
	for _, f := range function.All {
		names = append(names, f.Name)
	}
	assert.ElementsMatch(t, names, listed(t, "docs/functions.md", "function", "`(\\w+)\\("))
}

func TestTheTableHasTheAggregatesAndNoOthers(t *testing.T) {
	names := []string{"median", "p99"} // spellings of percentile
	for _, d := range aggregate.Descriptors() {
		names = append(names, string(d.Func))
	}
	slices.Sort(names)
	assert.Equal(t, slices.Compact(names), listed(t, "docs/functions.md", "aggregate", "`(\\w+)\\("))
}

func TestTheTablesHaveTheFlagsAndTheirChoicesAndNoOthers(t *testing.T) {
	var help strings.Builder
	require.Zero(t, cli.Run(t.Context(), []string{"--help"}, nil, &help, nil))
	flags := groups(`(?m)^ +((?:-\w, )?--[\w-]+)`, help.String())
	rows := listed(t, "docs/command.md", "flag", "((?:`-\\w`, )?`--[\\w-]+)")
	for i := range rows {
		rows[i] = strings.ReplaceAll(rows[i], "`", "")
	}
	assert.ElementsMatch(t, flags, rows)

	choices := map[string][]string{"--output": listed(t, "docs/command.md", "format", "`(\\w+)`")}
	for _, row := range listed(t, "docs/command.md", "flag", "`(--[\\w-]+ \\w+\\\\\\|[^`]*)`") {
		flag, words, _ := strings.Cut(row, " ")
		choices[flag] = strings.Split(words, `\|`)
	}
	require.Contains(t, choices, "--format")
	for flag, words := range choices {
		var refusal strings.Builder
		require.NotZero(t, cli.Run(t.Context(), []string{flag, "?"}, nil, nil, &refusal))
		taken := groups(`it takes (.*)`, refusal.String())
		require.Len(t, taken, 1, flag)
		assert.ElementsMatch(t, regexp.MustCompile(`, | or `).Split(taken[0], -1), words, flag)
	}
}
