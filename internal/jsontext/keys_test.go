package jsontext

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOffsetsLocateTheKeys(t *testing.T) {
	for text, want := range map[string][3]string{ // a, b and b.c
		`{"a": 1 ,"b":{"c":"s"}}`:         {`1`, `{"c":"s"}`, `"s"`},
		`{"\u0061":[{"a":1}]}`:            {`[{"a":1}]`},
		`{"x":{"a":1,"b":{"c":2}},"c":3}`: {},
		`{"b":[{"c":1}],"a":null}`:        {`null`, `[{"c":1}]`},
		`{"b":{"x":{"c":1},"c":{}}}`:      {"", `{"x":{"c":1},"c":{}}`, `{}`},
		`[{"a":1}]`:                       {},
	} {
		v := validator()
		_, problem := v.Run(text)
		require.Equal(t, OK, problem)
		for i, key := range []*Keys{v.Keys.Find("a"), v.Keys.Find("b"), v.Keys.Find("b").Find("c")} {
			assert.Equal(t, want[i], text[v.Bounds[key.Start()]:v.Bounds[key.End()]], text)
		}
		assert.False(t, v.Repeated, text)
	}
}

func TestOffsetsLastUntilReset(t *testing.T) {
	v := validator()
	v.Run("{\"a\":1,\n\"a\":\"\\t\"\n}")
	assert.Equal(t, []any{2, true, true}, []any{v.Lines, v.Repeated, v.Escaped})
	v.Reset()
	assert.Equal(t, Offsets{Bounds: make([]int, 6)}, v.Offsets)
}

func TestAddingAKeyTwiceGivesOneSlot(t *testing.T) {
	var keys Keys
	empty := keys.Add("")
	assert.Same(t, empty, keys.Add(""))
	assert.NotSame(t, empty, empty.Add(""))
	assert.Equal(t, 2, keys.Len())
}
