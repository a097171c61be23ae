package exec

import (
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/semantics"
)

// A bulk is a step over an index for which no row can be bad. It only notes
// which rows it has, and does its work on their columns at the end.
type bulk struct{ *table }

func (t *table) newBulk() bulk {
	t.selected = make(column.Bitmap, len(t.notObjects))
	return bulk{t}
}

func (b bulk) push(r *row) error {
	atomic.OrUint64(&b.selected[r.position()/column.WordSize], 1<<(r.position()%column.WordSize))
	return nil
}

func (bulk) pause() error { return nil }

// A rankSort is the sort step in bulk.
type rankSort struct {
	bulk
	by    []*column.Ranks
	limit int
	next  push
}

// newRankSort returns nil unless every key has one scalar in each row.
func (t *table) newRankSort(sorts []*check.Step, limit int) *rankSort {
	if len(sorts) > mostColumns {
		return nil
	}
	by := make([]*column.Ranks, len(sorts))
	for i, s := range sorts {
		if c := t.column(s.Fields[0]); c == nil || !c.IsScalar() {
			return nil
		}
		if by[i] = t.ranks(s.Fields[0], s.Plan.Order); by[i] == nil {
			return nil
		}
	}
	return &rankSort{bulk: t.newBulk(), by: by, limit: limit}
}

func (s *rankSort) finish() error {
	// Ties with the last row may be sorted too, but they are not held for long.
	size := min(s.selected.Len(), s.limit) * 2 * int(unsafe.Sizeof(radix.Item{}))
	if err := s.run.row.hold(size, overInSort); err != nil {
		return err
	}
	defer func() { s.run.row.held -= int64(size) }()
	order := column.Sort(s.selected, s.by, s.limit)
	return s.run.emit(len(order), func(i int, r *row) error {
		r.set(item{value: s.rows.at(order[i].Index), origin: origin{input: sliceInput, line: order[i].Index + 1}, lasting: true})
		return s.next(r)
	})
}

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
		ok = ok && (m.of.Field == nil || m.takesAllOf(m.of.coded))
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

// A member is a row and where the accumulators of its group begin.
type member struct{ row, group int }

func (s *codedStats) finish() error {
	r, t := &s.run.row, &s.stats.tally
	groups := make([]int32, s.keys.Len) // of each combination, from 1
	var room [column.WordSize]member
	for word, rows := range s.selected {
		members := room[:0]
		for ; rows != 0; rows &= rows - 1 {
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
	return s.stats.finish()
}

// addColumn gives one measure the values of some rows. Under a bound, it returns how much that has added.
func (t *tally) addColumn(measure int, members []member) (size int) {
	m, accumulators := &t.measures[measure], t.accumulators[min(measure, len(t.accumulators)):]
	if m.of.Field == nil {
		for _, member := range members {
			accumulators[member.group].Add(semantics.Bool(true))
		}
		return 0
	}
	grows := t.bounded && (m.Func == aggregate.FuncCountDistinct || m.Func == aggregate.FuncPercentile)
	for _, member := range members {
		switch v, a := m.of.coded.Value(member.row), accumulators[member.group]; {
		case v.IsNull():
		case grows:
			size -= a.Size()
			a.Add(v)
			size += a.Size()
		default:
			a.Add(v)
		}
	}
	return size
}

// A codedDistinct spares distinct the rows whose combination it has had.
type codedDistinct struct {
	*distinct
	keys column.Combinations
	had  []bool
}

func (d *codedDistinct) push(r *row) error {
	if combination := d.keys.Of(r.position()); !d.had[combination] {
		d.had[combination] = true
		return d.distinct.push(r)
	}
	return nil
}
