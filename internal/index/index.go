// Package index keeps columns of a slice, and lends them to the runs over it.
//
// Such a run has the same chain of stages as any other. Its getters read columns where there are some.
// A leading where is first put to a batch filter, and a sort or stats that comes next takes its rows as
// a bitmap. A row that may be bad takes the ordinary way, which reports it in its turn.
package index

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// An Index is safe for concurrent use.
type Index struct {
	*column.Cache
	rows       input.Slice
	notObjects column.Bitmap   // nil in a snapshot, which has none
	version    *column.Version // nil unless it is a snapshot
}

// New returns an index that keeps at most so many bytes.
func New(rows input.Slice, maxBytes int) *Index {
	notObjects := column.BitmapOf(rows.Len(), func(i int) bool {
		isObject := false
		_ = schedule.Recover(func() error { // a row may be a marshaler, which the run must meet in its turn
			isObject = rows.At(i).Kind() == semantics.KindObject
			return nil
		})
		return !isObject
	})
	rows.OfAnyKind = true
	return &Index{Cache: column.NewCache(maxBytes), rows: rows, notObjects: notObjects}
}

// Rows returns the input of a run over a snapshot.
func (x *Index) Rows() input.Slice { return x.rows }

// MaxColumns bounds those that one run uses. It reads any more fields from the rows.
const MaxColumns = 32

// A Scan is one run's use of an Index.
type Scan struct {
	Table
	notObjects column.Bitmap
	filter     column.Filter // of the leading where, if there is one
	selected   column.Bitmap // takes the rows that meet it, if the next step works on columns
}

// Open builds the columns that are worth it for some steps, and for the fields that are read after them.
// It returns nil if the rows are too many for an index. Otherwise the scan must be closed.
func (x *Index) Open(run *pipeline.Run, steps []*check.Step, readLast []*expr.Expr) *Scan {
	if x.rows.Len() > math.MaxInt32 {
		return nil
	}
	s := &Scan{Table: Table{lease: &lease{x.Lease(), run, MaxColumns}, rows: x.rows, version: x.version}, notObjects: x.notObjects}
	s.load(worthLoading(steps, readLast))
	return s
}

// Close lets the index drop the columns again.
func (s *Scan) Close() { s.Release() }

var copyingRoles = []plan.Role{plan.Selected, plan.Assigned, plan.Spread, plan.Opened}

// worthLoading returns the expressions that steps may read in a large part of the rows.
func worthLoading(steps []*check.Step, readLast []*expr.Expr) []*expr.Expr {
	fields := make([]*expr.Expr, 0, 8)
	for _, s := range steps {
		if s.Cardinality == plan.LimitsRows || s.Guarded && s.Cond == nil {
			return fields
		}
		fields = appendTested(fields, s.Conds())
		for i, f := range s.Reads() {
			isCopied := i < len(s.Roles) && slices.Contains(copyingRoles, s.Roles[i]) && f.IsPath() // a column would be no faster than the row
			if !isCopied {
				fields = append(fields, f)
			}
		}
		if s.Reshapes() || s.Output == plan.ChangesFields {
			return fields
		}
	}
	return append(fields, readLast...)
}

// appendTested leaves out the fields inside any, all and none, and those of guarded conditions.
func appendTested(fields []*expr.Expr, conds []*expr.Cond) []*expr.Expr {
	for _, c := range conds {
		if c.Op == plan.Any || c.Guarded {
			continue
		}
		fields = appendTested(fields, c.Conds)
		if c.Field != nil {
			fields = append(append(fields, c.Field), c.Against...)
		}
	}
	return fields
}

// Rows returns those that are scanned.
func (s *Scan) Rows() *input.Slice { return &s.rows }

// ReadAhead returns what the slice must do ahead, given what it would do with no index.
func (s *Scan) ReadAhead(plain input.ReadAhead) input.ReadAhead {
	if plain.Filter != nil {
		s.filter = eval.NewFilter(&s.Table, plain.Filter)
	}
	ahead := input.ReadAhead{Select: s.selectRows}
	for _, f := range plain.Fields {
		if c := s.Column(f); c == nil || !c.IsScalar() {
			ahead.Fields = append(ahead.Fields, f)
		}
	}
	return ahead
}

func (s *Scan) selectRows(word int, rows uint64) (met, untested uint64) {
	var notObjects uint64
	if s.notObjects != nil {
		notObjects = rows & s.notObjects[word]
	}
	switch {
	case s.filter != nil:
		met, untested = s.filter(word, rows&^notObjects)
		untested |= notObjects
	case s.selected != nil:
		met, untested = rows&^notObjects, notObjects
	default:
		return 0, rows
	}
	if s.selected != nil {
		atomic.OrUint64(&s.selected[word], met) // two batches may share a word
		return 0, untested
	}
	return met, untested
}

// A Selection collects rows as a bitmap. An operator embeds it if no row can be bad for it, and works on columns when it finishes.
// The scan puts the rows that meet the leading where straight into it. Those that were rechecked come by Push.
type Selection struct {
	pipeline.HoldsNoRows
	Rows column.Bitmap
}

// NewSelection may be called once, for the step after the leading where.
func (s *Scan) NewSelection() Selection {
	s.selected = make(column.Bitmap, column.Words(s.rows.Len()))
	return Selection{Rows: s.selected}
}

// Push adds a row.
func (s *Selection) Push(r *row.Row) error {
	atomic.OrUint64(&s.Rows[r.Position()/column.WordSize], 1<<(r.Position()%column.WordSize))
	return nil
}
