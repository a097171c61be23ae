package plan

import (
	"iter"
	"strings"
	"time"

	"github.com/winnow/winnow/semantics"
)

func (Path) children() []Expr         { return nil }
func (Literal) children() []Expr      { return nil }
func (Param) children() []Expr        { return nil }
func (l List) children() []Expr       { return l.Items }
func (a Aggregate) children() []Expr  { return []Expr{a.Field, a.Key} }
func (c Call) children() []Expr       { return c.Args }
func (t Test) children() []Expr       { return []Expr{t.Field, t.Operand} }
func (l Logical) children() []Expr    { return l.Conds }
func (q Quantifier) children() []Expr { return []Expr{q.Field, q.Cond} }
func (Predicate) children() []Expr    { return nil }
func (u Untrusted) children() []Expr  { return []Expr{u.Cond} }

// Walk iterates over e and the nodes inside it, parents first, each with its depth from 0.
func Walk(e Expr) iter.Seq2[Expr, int] {
	return func(yield func(Expr, int) bool) { walk(e, 0, yield) }
}

func walk(e Expr, depth int, yield func(Expr, int) bool) (goOn bool) {
	if e == nil {
		return true
	}
	if !yield(e, depth) {
		return false
	}
	for _, child := range e.children() {
		if !walk(child, depth+1, yield) {
			return false
		}
	}
	return true
}

// Has reports whether e, or a node inside it, is of a type.
func Has[T Expr](e Expr) bool {
	for node := range Walk(e) {
		if _, ok := node.(T); ok {
			return true
		}
	}
	return false
}

// Rewrite returns a copy of e in which each node has been through change, children first.
func Rewrite(e Expr, change func(Expr) Expr) Expr {
	inner := func(child Expr) Expr { return Rewrite(child, change) }
	switch node := e.(type) {
	case nil:
		return nil
	case List:
		e = List{mapped(node.Items, inner)}
	case Call:
		node.Args = mapped(node.Args, inner)
		e = node
	case Aggregate:
		node.Field, node.Key = inner(node.Field), inner(node.Key)
		e = node
	case Test:
		node.Field, node.Operand = inner(node.Field), inner(node.Operand)
		e = node
	case Logical:
		e = Logical{node.Op, mapped(node.Conds, inner)}
	case Quantifier:
		e = Quantifier{node.Op, inner(node.Field), inner(node.Cond)}
	case Untrusted:
		e = Untrusted{inner(node.Cond), node.Allowed}
	}
	return change(e)
}

// mapped returns f of each item, and nil for none.
func mapped[T, U any](items []T, f func(T) U) []U {
	if len(items) == 0 {
		return nil
	}
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func cloneExpr(e Expr) Expr {
	if isImmutable(e) {
		return e
	}
	if l, ok := e.(Logical); ok {
		return Logical{l.Op, mapped(l.Conds, cloneExpr)}
	}
	return Rewrite(e, func(node Expr) Expr {
		literal, ok := node.(Literal)
		if _, isDuration := literal.Value.(time.Duration); !ok || isDuration {
			return node
		}
		return LiteralOf(literal.Value)
	})
}

// isImmutable holds of the usual field and the usual test, which then need no copy.
func isImmutable(e Expr) bool {
	switch node := e.(type) {
	case Path, Param, nil:
		return true
	case Literal:
		return isPlainScalar(node.Value)
	case Test:
		return isImmutable(node.Field) && isImmutable(node.Operand)
	}
	return false
}

func isPlainScalar(value any) bool {
	switch value.(type) {
	case string, float64, bool, nil, Now:
		return true
	}
	return false
}

// LiteralOf returns a copy of any Go value, as the parser would give it. One that has
// no JSON form stays as it is, for a query to refuse.
func LiteralOf(value any) Literal {
	if elements, _ := value.([]any); len(elements) > 0 {
		return Literal{mapped(elements, copyElement)}
	}
	return Literal{copyElement(value)}
}

func copyElement(element any) any {
	if isPlainScalar(element) {
		return element
	}
	if v := semantics.Of(element); v.Check() == nil {
		return plain(v)
	}
	return element
}

func plain(v semantics.Value) any {
	switch v.Kind() {
	case semantics.KindArray:
		elements := []any{}
		for e := range v.Elements {
			elements = append(elements, plain(e))
		}
		return elements
	case semantics.KindObject:
		members := map[string]any{}
		for key, e := range v.Members {
			members[strings.Clone(key)] = plain(e)
		}
		return members
	}
	if n, ok := v.Int64(); ok {
		v = semantics.Int(n) // forgets its Go type
	}
	scalar, _ := v.Any()
	if t, ok := scalar.(time.Time); ok {
		return t.UTC()
	}
	return scalar
}
