package fuzzy

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func scoreOf(text string, texts ...Text) float64 {
	score, found := NewSearch(text).Score(texts, new(atomic.Bool))
	if !found {
		return -1
	}
	return score
}

func TestSearchRanks(t *testing.T) {
	for text, best := range map[string][]string{
		"port": {
			"PORT", "port x", "x port", "sport, ports and the port of a long voyage", "ports", "sport and ports",
			"passPort", "sport and 2port", "sport", "p-ort", "p-o-r-t", "spoorrt",
		},
		"server":   {"HTTPServer", "observer", "HTTPSERVER"},
		"nyc":      {"New York City", "Nonny Mac"},
		"new york": {"New York", "York New", "New Yorker"},
		"σκ":       {"ΣΚ", "ςκι", "日σκ", "σαααααααακ"},
		"k":        {"\u212a", "a long way to the K", "e\u0301k"},
	} {
		for i := 1; i < len(best); i++ {
			assert.Greater(t, scoreOf(text, Text{best[i-1], 1}), scoreOf(text, Text{best[i], 1}), "%s: %s before %s", text, best[i-1], best[i])
		}
		assert.Positive(t, scoreOf(text, Text{best[len(best)-1], 1}))
	}
}

func TestSearchScores(t *testing.T) {
	assert.InDelta(t, 3.0, scoreOf("a A", Text{"a", 1}, Text{"A", 3}, Text{"b", 9}), 0, "the best field, times its weight")
	assert.InDelta(t, 1.5, scoreOf("a b", Text{"a", 1}, Text{"b", 2}), 0, "the mean of the words")
	assert.Zero(t, scoreOf(" \t"))
	for _, lacking := range []string{"", "ba", "a", "á b", "A\"CDEFGHIJKLMNOPQ"} {
		assert.Negative(t, scoreOf("ab", Text{lacking, 1}), lacking)
	}
}

func TestSearchSpans(t *testing.T) {
	texts := []Text{{"html/template", 1}, {"none", 1}, {"\u212aelvin scale", 1}}
	assert.Equal(t, [][]Span{{{5, 6}, {7, 10}}, nil, {{0, 8}}}, NewSearch("tmpl kel lvin zzz").Spans(texts, new(atomic.Bool)))
}

func TestAStoppedSearchEnds(t *testing.T) {
	stop, long := new(atomic.Bool), strings.Repeat("a", 1<<20)
	stop.Store(true)
	w := newWord(strings.ToUpper(long) + "B")
	_, ok := w.fit(long+long+"-b", stop) // quadratic, if it ran
	require.True(t, ok)
	_, found := NewSearch("a").Score([]Text{{"a", 1}}, stop)
	assert.False(t, found)
}
