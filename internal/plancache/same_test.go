package plancache

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyValuesThatCannotBeToldApartAreTheSame(t *testing.T) {
	pointer := new(1)
	distinct := func() []any {
		return []any{
			nil, false, true, 0, 1, uint8(1), 0.0, math.Copysign(0, -1), math.NaN(), "", "a", time.Unix(1, 0), time.Unix(2, 0), pointer,
			[]any(nil), []any{}, []any{nil}, []any{1}, []any{1, 1}, (func())(nil),
			map[string]any(nil), map[string]any{}, map[string]any{"a": nil}, map[string]any{"b": nil}, map[string]any{"a": 1},
		}
	}
	for i, a := range distinct() {
		for j, b := range distinct() {
			assert.Equal(t, i == j, same(reflect.ValueOf(a), reflect.ValueOf(b)), "%#v and %#v", a, b)
		}
	}
	assert.False(t, same(reflect.ValueOf(pointer), reflect.ValueOf(new(1))))
	assert.False(t, same(reflect.ValueOf(t.Name), reflect.ValueOf(t.Name)))
}
