package describe

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACommonValueIsFoundHoweverLateItBegins(t *testing.T) {
	const total = 100_000
	random := rand.New(rand.NewPCG(1, 2))
	var c commonValues
	var s scratch
	counts := map[string]int64{}
	for i := range total {
		text := fmt.Sprint(random.Int())
		switch {
		case i < total/2:
			text = fmt.Sprint(i % 200)
		case random.IntN(20) == 0:
			text = "late"
		}
		counts[text]++
		c.add(text, &s)
		require.LessOrEqual(t, len(c.counters), mostValues)
	}
	top := c.top(shownValues, total)
	require.Len(t, top, 1)
	assert.Equal(t, "late", top[0].text)
	assert.LessOrEqual(t, top[0].count, counts["late"])
	assert.GreaterOrEqual(t, top[0].count, counts["late"]-2*total/mostValues)
	assert.False(t, top[0].isExact)
}

func summaryOf(t *testing.T, rows int, format string) *Summary {
	s := new(Summary)
	for i := range rows {
		_, err := fmt.Fprintf(s, format+"\n", i)
		require.NoError(t, err)
	}
	return s
}

func TestLongValuesThatDifferAtTheEndAreDistinct(t *testing.T) {
	s := summaryOf(t, 3, `{"a":"`+strings.Repeat("é", longestValue)+`%d"}`)
	assert.Contains(t, string(s.JSONLines()), `"distinct":3`)
}

func TestKeysThatAreIDsTakeOneLineAndHideNoOtherField(t *testing.T) {
	s := summaryOf(t, 5000, `{"byID":{"k%d":{"x":1}}}`)
	_, err := s.Write([]byte(`{"error":{"code":7}}` + "\n"))
	require.NoError(t, err)
	assert.Equal(t, 2*mostKeys+1, s.nested)
	assert.Equal(t, `5001 rows
path        rows  kinds   values
byID        >99%  object  over 250 keys, such as k0
error.code   <1%  number  7
and 500 more paths; -o json lists them
`, s.Text(80, nil))
}

func TestTheTextFitsTwoScreensAndSaysWhatItLeavesOut(t *testing.T) {
	text := summaryOf(t, 5000, `{"k%d":1}`).Text(80, nil)
	assert.Equal(t, mostLines+4, strings.Count(text, "\n"))
	assert.Contains(t, text, "and 930 more paths")
	assert.Contains(t, text, "too many or too long to count")
}
