package exec

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/semantics"
)

// A codedStats is the stats step in bulk.
type codedStats struct {
	bulk
	stats *stats
	keys  column.Combinations
}

// newCodedStats returns nil unless the keys repeat, and each row has one scalar that the aggregates take.
func (t *table) newCodedStats(s *stats) *codedStats {
	keys, ok := combine(s.by)
	for _, m := range s.measures {
		ok = ok && (m.of.Expr == nil || m.takesAllOf(m.of.coded))
	}
	if !ok {
		return nil
	}
	return &codedStats{t.newBulk(), s, keys}
}

func (m *measure) takesAllOf(c *column.Column) bool {
	refused := func(v semantics.Value) bool { return v.IsScalar() && !v.IsNull() && m.Admit(v) != nil }
	return c != nil && c.IsScalar() && (c.HasOnlyNumbers || !slices.ContainsFunc(c.Values, refused))
}

func combine(fields []getter) (column.Combinations, bool) {
	columns := make([]*column.Column, len(fields))
	for i, f := range fields {
		columns[i] = f.coded
	}
	return column.Combine(columns)
}

// grows reports whether an accumulator keeps something of each item.
func (m *measure) grows() bool {
	return m.Func == aggregate.FuncCountDistinct || m.Func == aggregate.FuncPercentile
}

// A batch has so many words of rows, and many more rows than groups.
const batchWords, mostBatchGroups = 256, 512

func (s *codedStats) finish() (err error) {
	r, words := s.run, cmp.Or(s.run.BatchSize, batchWords)
	if r.workers() == 1 || len(s.selected) < 2*words || s.keys.Len > mostBatchGroups || slices.ContainsFunc(s.stats.measures, func(m measure) bool { return m.grows() }) {
		err = s.add(&s.stats.tally, &r.row, 0, len(s.selected))
	} else {
		next := 0
		err = inOrder(r, func() batch[struct{}] {
			return &codedBatch{s, r.laneInto(s.stats.share()), stretch{next: &next, size: words, end: len(s.selected)}}
		})
	}
	if err != nil {
		return err
	}
	return s.stats.finish()
}

// add gives a tally the selected rows of some words.
func (s *codedStats) add(t *tally, r *row, from, to int) error {
	groups := make([]int32, s.keys.Len) // of each combination, from 1
	var room [column.WordSize]member
	for word := from; word < to; word++ {
		members := room[:0]
		for rows := s.selected[word]; rows != 0; rows &= rows - 1 {
			row := word*column.WordSize + bits.TrailingZeros64(rows)
			group := &groups[s.keys.Of(row)]
			if *group == 0 {
				r.line = row + 1
				joined, err := t.groupsOf(r)
				if err != nil {
					return err
				}
				*group = int32(joined[0]) + 1
			}
			members = append(members, member{row, int(*group-1) * len(t.measures)})
		}
		for i := range t.measures {
			if err := r.hold(t.addColumn(i, members), overInGroups); err != nil {
				return err
			}
		}
	}
	return nil
}

// A member is a row and where the accumulators of its group begin.
type member struct{ row, group int }

// addColumn gives one measure the values of some rows. Under a bound, it returns how much that has added.
func (t *tally) addColumn(measure int, members []member) (size int) {
	m, accumulators := &t.measures[measure], t.accumulators[min(measure, len(t.accumulators)):]
	if m.of.Expr == nil {
		for _, member := range members {
			accumulators[member.group].Add(semantics.Bool(true))
		}
		return 0
	}
	var values semantics.Batch // read first, so that their cache misses overlap
	for i, member := range members {
		values[i%len(values)] = m.of.coded.Value(member.row)
	}
	isWeighed := t.bounded && m.grows()
	for i, member := range members {
		switch v, a := values[i%len(values)], accumulators[member.group]; {
		case v.IsNull():
		case isWeighed:
			size -= a.Size()
			a.Add(v)
			size += a.Size()
		default:
			a.Add(v)
		}
	}
	return size
}

type codedBatch struct {
	*codedStats
	lane    *lane
	stretch // of words
}

func (b *codedBatch) work(*struct{}) {
	b.lane.work(func() error { return b.add(&b.lane.share.(*statsShare).tally, b.lane.row, b.from, b.to) })
}

func (b *codedBatch) collect() error {
	if isOverBudget(b.lane.err) {
		return b.add(&b.stats.tally, &b.run.row, b.from, b.to)
	}
	return b.lane.handOver(0)
}
