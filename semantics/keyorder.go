package semantics

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// lastOfEachKey sorts members by key, and drops all but the last of each. Once the limit is stopped, the result means nothing.
func lastOfEachKey(members []member, limit Limit) []member {
	if len(members) <= fewMembers && sortDistinct(members) {
		return members
	}
	slices.Reverse(members)
	slices.SortStableFunc(members, func(a, b member) int {
		if limit.isStopped() {
			return 0
		}
		return strings.Compare(a.key, b.key)
	})
	return slices.CompactFunc(members, func(a, b member) bool { return a.key == b.key })
}

// fewMembers is how many members are sorted on the stack.
const fewMembers = 16

// sortDistinct sorts at most fewMembers members. It fails, and changes nothing, if two keys have the same
// first eight bytes. It places each key by counting the smaller ones, since a sort would mispredict its branches.
func sortDistinct(members []member) bool {
	var heads [fewMembers]uint64
	for i := range members {
		heads[i] = head(members[i].key)
	}
	var sorted [fewMembers]member
	taken := 0
	for i := range members {
		var place uint64
		for _, other := range heads[:len(members)] {
			_, smaller := bits.Sub64(other, heads[i], 0)
			place += smaller
		}
		sorted[place] = members[i]
		taken |= 1 << place
	}
	if taken != 1<<len(members)-1 {
		return false
	}
	copy(members, sorted[:])
	return true
}

// head returns the first eight bytes of s as a number that orders as they do.
func head(s string) (n uint64) {
	if len(s) >= 8 {
		return bits.ReverseBytes64(jsontext.Word(s, 0))
	}
	for i := range len(s) {
		n |= uint64(s[i]) << (56 - 8*i)
	}
	return n
}
