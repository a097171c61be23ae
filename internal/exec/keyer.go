package exec

import (
	"bytes"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

// A keyer gives rows their place in an ordering.
type keyer interface {
	// appendKey appends bytes that compare as the row does, unless it is to be dropped.
	appendKey(r *row, keys []byte) (_ []byte, kept bool, _ error)
	// taken follows appendKey if the row may be among those that come out.
	taken(r *row)
}

// unordered is an ordering for a step that only counts: it drops and refuses the same rows, and holds none.
func (o ordering) unordered(next push) push {
	k, key := o.newKeyer(), private[byte](0)
	return func(r *row) (err error) {
		level, kept := r.scratch.Level(), false
		if key, kept, err = k.appendKey(r, key[:0]); err != nil {
			return err
		}
		if r.scratch.Release(level); !kept {
			return nil
		}
		return next(r)
	}
}

// sortKeys is the keyer of a sort.
type sortKeys []sortKey

type sortKey struct {
	getter
	order semantics.Order
}

func (list sortKeys) newKeyer() keyer { return list }
func (sortKeys) taken(*row)           {}

func (list sortKeys) appendKey(r *row, keys []byte) (_ []byte, kept bool, _ error) {
	start := len(keys)
	for i := range list {
		by := &list[i]
		if v, many := by.get(r); v.IsScalar() {
			keys = by.order.AppendKey(keys, v)
		} else if keys, v = by.appendFirst(r, keys, field.Result{Value: v, Many: many}); v.Fault() != nil {
			return nil, false, badField(by.Expr, v.Fault())
		}
		if err := r.afford(len(keys)-start, overInSort); err != nil {
			return nil, false, err
		}
	}
	return keys, true, nil
}

// appendFirst appends the key of the item that would come first, or else returns an item that is bad.
func (by *sortKey) appendFirst(r *row, keys []byte, result field.Result) (_ []byte, bad semantics.Value) {
	start := len(keys)
	for v := range result.Items {
		if !v.IsScalar() {
			return keys, semantics.Faulty(v.SortFault())
		}
		if r.isHalted() {
			break
		}
		if v.IsNull() {
			continue
		}
		end := len(keys)
		if keys = by.order.AppendKey(keys, v); end == start || bytes.Compare(keys[end:], keys[start:end]) < 0 {
			end = start + copy(keys[start:], keys[end:])
		}
		keys = keys[:end]
	}
	if len(keys) == start {
		keys = by.order.AppendKey(keys, semantics.Value{})
	}
	return keys, bad
}
