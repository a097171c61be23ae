package eval

import (
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// orInputMark returns what own gives or, where that is nothing, what the path reaches in its mark.
func orInputMark(path *expr.Expr, own Getter) compute {
	return func(r *row.Row) (semantics.Value, bool) {
		if v, many := own.Get(r); many || v.Kind() != semantics.KindMissing {
			return v, many
		}
		return path.Path.WalkMark(r.InputMark(path.InputMark), &r.Arena)
	}
}

// newInputMarkGetter is for an expression whose only path has an InputMark.
func newInputMarkGetter(f *expr.Expr, scope Scope) Getter {
	path := f.OnlyPath()
	get := orInputMark(path, NewGetter(path.WithoutInputMark(), scope.withoutBatches()))
	if f == path {
		return Getter{Expr: f, compute: get}
	}
	return Getter{Expr: f, compute: func(r *row.Row) (semantics.Value, bool) {
		v, many := get(r)
		return f.Convert(v, many, &r.Arena)
	}}
}

func (s Scope) withoutBatches() Scope {
	s.Index, s.InBatches = nil, false
	return s
}
