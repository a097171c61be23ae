package semantics

import (
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyARecordHasPairs(t *testing.T) {
	given := []Value{String("a"), Int(1), String("gone"), {}}
	pairs, ok := Record(given).Pairs()
	assert.True(t, ok)
	assert.Equal(t, given, pairs)
	_, ok = Raw(`{"a":1}`).Pairs()
	assert.False(t, ok)
}

func TestIsGoValue(t *testing.T) {
	for _, x := range []any{[]any{1}, []int{1}, map[string]any{}, map[string]int{}, struct{ A int }{}, time.Unix(0, 0).In(time.FixedZone("", 60))} {
		assert.True(t, Of(x).IsGoValue(), "%T", x)
	}
	for _, v := range []Value{Int(1), String("a"), Raw(`[1]`), List(nil), Record(nil), Time(time.Unix(0, 0).UTC())} {
		assert.False(t, v.IsGoValue(), v.Kind())
	}
}

func TestAGoIntegerCanBeMadeAgain(t *testing.T) {
	for _, want := range []any{int8(5), uint32(5), 5} {
		got, _ := GoInt(5, Of(want).GoKind()).Any()
		assert.Equal(t, want, got)
	}
	assert.Equal(t, reflect.Invalid, Float(5).GoKind())
}
