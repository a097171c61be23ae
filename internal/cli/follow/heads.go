package follow

import "hash/maphash"

// headOf returns the part of a file's start by which the file and its copies are known.
func headOf(start []byte) []byte {
	head := finished(start)
	if len(head) == 0 && len(start) == edgeSize {
		return start
	}
	return head
}

// A headSet holds heads by their hashes. An empty head tells nothing, and is never in it.
type headSet map[uint64]bool

var headSeed = maphash.MakeSeed()

func (s headSet) add(head []byte)      { s[maphash.Bytes(headSeed, head)] = len(head) > 0 }
func (s headSet) remove(head []byte)   { delete(s, maphash.Bytes(headSeed, head)) }
func (s headSet) has(head []byte) bool { return s[maphash.Bytes(headSeed, head)] }
