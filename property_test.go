package winnow_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// These properties are laws that relate one query to another. Those that hold
// the engine to the reference model are in internal/conformance.

// An answer is a run's rows, spelled so that equal ones are the same, and the places of its bad rows.
type answer struct {
	rows, bad []string
	failed    bool
}

func answerOf(q winnow.Query) (a answer) {
	rows, err := q.OnBadRow(func(e *winnow.RowError) error {
		a.bad = append(a.bad, fmt.Sprint(e.Position, " after stats: ", e.Source != ""))
		return nil
	}).Rows(ctx)
	for _, row := range rows {
		a.rows = append(a.rows, sample.Canonical(row, false))
	}
	a.failed = err != nil
	return a
}

// overMaps returns the answer to a query over the trial's rows.
func overMaps(tr trial.Trial, query sample.Query) answer {
	return answerOf(trial.FromMaps(tr.Rows).Apply(trial.Parsed(query)))
}

func sameAnswer(law string, a, b answer) error {
	if !slices.Equal(a.rows, b.rows) || !slices.Equal(a.bad, b.bad) || a.failed != b.failed {
		return fmt.Errorf("%s:\none   %+v\nother %+v", law, a, b)
	}
	return nil
}

func TestPropertyChainedSortsAreLexicographic(t *testing.T) {
	trial.ForAllDrawn(t, 100, trial.DrawSorts, func(tr trial.Trial) error {
		var keys []sample.SortKey
		var passes sample.Query // stable sorts from the last key to the first, kept apart by a step
		for _, step := range tr.Query {
			keys = append(keys, step.Keys...)
			passes = slices.Concat(sample.Query{step, {Kind: "offset"}}, passes)
		}
		chained := overMaps(tr, tr.Query)
		return cmp.Or(
			sameAnswer("one sort by all the keys", chained, overMaps(tr, sample.Sort(keys...))),
			sameAnswer("a pass for each key", answer{rows: chained.rows}, answer{rows: overMaps(tr, passes).rows}),
		)
	})
}

func TestPropertyTheTopRowsAreThoseOfAFullSort(t *testing.T) {
	trial.ForAllDrawn(t, 100, trial.DrawSorts, func(tr trial.Trial) error {
		g := tr.Gen()
		skip, k := g.Rand.IntN(3), 1+g.Rand.IntN(6)
		top := slices.Clone(tr.Query)
		if skip > 0 {
			top = append(top, sample.Step{Kind: "offset", Count: skip})
		}
		top = append(top, sample.Step{Kind: "limit", Count: k})
		want := overMaps(tr, tr.Query)
		want.rows = want.rows[min(skip, len(want.rows)):min(skip+k, len(want.rows))]
		got := answerOf(trial.InBatchesOf(trial.FromMaps(tr.Rows).Apply(trial.Parsed(top)).Workers(1+g.Rand.IntN(4)), 1+g.Rand.IntN(30)))
		return sameAnswer(top.String(), got, want)
	})
}

func TestPropertyDeMorganHoldsWithBadRows(t *testing.T) {
	combine := func(op string, conds ...sample.Cond) sample.Cond { return sample.Cond{Op: op, Conds: conds} }
	not := func(c sample.Cond) sample.Cond { return combine("not", c) }
	draw := func(g sample.Gen) (sample.Query, []any) {
		return slices.Concat(sample.Where(g.Cond()), sample.Where(g.Cond())), g.Rows(12)
	}
	trial.ForAllDrawn(t, 100, draw, func(tr trial.Trial) (err error) {
		a, b := tr.Query[0].Cond, tr.Query[len(tr.Query)-1].Cond
		for _, ops := range [][2]string{{"and", "or"}, {"or", "and"}} {
			op, dual := ops[0], ops[1]
			want := overMaps(tr, sample.Where(combine(op, a, b)))
			for _, same := range []sample.Cond{
				combine(op, b, a), not(combine(dual, not(a), not(b))), not(combine(dual, not(b), not(a))),
			} {
				err = cmp.Or(err, sameAnswer(same.String(), overMaps(tr, sample.Where(same)), want))
			}
		}
		return err
	})
}

func TestPropertyBranchesOfOnePrefixAreIndependent(t *testing.T) {
	// The prefix keeps the shape of its rows, so that any query can follow it.
	draw := func(g sample.Gen) (prefix sample.Query, rows []any) {
		for range 1 + g.Rand.IntN(5) {
			prefix = append(prefix, []sample.Query{sample.Where(g.Cond()), sample.Sort(g.SortKey()), {{Kind: "offset"}}}[g.Rand.IntN(3)]...)
		}
		return prefix, g.Rows(16)
	}
	trial.ForAllDrawn(t, 100, draw, func(tr trial.Trial) error {
		// Step by step, since spare capacity is what would let branches overwrite each other.
		extend := func(q winnow.Query, steps sample.Query) winnow.Query {
			for step := range slices.Chunk(trial.Parsed(steps), 1) {
				q = q.Apply(step)
			}
			return q
		}
		g, prefix := tr.Gen(), extend(trial.InBatchesOf(trial.FromMaps(tr.Rows).Workers(2), 3), tr.Query)
		suffixes := []sample.Query{g.Query(), g.Query(), g.Query(), g.Query(), nil}
		early := []winnow.Query{extend(prefix, suffixes[0]), extend(prefix, suffixes[1])}
		errs := make([]error, len(suffixes))
		var group sync.WaitGroup
		for i, suffix := range suffixes {
			group.Go(func() {
				branch, whole := extend(prefix, suffix), slices.Concat(tr.Query, suffix)
				if i < len(early) {
					branch = early[i]
				}
				errs[i] = sameAnswer(whole.String(), answerOf(branch), overMaps(tr, whole))
			})
		}
		group.Wait()
		return errors.Join(errs...)
	})
}

// The main property has too few rows to fill a word, or for a column to be ranked for a test.
func TestPropertyWordsOfRowsGiveWhatSingleRowsDo(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) { return g.Query(), g.Rows(200) }
	trial.ForAllDrawn(t, 200, draw, func(tr trial.Trial) error {
		if trial.ReadsClock(tr.Query.String()) {
			return nil
		}
		g, index := tr.Gen(), winnow.NewIndex(tr.Rows)
		run := func(q winnow.Query) string { return trial.Transcript(t, q.Apply(trial.Parsed(tr.Query)), "") }
		// A leading offset keeps the rows from any batch filter, and from being taken in bulk.
		want := run(winnow.From(tr.Rows).Workers(1).Offset(0))
		for name, q := range map[string]winnow.Query{
			"maps":             winnow.From(tr.Rows),
			"maps in batches":  trial.InBatchesOf(winnow.From(tr.Rows).Workers(3), 1+g.Rand.IntN(100)),
			"index":            index.Query(),
			"index in batches": trial.InBatchesOf(index.Query().Workers(3), sample.Pick(g, 1, 1+g.Rand.IntN(100))),
		} {
			if got := run(q); got != want {
				return fmt.Errorf("%s gives\n%s\nand not\n%s", name, got, want)
			}
		}
		return nil
	})
}
