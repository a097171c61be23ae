package semantics

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMembersSortAsTheKeysOfAMap(t *testing.T) {
	d := newDice()
	for range 2000 {
		members, want, last := []member{}, []member{}, map[string]Value{}
		for i := range d.Int64N(fewMembers + 3) {
			key := d.join(5, "a", "b", "Z", "\x00", "\xff", "é", "seven..", "1", "2", "3") + d.pick("", "x", "y", "z")
			members, last[key] = append(members, member{key, Int(i)}), Int(i)
		}
		for _, key := range slices.Sorted(maps.Keys(last)) {
			want = append(want, member{key, last[key]})
		}
		require.Equal(t, want, lastOfEachKey(members, Limit{}))
	}
}
