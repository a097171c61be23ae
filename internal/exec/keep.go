package exec

import (
	"bytes"
	"context"
	"unsafe"

	"github.com/winnow/winnow/semantics"
)

// A Kept is a result row that outlasts its run. Raw JSON stays as it is, which is smaller than a map.
type Kept struct {
	value semantics.Value
	marks *marks
}

// Row returns the row as Each would with AsMap.
func (k Kept) Row() map[string]any {
	object, _ := asMap(k.value) // a map or valid text
	return object
}

// Hit returns the row as Hits would.
func (k Kept) Hit() Hit { return k.marks.hit(k.Row()) }

// equals takes what has no JSON form to be the same.
func (k Kept) equals(other Kept) bool {
	a, _ := k.value.AppendKey(nil)
	b, _ := other.value.AppendKey(nil)
	return bytes.Equal(a, b)
}

// keep is Each for a caller that holds on to every row, so they count towards MaxHeldBytes.
func keep(ctx context.Context, q Query, yield func(Kept) bool) error {
	type sized struct {
		Kept
		size int
	}
	held := 0
	isOver := func() bool { return q.MaxHeldBytes > 0 && held > q.MaxHeldBytes }
	q.locates = true
	err := each(ctx, q, func(r *row) (kept sized, err error) {
		if kept.marks, kept.size = r.marks, r.size()+int(unsafe.Sizeof(kept)); r.value.Raw() != "" {
			kept.value = r.value.Clone()
			return kept, nil
		}
		object, err := AsMap(r.value, 0)
		kept.value = semantics.Map(object)
		return kept, err
	}, func(kept sized) bool {
		held += kept.size
		return !isOver() && yield(kept.Kept)
	})
	if err == nil && isOver() {
		return q.inFull(overInPages)
	}
	return err
}
