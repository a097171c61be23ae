package exec

import (
	"math"
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// An Index is the columns of a Slice.
//
// A run over it has the same chain of steps as any other. Getters read columns
// where there are some; a leading where is first put to a sieve; and a sort or
// stats that comes next takes its rows as a bitmap. A row that may be bad takes
// the ordinary way, which reports it in its turn.
type Index struct {
	*column.Cache
	notObjects column.Bitmap
}

// Indexed returns the slice with an index that keeps at most so many bytes.
func (s Slice) Indexed(maxBytes int) Slice {
	notObjects := column.BitmapOf(s.Rows.Len(), func(i int) (isOdd bool) {
		return recovered(func() error { // a row may be a marshaler
			isOdd = s.at(i).Kind() != semantics.KindObject
			return nil
		}) != nil || isOdd
	})
	s.Index = &Index{column.NewCache(maxBytes), notObjects}
	return s
}

// mostColumns bounds those that one run uses. It reads any more fields from the rows.
const mostColumns = 32

// An indexRun is one run's use of an Index.
type indexRun struct {
	*Index
	run         *run
	lease       *column.Lease
	columnsLeft int

	table    *table
	sieve    column.Filter // of the leading where, if there is one
	selected column.Bitmap // takes the rows that meet it, if the next step works in bulk
}

// openIndex returns nil if the run has no use for an index. Otherwise its lease must be released.
func (r *run) openIndex() *indexRun {
	input, _ := r.Input.(sliced)
	if input == nil || r.CheckRows {
		return nil
	}
	rows := input.slice()
	if rows.Index == nil || rows.Rows.Len() > math.MaxInt32 {
		return nil
	}
	x := &indexRun{Index: rows.Index, run: r, lease: rows.Index.Lease(), columnsLeft: mostColumns}
	x.table = &table{indexRun: x, rows: Slice{Rows: rows.Rows, Maps: rows.Maps, ofAnyKind: true}}
	return x
}

// worthCoding returns the fields that steps may read in a large share of the rows.
func worthCoding(steps []*check.Step, groupedBy []*expr.Expr) (fields []*expr.Expr) {
	for _, s := range steps {
		if s.Plan.Keyword() == "limit" || isGuarded(s) {
			return fields
		}
		fields = appendTested(fields, s.Conds())
		for _, f := range s.Reads() {
			if s.Plan.Keyword() != "select" || !f.IsPath() {
				fields = append(fields, f)
			}
		}
		if s.Reshapes() {
			return fields
		}
	}
	return append(fields, groupedBy...)
}

// appendTested leaves out the fields inside any, all and none, and those of guarded conditions.
func appendTested(fields []*expr.Expr, conds []*check.Cond) []*expr.Expr {
	for _, c := range conds {
		if c.Op == plan.Any || c.Guarded {
			continue
		}
		if fields = appendTested(fields, c.Conds); c.Field != nil {
			fields = append(fields, c.Field)
		}
	}
	return fields
}

// sift returns the rows of a word to be sent: those that meet the leading where, and those yet to be tested.
func (x *indexRun) sift(word int, rows uint64) (met, untested uint64) {
	switch odd := rows & x.notObjects[word]; {
	case x.sieve != nil:
		met, untested = x.sieve(word, rows&^odd)
		untested |= odd
	case x.selected != nil:
		met, untested = rows&^odd, odd
	default:
		return 0, rows
	}
	if x.selected != nil {
		atomic.OrUint64(&x.selected[word], met) // two batches may share a word
		return 0, untested
	}
	return met, untested
}

// gives reports whether a field is read from a column, and never from the rows. x may be nil.
func (x *indexRun) gives(f *expr.Expr) bool {
	if x == nil {
		return false
	}
	c := x.table.column(f)
	return c != nil && c.IsScalar()
}
