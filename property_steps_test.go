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
)

// engine returns the answer to a query over the trial's maps.
func (tr trial) engine(query sample.Query) answer {
	return new(feed).observe(fromMaps(tr.rows).Apply(parsed(query)), terminals[0])
}

func sameAnswer(law string, a, b answer) error {
	if a.String() != b.String() {
		return fmt.Errorf("%s:\none   %s\nother %s", law, a, b)
	}
	return nil
}

func sortStep(keys ...sample.SortKey) sample.Query { return sample.Query{{Kind: "sort", Keys: keys}} }

// drawSorts chains sorts of one key each.
func drawSorts(g sample.Gen) (query sample.Query, rows []any) {
	for range 1 + g.Rand.IntN(3) {
		query = append(query, sortStep(g.SortKey())...)
	}
	return query, g.Rows(30)
}

func TestPropertySortIsAStablePermutation(t *testing.T) {
	forAll(t, 150, drawSorts, func(tr trial) error {
		var m model
		key := tr.query[0].Keys[0]
		places := map[string][]int{} // in the input, of the rows with a spelling
		for i, row := range tr.rows {
			places[canonical(row, false)] = append(places[canonical(row, false)], i)
		}
		got, last := tr.engine(tr.query[:1]), -1
		for _, text := range got.rows {
			if len(places[text]) == 0 {
				return fmt.Errorf("%s is one too many", text)
			}
			next := places[text][0]
			places[text] = places[text][1:]
			if last >= 0 {
				a, b := m.sortValue(key, m.value(tr.rows[last])), m.sortValue(key, m.value(tr.rows[next]))
				nullsAstray := (a == nil) != (b == nil) && (a == nil) != key.NullsFirst
				if nullsAstray || cmp.Or(m.order(key, a, b), last-next) > 0 {
					return fmt.Errorf("row %d comes before row %d", last+1, next+1)
				}
			}
			last = next
		}
		if len(got.rows)+len(got.bad) != len(tr.rows) {
			return fmt.Errorf("rows were lost: %s", got)
		}
		return nil
	})
}

func TestPropertyChainedSortsAreLexicographic(t *testing.T) {
	forAll(t, 100, drawSorts, func(tr trial) error {
		var keys []sample.SortKey
		var passes sample.Query // stable sorts from the last key to the first, kept apart by a step
		for _, step := range tr.query {
			keys = append(keys, step.Keys...)
			passes = slices.Concat(sample.Query{step, {Kind: "offset"}}, passes)
		}
		chained := tr.engine(tr.query)
		return cmp.Or(
			sameAnswer("one sort by all the keys", chained, tr.engine(sortStep(keys...))),
			sameAnswer("a pass for each key", answer{rows: chained.rows}, answer{rows: tr.engine(passes).rows}),
		)
	})
}

func TestPropertyTheTopRowsAreThoseOfAFullSort(t *testing.T) {
	forAll(t, 100, drawSorts, func(tr trial) error {
		g := tr.gen()
		skip, k := g.Rand.IntN(3), 1+g.Rand.IntN(6)
		top := slices.Clone(tr.query)
		if skip > 0 {
			top = append(top, sample.Step{Kind: "offset", Count: skip})
		}
		top = append(top, sample.Step{Kind: "limit", Count: k})
		want := tr.engine(tr.query)
		want.rows = want.rows[min(skip, len(want.rows)):min(skip+k, len(want.rows))]
		got := new(feed).observe(fromMaps(tr.rows).Apply(parsed(top)).Workers(1+g.Rand.IntN(4)).InBatchesOf(1+g.Rand.IntN(30)), terminals[0])
		return sameAnswer(top.String(), got, want)
	})
}

func TestPropertyDeMorganHoldsWithBadRows(t *testing.T) {
	combine := func(op string, conds ...sample.Cond) sample.Cond { return sample.Cond{Op: op, Conds: conds} }
	not := func(c sample.Cond) sample.Cond { return combine("not", c) }
	draw := func(g sample.Gen) (sample.Query, []any) {
		return slices.Concat(whereStep(g.Cond()), whereStep(g.Cond())), g.Rows(12)
	}
	forAll(t, 100, draw, func(tr trial) (err error) {
		a, b := tr.query[0].Cond, tr.query[len(tr.query)-1].Cond
		for _, ops := range [][2]string{{"and", "or"}, {"or", "and"}} {
			op, dual := ops[0], ops[1]
			want := tr.engine(whereStep(combine(op, a, b)))
			for _, same := range []sample.Cond{
				combine(op, b, a), not(combine(dual, not(a), not(b))), not(combine(dual, not(b), not(a))),
			} {
				err = cmp.Or(err, sameAnswer(same.String(), tr.engine(whereStep(same)), want))
			}
		}
		return err
	})
}

func TestPropertyTheSourceIsNeverChanged(t *testing.T) {
	forAll(t, 150, drawQuery, func(tr trial) error {
		f := tr.feed()
		before, data := sample.Text(tr.rows), []byte(f.text)
		for _, end := range terminals {
			f.observe(winnow.From(tr.rows).Apply(parsed(tr.query)), end)
			if !tr.times {
				f.observe(winnow.FromBytes(data, f.options...).Apply(parsed(tr.query)), end)
			}
		}
		if after := sample.Text(tr.rows); after != before || string(data) != f.text {
			return fmt.Errorf("the rows became %s, and the text %q", after, data)
		}
		return nil
	})
}

func TestPropertyBranchesOfOnePrefixAreIndependent(t *testing.T) {
	// The prefix keeps the shape of its rows, so that any query can follow it.
	draw := func(g sample.Gen) (prefix sample.Query, rows []any) {
		for range 1 + g.Rand.IntN(5) {
			prefix = append(prefix, []sample.Query{whereStep(g.Cond()), sortStep(g.SortKey()), {{Kind: "offset"}}}[g.Rand.IntN(3)]...)
		}
		return prefix, g.Rows(16)
	}
	forAll(t, 100, draw, func(tr trial) error {
		// Step by step, since spare capacity is what would let branches overwrite each other.
		extend := func(q winnow.Query, steps sample.Query) winnow.Query {
			for i := range steps {
				q = q.Apply(parsed(steps[i : i+1]))
			}
			return q
		}
		g, prefix := tr.gen(), extend(fromMaps(tr.rows).Workers(2).InBatchesOf(3), tr.query)
		suffixes := []sample.Query{g.Query(), g.Query(), g.Query(), g.Query(), nil}
		early := []winnow.Query{extend(prefix, suffixes[0]), extend(prefix, suffixes[1])}
		errs := make([]error, len(suffixes))
		var group sync.WaitGroup
		for i, suffix := range suffixes {
			group.Go(func() {
				branch, whole := extend(prefix, suffix), slices.Concat(tr.query, suffix)
				if i < len(early) {
					branch = early[i]
				}
				errs[i] = sameAnswer(whole.String(), new(feed).observe(branch, terminals[0]), tr.engine(whole))
			})
		}
		group.Wait()
		return errors.Join(errs...)
	})
}
