package aggregate

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// travelled returns what Decode makes of a, once the bytes have been overwritten.
func travelled(t *testing.T, s Spec, a Accumulator) Accumulator {
	t.Helper()
	data := s.Encode([]byte("before"), a)[len("before"):]
	decoded, err := s.Decode(data)
	require.NoError(t, err)
	clear(data)
	return decoded
}

func TestEncodingChangesNoAnswer(t *testing.T) {
	forAll(t, func(items []float64, size int) bool {
		for _, s := range everySpec {
			merged := s.New()
			for part := range slices.Chunk(items, size) {
				merged.Merge(travelled(t, s, fill(s, part)))
				merged = travelled(t, s, merged)
			}
			if written(merged.Result()) != written(fill(s, items).Result()) {
				return false
			}
		}
		return true
	}, gen.SliceOf(anyFloat), gen.IntRange(1, 8))
}

func TestDecodeRefusesDamagedBytes(t *testing.T) {
	for _, s := range everySpec {
		data := s.Encode(nil, fill(s, []any{1e300, 1e-300, 1e150, 7, uint64(1 << 63)}))
		for i := range data {
			_, err := s.Decode(data[:i])
			assert.ErrorContains(t, err, "not an accumulator of "+string(s.Func), "cut at %d", i)
			flipped := slices.Clone(data)
			flipped[i] ^= 1
			_, err = s.Decode(flipped)
			assert.Error(t, err, "%s, flipped at %d", s.Func, i)
		}
		for _, other := range append([]Spec{{Func: "mode"}}, everySpec...) {
			_, err := other.Decode(data)
			assert.Equal(t, other == s, err == nil, "%s as %s", s.Func, other.Func)
		}
	}
}

func TestDecodeRefusesAStateThatNoItemsLeadTo(t *testing.T) {
	for _, c := range []struct {
		reason string
		spec   Spec
		state  []any
	}{
		{"a negative count", Count(), []any{-1}},
		{"something after the state", Count(), []any{1, 1}},
		{"a key that is not text", CountDistinct("f"), []any{1}},
		{"digits that would overflow", Sum("f"), []any{0, int64(1 << 62)}},
		{"a scale with no power of ten", Sum("f"), []any{0, 0, 99, 0.5, 0.0, true}},
		{"a part of a sum that is NaN", Sum("f"), []any{0, 0, 0, nan, 0.5, true}},
		{"a spill that is no number", Sum("f"), []any{0, 0, 0, 0.5, 0.5, true, 0.0, "0", "junk"}},
		{"spilled digits that are none", Sum("f"), []any{0, 0, 0, 0.5, 0.5, true, 0.0, "junk", "0"}},
		{"a least string that is no time", Min("f"), []any{"a", false}},
		{"a least array", Min("f"), []any{[]any{}, false}},
		{"a null in a list", List("f"), []any{false, nil}},
		{"a deviation with too fine a scale", StdDev("f"), []any{2, false, 0, 1000, "1", "1"}},
		{"squares that are no number", StdDev("f"), []any{2, false, 0, 0, "1", "junk"}},
		{"a percentile of text", Percentile("f", 50), []any{1, "a"}},
	} {
		var data []byte
		for _, part := range c.state {
			data = pack.Append(data, semantics.Of(part))
		}
		_, err := c.spec.Decode(binary.LittleEndian.AppendUint32(data, c.spec.Func.Descriptor().checksum(data)))
		assert.Error(t, err, c.reason)
	}
}
