package exec

import (
	"errors"
	"math"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A row is the row on its way through the steps, and the working memory of
// the goroutine that takes it there. It is reused for the next row.
type row struct {
	item
	text    string            // of a raw row, while notes is set
	notes   *jsontext.Offsets // where the fields lie in text, if that is known
	fetched []fetched         // for the bunch that the row is in, while it is as its Slice gave it

	budget
	scratch arena.Arena
	now     time.Time
	cause   *cause // why the last condition was bad
	_       padding
}

// An item is what must be kept of a row to push it again later.
type item struct {
	value semantics.Value
	marks *marks // nil unless a search or tag step has passed the row
	origin
	lasting bool  // value stays valid after the next pause
	met     bool  // a sieve has found that it meets the leading where
	made    int32 // its size, if a step made it
}

// position returns the row's place in a Slice, from 0.
func (it *item) position() int { return it.line - 1 }

// size is what keeping the row costs. A Go value stays the caller's, and costs nothing.
func (it *item) size() int { return max(int(it.made), len(it.value.Raw())) + it.marks.size() }

// madeRow keeps the origin and marks of the row that it is made from.
func madeRow(pairs []semantics.Value, size int, from item) item {
	return item{value: semantics.Record(pairs), marks: from.marks, origin: from.origin, made: int32(min(size, math.MaxInt32))}
}

// An origin is where a row came from.
type origin struct {
	input  *input
	line   int // or the position, if the input is not raw
	column int
}

type input struct {
	name string
	key  string // of the one row that it stands for, if any
	raw  bool

	// A worker that begins in the middle of a line leaves some columns of it uncounted.
	cutLine, cutColumns int
}

func (r *row) set(it item) { r.item, r.notes, r.fetched = it, nil, nil }

func (r *row) setRaw(text string, notes *jsontext.Offsets) {
	r.value, r.marks, r.made, r.text, r.notes = semantics.Raw(text), nil, 0, text, notes
	if notes.Repeated {
		r.notes = nil
	}
}

// A badRow is how a step refuses a row. Whoever pushed the row knows its
// origin, and reports it.
type badRow struct {
	field, fix string
	rules      []string
	err        error
	fatal      bool // it ends the run even if bad rows are skipped
}

func (b *badRow) Error() string { return b.err.Error() }

// size is roughly what keeping b costs, with its cause.
func (b *badRow) size() int {
	if b == nil {
		return 0
	}
	return 256 + min(len(b.field), 1024) + len(b.fix) + 16*len(b.rules)
}

func (b *badRow) at(o origin) *source.RowError {
	e := &source.RowError{Source: o.input.name, Key: o.input.key, Rules: b.rules, Field: b.field, Err: b.err, Fix: b.fix}
	if o.input.raw {
		e.Line, e.Column = o.line, o.column
		if o.line == o.input.cutLine {
			e.Column += o.input.cutColumns
		}
	} else {
		e.Position = o.line
	}
	return e
}

func asBadRow(err error) (*badRow, bool) {
	bad, ok := err.(*badRow) //nolint:errorlint // steps never wrap it
	return bad, ok
}

func badField(f *expr.Expr, fault *semantics.Fault) *badRow {
	if f == nil {
		return &badRow{err: fault.Err, fix: fault.Fix}
	}
	return &badRow{field: f.String(), err: fault.Err, fix: f.Fix(fault)}
}

// badTest is badField for the field of a condition.
func badTest(f *expr.Expr, fault *semantics.Fault) *badRow {
	return &badRow{field: f.String(), err: fault.Err, fix: f.FixInCondition(fault)}
}

func badText(p *scan.Problem) *badRow { return &badRow{err: errors.New(p.Cause), fix: p.Fix} }

// notAnObject refuses a value that was given as a row.
func notAnObject(v semantics.Value) *badRow {
	if fault := v.Fault(); fault != nil {
		return badField(nil, fault)
	}
	return &badRow{err: errors.New("a row must be an object, and this is of kind " + v.Kind().String())}
}

// asMap returns an object as a map: the original one, if it is one.
func asMap(v semantics.Value) (map[string]any, *badRow) {
	if v.Kind() != semantics.KindObject {
		return nil, notAnObject(v)
	}
	object, fault := v.Any()
	if fault != nil {
		return nil, badField(nil, fault)
	}
	return object.(map[string]any), nil
}
