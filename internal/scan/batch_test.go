package scan_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
)

// A carriage return keeps a row out of any batch, and changes nothing else.
func TestRowsInBatchesGiveTheAnswerOfSingleRows(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	values := []string{`1`, `7.5`, `-2e1`, `null`, `true`, `"7"`, `"text"`, `"t\u0065xt"`, `[1,9]`, `[{"b":9}]`, `{"b":9}`, `9,"a":1`}
	var rows []string
	for i := range 1500 {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"a":%s,"c":%s}`, i, values[dice.IntN(len(values))], values[dice.IntN(3)]))
	}
	batched, single := []byte(strings.Join(rows, "\n")), []byte(strings.Join(rows, "\r\n"))
	for _, query := range []string{
		`a > 5`, `a == "text" | select id, $line`, `not a > 5 or c == 1`, `a.b == 9 and c < 5`, `a > .c`, `number(a) >= 7 | count`,
		`any(a, b > 1)`, `$line > 700 and a == 1`, `c > 5 | limit 100`, `c > 0 | limit 900 | a == 1`, `c > 0 | set c = a | c > 5`,
		`sort c | a > 5`, `c > 0 | sort c | a > 5`, `stats count(), sum(c) by a`,
	} {
		want := trial.Transcript(t, winnow.FromBytes(single).Workers(1), query)
		require.Equal(t, want, trial.Transcript(t, winnow.FromBytes(batched).Workers(1), query), query)
		require.Equal(t, want, trial.Transcript(t, trial.InBatchesOf(winnow.FromBytes(batched).Workers(3), 4000), query), "with workers: %s", query)
	}
}
