package distributed_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

func TestPropertyWindowsGiveTheLocalAnswer(t *testing.T) {
	trial.ForAll(t, 200, func(g sample.Gen) error {
		step := 1 + g.Rand.IntN(7)
		text := fmt.Sprintf("stats count(), sum(n), median(n) by %swindow(t, %ds, %ds) as w%s", sample.Pick(g, "", "k, "),
			step+sample.Pick(g, 0, g.Rand.IntN(30)), step, sample.Pick(g, "", " | count > 1", " | sort w | sort count | sort sum_n | limit 500", " | count by window(w, 10s, 5s)"))
		var lines []string
		for range g.Rand.IntN(40) {
			at := time.Unix(g.Rand.Int64N(120)-60, 0).UTC().Format(time.RFC3339)
			lines = append(lines, fmt.Sprintf(`{"t":%s,"k":%d,"n":%d}`, sample.Pick(g, `"`+at+`"`, `"`+at+`"`, `"`+at+`"`, "null"), g.Rand.IntN(2), g.Rand.IntN(9)))
		}
		var want trial.Answer
		var local strings.Builder
		q := winnow.FromBytes([]byte(strings.Join(lines, "\n"))).OnBadRow(func(*winnow.RowError) error { want.Bad++; return nil })
		if err := trial.Apply(t, q, text).WriteJSON(t.Context(), &local); err != nil {
			return err
		}
		for line := range strings.Lines(local.String()) {
			want.Rows = append(want.Rows, strings.TrimSpace(line))
		}
		slices.Sort(want.Rows)
		if got := runCluster(t, g.Rand, parse(t, text), lines).answer; !got.Equal(want) {
			return fmt.Errorf("%s\n%s\ngot  %+v\nwant %+v", text, lines, got, want)
		}
		return nil
	})
}
