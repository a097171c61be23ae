package paging

import (
	"bytes"
	"context"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A Kept is a result row that outlasts its run. Raw JSON stays as it is, which is smaller than a map.
type Kept struct {
	value semantics.Value
	Marks *row.Marks
	Typed any // the row as a value of the caller's type, if that was asked for
}

// Row returns the row as output.AsMap would.
func (k Kept) Row() map[string]any {
	object, _ := row.AsMap(k.value) // a map or valid text
	return object
}

// equals takes what has no JSON form to be the same.
func (k Kept) equals(other Kept) bool {
	a, _ := k.value.AppendKey(nil)
	b, _ := other.value.AppendKey(nil)
	return bytes.Equal(a, b)
}

// keep is exec.Each for a caller that holds on to every row, so they count towards MaxHeldBytes.
func keep(ctx context.Context, q exec.Query, convert output.Convert[any], yield func(Kept) bool) error {
	type sized struct {
		Kept
		size int
	}
	held := 0
	isOver := func() bool { return q.MaxHeldBytes > 0 && held > q.MaxHeldBytes }
	q.Locates = true
	err := exec.Each(ctx, q, func(r *row.Row) (sized, error) {
		kept := sized{Kept{Marks: r.Marks}, r.Size() + mem.SizeOf[sized]()}
		if convert != nil {
			typed, err := convert(r)
			kept.value, kept.Typed = r.Value.Clone(), typed
			return kept, err
		}
		if r.Value.Raw() != "" {
			kept.value = r.Value.Clone()
			return kept, nil
		}
		object, err := output.AsMap(r)
		kept.value = semantics.Map(object)
		return kept, err
	}, func(kept sized) bool {
		held += kept.size
		return !isOver() && yield(kept.Kept)
	})
	if err == nil && isOver() {
		return q.Explain(row.OverBudget("the rows of its pages; filter them, or put a limit before Paginate"))
	}
	return err
}
