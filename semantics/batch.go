package semantics

import "math/bits"

// A Batch has a value for each bit of a word.
type Batch [64]Value

// Key is [Value.Key] for the wanted values. It returns those that are not objects, and those whose member is missing.
func (b *Batch) Key(key string, wanted uint64, members *Batch) (notObjects, missing uint64) {
	// In loops this tight, the processor waits for the memory of several maps at once.
	var found [len(b)]any
	var inMaps uint64
	for left := wanted; left != 0; left &= left - 1 {
		i, bit, ok := bits.TrailingZeros64(left)%len(b), left&-left, false
		if v := &b[i]; v.form != formMap {
			if v.Kind() != KindObject {
				notObjects |= bit
			}
			if members[i] = v.Key(key); members[i].form == 0 {
				missing |= bit
			}
		} else if found[i], ok = v.goMap()[key]; ok {
			inMaps |= bit
		} else {
			members[i], missing = Value{}, missing|bit
		}
	}
	for ; inMaps != 0; inMaps &= inMaps - 1 {
		i := bits.TrailingZeros64(inMaps) % len(b)
		members[i] = Of(found[i])
	}
	return notObjects, missing
}
