package exec

import (
	"context"
	"unsafe"

	"github.com/winnow/winnow/semantics"
)

// A Kept is a result row that outlasts its run. Raw JSON stays as it is, which is smaller than a map.
type Kept struct{ value semantics.Value }

// Row returns the row as Each would with AsMap.
func (k Kept) Row() map[string]any {
	object, _ := asMap(k.value) // a map or valid text
	return object
}

// Keep is Each for a caller that holds on to every row, so they count towards MaxHeldBytes.
func Keep(ctx context.Context, q Query, yield func(Kept) bool) error {
	type sized struct {
		Kept
		size int
	}
	held := 0
	isOver := func() bool { return q.MaxHeldBytes > 0 && held > q.MaxHeldBytes }
	err := each(ctx, q, func(r *row) (kept sized, err error) {
		if kept.value, kept.size = r.value, r.size()+int(unsafe.Sizeof(kept)); r.value.Raw() == "" {
			object, err := AsMap(r.value, 0)
			return sized{Kept{semantics.Map(object)}, kept.size}, err
		}
		if !r.lasting {
			kept.value = kept.value.Clone()
		}
		return kept, nil
	}, func(kept sized) bool {
		held += kept.size
		return !isOver() && yield(kept.Kept)
	})
	if err == nil && isOver() {
		return q.inFull(overInPages)
	}
	return err
}
