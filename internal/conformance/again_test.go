package conformance_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// From its third run on, a plan has the stages of an earlier one, which had other rows and perhaps another terminal.
func TestPropertyAPlanThatIsUsedAgainAgreesWithTheModel(t *testing.T) {
	trial.ForAllDrawn(t, 200, trial.DrawQuery, func(tr trial.Trial) error {
		steps, err := trial.Parse(tr.Query)
		if err != nil {
			return err
		}
		g := tr.Gen()
		workers := 1 + g.Rand.IntN(2)
		for run := range 6 {
			part := tr
			part.Rows = slices.Repeat(tr.Rows[g.Rand.IntN(len(tr.Rows)+1):], sample.Pick(g, 1, 1, 12))
			f, end := &feed{Gen: g, rows: part.Rows}, terminals[g.Rand.IntN(len(terminals))]
			got := f.observe(trial.FromMaps(part.Rows).Apply(steps).Workers(workers), end)
			if err := got.agrees(expected(reference(tr.Query, part.Rows), end, false), overMaps(part, tr.Query).causes); err != nil {
				return fmt.Errorf("run %d, of %d rows to %s: %w", run+1, len(part.Rows), end.name, err)
			}
		}
		return nil
	})
}

func TestPropertyGroupsAreTheSameFromWorkersAndIndexes(t *testing.T) {
	trial.ForAll(t, 100, func(g sample.Gen) error {
		values := []any{nil, 1, 1.0, "1", "", true, 2.5, "a", []any{"a", 1}, []any{}, func() {}}[:3+g.Rand.IntN(9)]
		rows := make([]winnow.Row, g.Rand.IntN(700))
		for i := range rows {
			rows[i] = winnow.Row{"id": i, "a": sample.Pick(g, values...), sample.Pick(g, "b", "c"): sample.Pick(g, values...), "n": sample.Pick[any](g, 1, 2, 2, []any{2}, "x")}
		}
		keyed := winnow.NewIndex(append([]winnow.Row{{"id": -1, "a": "gone"}}, rows...), winnow.KeyedBy("id"))
		if err := keyed.Delete(-1); err != nil {
			return err
		}
		keys, cond := []string{"a", "b"}[:1+g.Rand.IntN(2)], sample.Pick(g, winnow.And(), winnow.Gt("n", 1))
		transcript := func(q winnow.Query) (lines []string) {
			groups, err := q.Where(cond).OnBadRow(func(e *winnow.RowError) error {
				lines = append(lines, e.Error())
				return nil
			}).GroupBy(keys...).Groups(ctx)
			for _, group := range groups {
				lines = append(lines, fmt.Sprintf("%#v", group.Key))
				for _, row := range group.Rows {
					lines = append(lines, fmt.Sprint(row["id"]))
				}
			}
			return append(lines, fmt.Sprint(err))
		}
		want := transcript(winnow.From(rows).Workers(1))
		for i, q := range []winnow.Query{trial.InBatchesOf(winnow.From(rows).Workers(3), 1+g.Rand.IntN(99)), winnow.NewIndex(rows).Query(), keyed.Query().Workers(2)} {
			if got := transcript(q); !slices.Equal(want, got) {
				return fmt.Errorf("way %d gives\n%.300q\nand not\n%.300q", i+1, got, want)
			}
		}
		return nil
	})
}
