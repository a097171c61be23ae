package row

import (
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

// InputMark returns what the input has said of the row under a mark's name, which may be nothing.
func (r *Row) InputMark(mark field.Mark) semantics.Value {
	switch {
	case r.Input == nil || !r.Input.IsRaw:
	case mark == field.File:
		return unlessEmpty(r.Input.Name)
	case mark == field.Line:
		return semantics.Count(r.Input.LinesBefore + r.LinesBefore + r.Line)
	case r.Marks == nil:
	case mark == field.Prefix:
		return unlessEmpty(r.Marks.Prefix)
	case mark == field.Stream:
		return unlessEmpty(r.Marks.Stream)
	default:
		return r.Marks.Time
	}
	return semantics.Value{}
}

func unlessEmpty(s string) semantics.Value {
	if s == "" {
		return semantics.Value{}
	}
	return semantics.String(s)
}
