package operator

import (
	"bytes"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/row"
)

// keysAfter is the Keyer of a sort that drops the rows up to a key.
type keysAfter struct {
	sortKeys
	start []byte
}

// startingAfter returns the Keyer for the steps of a sort, whose first may say where it starts.
func (list sortKeys) startingAfter(first *check.Step) Keyer {
	if first.StartsAfter == nil {
		return list
	}
	k := &keysAfter{sortKeys: list}
	for i, v := range first.StartsAfter {
		k.start = list[i].order.AppendKey(k.start, v)
	}
	return k
}

func (k *keysAfter) AppendKey(r *row.Row, keys []byte) (_ []byte, kept bool, _ error) {
	from := len(keys)
	keys, kept, err := k.sortKeys.AppendKey(r, keys)
	return keys, kept && bytes.Compare(keys[from:], k.start) > 0, err
}

// placesOf returns where a sort starts among the ranks of an index, or nil if that is at the first row.
func placesOf(first *check.Step, by []*column.Ranks) (places []column.Place) {
	for i, v := range first.StartsAfter {
		places = append(places, by[i].PlaceOf(v))
	}
	return places
}
