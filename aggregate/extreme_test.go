package aggregate

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

func TestMinByAndMaxBy(t *testing.T) {
	items := []any{keyed("a", 2), keyed([]int{1}, 1), keyed("c", 1), keyed(nil, 3), keyed("e", 3)}
	checkExamples(t, []example{
		{"over nothing", MinBy("f", "k"), nil, "null"},
		{"the first of equals, whole", MinBy("f", "k"), items, "[1]"},
		{"a row with no value can win", MaxBy("f", "k"), items, "null"},
		{"times by instant", MaxBy("f", "k"), []any{keyed(1, "2026-03-01T12:00Z"), keyed(2, "2026-03-01T13:00+02:00")}, "1"},
		{"the first NaN", MaxBy("f", "k"), []any{keyed(1, inf), keyed(2, nan), keyed(3, nan)}, "2"},
		{"numbers and times have no one order", MaxBy("f", "k"), []any{keyed(1, 1), keyed(2, "2026-03-01")}, ""},
	})
}

func TestPair(t *testing.T) {
	d, one, bad := FuncMinBy.Descriptor(), semantics.Int(1), semantics.Of(func() {})
	pair := func(value, key semantics.Value) semantics.Value {
		return d.Pair().Combine([]semantics.Value{value, key}, new(arena.Arena))
	}
	assert.Equal(t, `{"key":"2026-03-01T00:00:00Z","value":1}`, written(pair(one, semantics.String("2026-03-01"))))
	assert.Nil(t, d.Admit(pair(semantics.Value{}, one)))
	assert.Equal(t, semantics.KindMissing, pair(one, semantics.Null()).Kind())
	assert.Same(t, bad.Fault(), pair(bad, semantics.Null()).Fault())
	assert.Same(t, bad.Fault(), pair(one, bad).Fault())
	assert.Equal(t, "text", pair(one, semantics.String("-")).Fault().Function)
	assert.NotNil(t, d.Admit(pair(semantics.List([]semantics.Value{bad}), one)), "a bad value inside")
	assert.NotNil(t, d.Admit(one), "no pair")
	full := &arena.Arena{Limit: semantics.Limit{Bytes: 1}}
	assert.Same(t, semantics.ErrTooLarge, d.Pair().Combine([]semantics.Value{one, one}, full).Fault())
	assert.Nil(t, FuncMin.Descriptor().Pair())
}

func TestTheVariantsForTextGoByTheBytes(t *testing.T) {
	const first, last = "2026-03-01T12:00Z", "2026-03-01T13:00+02:00" // as times, they are the other way round
	for f, want := range map[Func]string{FuncMin: first, FuncMax: last, FuncMinBy: first, FuncMaxBy: last} {
		d := f.Descriptor().OfText()
		merged, part := d.New(0), d.New(0)
		for _, text := range []string{last, first, "2026-03-01T12:30"} {
			buffer := []byte(text)
			item := semantics.BorrowedString(jsontext.AsString(buffer))
			if d.TakesKey {
				item = d.Pair().Combine([]semantics.Value{item, item}, new(arena.Arena))
			}
			require.Nil(t, d.Admit(item))
			part.Add(item)
			clear(buffer)
		}
		decoded, err := d.Decode(d.Encode(nil, part), 0)
		require.NoError(t, err)
		merged.Merge(decoded)
		assert.Equal(t, want, merged.Result().Str(), f)
		_, err = f.Descriptor().Decode(d.Encode(nil, part), 0)
		assert.Error(t, err, "the variants differ")
		assert.Same(t, d, d.OfText())
	}
	for text, want := range map[string]string{"-": "text", "900": "number", "5ms": "duration"} {
		assert.Equal(t, want, FuncMin.Descriptor().Admit(semantics.String(text)).Function)
	}
	assert.Empty(t, FuncSum.Descriptor().Admit(semantics.String("-")).Function)
}
