package row

import (
	"errors"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// Bad is the error with which a step refuses a row. Whoever pushed the row knows its origin, and reports it.
type Bad struct {
	Field, Fix string
	Rules      []string
	Err        error
	Fatal      bool // it ends the run even if bad rows are skipped
}

func (b *Bad) Error() string { return b.Err.Error() }

// Size is roughly what keeping b costs, with its cause. b may be nil.
func (b *Bad) Size() int {
	if b == nil {
		return 0
	}
	return 256 + min(len(b.Field), 1024) + len(b.Fix) + 16*len(b.Rules)
}

// At returns the report for the user.
func (b *Bad) At(o Origin) *source.RowError {
	e := &source.RowError{Source: o.Input.Name, Key: o.Input.Key, Rules: b.Rules, Field: b.Field, Err: b.Err, Fix: b.Fix}
	if !o.Input.IsRaw {
		e.Position = o.Line
		if o.Input.Slots != nil {
			e.Position = o.Input.Slots.RowsBefore(o.Line-1) + 1
		}
		return e
	}
	e.Line, e.Column = o.Line, o.Column
	if o.Line == o.Input.CutLine {
		e.Column += o.Input.CutColumns
	}
	return e
}

// AsBad returns the outcome of a push as a bad row, or nil if it is none.
func AsBad(err error) *Bad {
	bad, _ := err.(*Bad) //nolint:errorlint // steps never wrap it
	return bad
}

// BadField refuses a row for a fault in what an expression gave. With no expression, the fault is the row's own.
func BadField(f *expr.Expr, fault *semantics.Fault) *Bad {
	if f == nil {
		return &Bad{Err: fault.Err, Fix: fault.Fix}
	}
	return &Bad{Field: f.String(), Err: fault.Err, Fix: f.Fix(fault)}
}

// BadText refuses text that is not a row.
func BadText(p *scan.Problem) *Bad { return &Bad{Err: errors.New(p.Cause), Fix: p.Fix} }

// NotAnObject refuses a value that was given as a row.
func NotAnObject(v semantics.Value) *Bad {
	if fault := v.Fault(); fault != nil {
		return BadField(nil, fault)
	}
	return &Bad{Err: errors.New("a row must be an object, and this is of kind " + v.Kind().String())}
}

// AsMap returns an object as a map: the original one, if it is one.
func AsMap(v semantics.Value) (map[string]any, *Bad) {
	if v.Kind() != semantics.KindObject {
		return nil, NotAnObject(v)
	}
	object, fault := v.Any()
	if fault != nil {
		return nil, BadField(nil, fault)
	}
	return object.(map[string]any), nil
}

// A Cause is why a test was bad. Another test may yet decide the row, so it is put into words only on demand.
type Cause struct {
	Written int // the place of its test in the query
	Explain func() *Bad
}
