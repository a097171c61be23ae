package semantics

import "math/bits"

// A Batch holds 64 values, so that a uint64 can pick any of them with one bit each.
type Batch [64]Value

// Key is [Value.Key] for the values whose bits are set in wanted. It stores the results in members,
// and returns a bit for each value that is not an object, and one for each whose member is missing.
func (b *Batch) Key(key string, wanted uint64, members *Batch) (notObjects, missing uint64) {
	// The look-ups and the conversions have a short loop each, so that their cache misses overlap.
	var found [len(b)]any
	var inMaps uint64
	for left := wanted; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left) % len(b)
		bit := left & -left
		if v := &b[i]; v.form != formMap {
			if v.Kind() != KindObject {
				notObjects |= bit
			}
			members[i] = v.Key(key)
			if members[i].form == 0 {
				missing |= bit
			}
		} else if x, ok := v.unsafeGoMap()[key]; ok {
			found[i] = x
			inMaps |= bit
		} else {
			members[i] = Value{}
			missing |= bit
		}
	}
	for ; inMaps != 0; inMaps &= inMaps - 1 {
		i := bits.TrailingZeros64(inMaps) % len(b)
		members[i] = Of(found[i])
	}
	return notObjects, missing
}
