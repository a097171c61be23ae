package semantics

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMapFromYAMLIsAnObject(t *testing.T) {
	v := Of(map[any]any{"a": map[any]any{1: "x"}, 1.5: nil, true: 1, nil: 2, noon: 3, label("b"): 4})
	assert.Equal(t, `{"1.5":null,"2026-03-01T12:00:00Z":3,"a":{"1":"x"},"b":4,"null":2,"true":1}`, show(v))
	assert.Equal(t, "null", show(Of(map[any]any(nil))))

	decoded, fault := v.Any()
	require.Nil(t, fault)
	assert.Equal(t, object{"1": "x"}, decoded.(object)["a"], "encoding/json can write the result")
}

func TestKeysThatMakeAMapBad(t *testing.T) {
	ring := map[any]any{}
	ring[&ring] = 1
	for want, x := range map[string]any{
		`two keys of the map are both written "1"`:                      map[any]any{1: 0, "1": 0, 2: 0, "2": 0, 3: 0, "3": 0},
		`two keys of the map are both written "byte"`:                   map[textByte]int{1: 0, 2: 0},
		`a key of type [1]int has no JSON form`:                         map[any]any{[1]int{}: 0, "": 0},
		`a key of type time.Time has no JSON form`:                      map[any]any{noon.AddDate(8000, 0, 0): 0},
		`a key of type *map[interface {}]interface {} has no JSON form`: ring,
	} {
		assert.EqualError(t, Of(x).Fault(), want)
	}
}
