package field

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func drawNested(dice *rand.Rand, depth int) any {
	switch kind := dice.IntN(5); {
	case depth == 0 || kind == 0:
		return []any{nil, dice.Float64()}[dice.IntN(2)]
	case kind == 1:
		return []any{drawNested(dice, depth-1), drawNested(dice, depth-1)}[:dice.IntN(3)]
	}
	object := map[string]any{}
	for _, key := range []string{"a", "1", "a.a", "a.1", "1.a", "a.a.a", "a.1.a"} {
		if dice.IntN(3) == 0 {
			object[key] = drawNested(dice, depth-1)
		}
	}
	return object
}

func TestTheShortcutsForIndexesAndDottedKeysAgreeWithTheWalker(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	show := func(v semantics.Value, many bool) string {
		decoded, _ := v.Any()
		return fmt.Sprint(v.Kind(), decoded, many)
	}
	for range 300 {
		segments := make([]segment, 1+dice.IntN(3))
		for i := range segments {
			segments[i] = plainSegment([]string{"a", "a", "1", "-1"}[dice.IntN(4)])
		}
		p, a := newPath(segments), new(arena.Arena)
		var roots, reached semantics.Batch
		for i := range roots {
			roots[i] = semantics.Of(drawNested(dice, 3))
		}
		left := p.WalkEach(&roots, &reached, ^uint64(0))
		for i, root := range roots {
			want := show(p.walkFrom(root, 0, a))
			require.Equal(t, want, show(p.Walk(root, a)), p)
			if left>>i&1 == 0 {
				require.Equal(t, want, show(reached[i], false), p)
			}
		}
	}
}
