package exec

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/plan"
)

// A bulk is a step over an index for which no row can be bad. It only notes
// which rows it has, and does its work on their columns at the end.
type bulk struct{ *table }

func (t *table) newBulk() bulk {
	t.selected = make(column.Bitmap, len(t.notObjects))
	return bulk{t}
}

func (b bulk) push(r *row) error { //nolint:unparam // it is a stage
	atomic.OrUint64(&b.selected[r.position()/column.WordSize], 1<<(r.position()%column.WordSize))
	return nil
}

func (bulk) pause() error { return nil }

// A rankSort is the sort step in bulk.
type rankSort struct {
	bulk
	by    []*column.Ranks
	limit int // how many rows the later steps take, unless they drop some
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
		if by[i] = t.ranks(s.Fields[0], s.Plan.Operation.(plan.Sort).Order); by[i] == nil {
			return nil
		}
	}
	return &rankSort{bulk: t.newBulk(), by: by, limit: limit}
}

func (s *rankSort) finish() error {
	// Ties with the last row may be sorted too, but they are not held for long.
	total := s.selected.Len()
	size := min(total, s.limit) * 2 * int(unsafe.Sizeof(radix.Item{}))
	if err := s.run.row.hold(size, overInSort); err != nil {
		return err
	}
	defer func() { s.run.row.held -= int64(size) }()
	for n, done := s.limit, 0; done < total; n = math.MaxInt {
		order := column.Sort(s.selected, s.by, n)[done:]
		if err := s.run.emit(len(order), func(i int, r *row) error {
			r.set(item{value: s.rows.at(order[i].Index), origin: origin{input: sliceInput, line: order[i].Index + 1}, lasting: true})
			return s.next(r)
		}); err != nil {
			return err
		}
		done += len(order)
	}
	return nil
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
