package winnow

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/paging"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// The functions in this file take or give rows as values of the caller's type.

// FuncOf is [Func] for a predicate on a struct, or a pointer to one. A row that is such a struct is
// passed as it is. Any other is decoded as by [Collect], so in a view the hidden fields are zero.
func FuncOf[T any](predicate func(T) bool) Cond {
	if ofMap, ok := any(predicate).(func(Row) bool); ok || predicate == nil {
		return Func(ofMap)
	}
	typ := pointee(reflect.TypeFor[T]())
	if methods := reflect.PointerTo(typ); methods.Implements(reflect.TypeFor[json.Marshaler]()) && !methods.Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return Cond{err: fmt.Errorf("a query sees only what the MarshalJSON of %s writes, and cannot make one again: give it an UnmarshalJSON, or use Func", typ)}
	}
	var durations []string
	if typ.Kind() == reflect.Struct {
		for _, f := range gotype.StructFields(typ) {
			if holdsDuration(typ, f) {
				durations = append(durations, f.Name)
			}
		}
	}
	return Cond{node: plan.Predicate{OfValue: func(v semantics.Value) (bool, error) {
		switch original := v.Struct().(type) {
		case *T:
			return predicate(*original), nil
		case T:
			if typ.Kind() == reflect.Struct { // and so T is no interface
				return predicate(original), nil
			}
		}
		decoded, err := decode[T](v, durations)
		return err == nil && predicate(*decoded), err
	}}}
}

// IterOf is [Query.Iter] for rows as [Collect] gives them.
func IterOf[T any](ctx context.Context, q Query) iter.Seq2[T, error] {
	q, convert := typed[T](q)
	return iterate(ctx, q, copied(convert))
}

// ScrollOf is [Query.Scroll] for rows as [Collect] gives them.
func ScrollOf[T any](ctx context.Context, q Query, uniqueField, token string, size int) (rows []T, next string, err error) {
	q, convert := typed[T](q)
	return scroll(ctx, q, uniqueField, token, size, copied(convert))
}

// A GroupOf is a [Group] whose rows are of type T.
type GroupOf[T any] struct {
	Key  []any
	Rows []T
}

// GroupsOf is [Grouped.Groups] for rows as [Collect] gives them.
func GroupsOf[T any](ctx context.Context, g Grouped) ([]GroupOf[T], error) {
	var convert output.Convert[*T]
	g.query, convert = typed[T](g.query)
	return groups(ctx, g, copied(convert), func(key []any, rows []T) GroupOf[T] { return GroupOf[T]{key, rows} })
}

// A PagerOf is a [Pager] whose pages are of type []T.
type PagerOf[T any] struct{ *Pager }

// PaginateOf is [Query.Paginate] for rows as [Collect] gives them.
func PaginateOf[T any](q Query, size int) PagerOf[T] {
	q, convert := typed[T](q)
	return PagerOf[T]{q.paginate(size, func(r *row.Row) (any, error) { return convert(r) })}
}

// Page is like [Pager.Page].
func (p PagerOf[T]) Page(ctx context.Context, n int) ([]T, error) {
	return numberedPage(ctx, p.Pager, n, keptAs[T])
}

// Next is like [Pager.Next].
func (p PagerOf[T]) Next(ctx context.Context) ([]T, error) {
	return turn(ctx, p.Pager, p.next, keptAs[T])
}

// Prev is like [Pager.Prev].
func (p PagerOf[T]) Prev(ctx context.Context) ([]T, error) {
	return turn(ctx, p.Pager, p.prev, keptAs[T])
}

func keptAs[T any](kept paging.Kept) T { return *kept.Typed.(*T) }

// copied returns the conversion to what convert points to.
func copied[T any](convert output.Convert[*T]) output.Convert[T] {
	return func(r *row.Row) (value T, _ error) {
		pointer, err := convert(r)
		if err != nil {
			return value, err
		}
		return *pointer, nil
	}
}
