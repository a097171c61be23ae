package semantics

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/jsontext"
)

func TestKinds(t *testing.T) {
	for name, x := range map[string]any{
		"missing": Value{}, "null": nil, "boolean": false, "number": nan, "string": "",
		"time": noon, "array": array{}, "object": object{}, "bad value": noForm,
	} {
		v := val(x)
		assert.Equal(t, name, v.Kind().String())
		assert.Equal(t, name == "missing" || name == "null", v.IsNull(), name)
		assert.Equal(t, name != "array" && name != "object" && name != "bad value", v.IsScalar(), name)
		assert.Equal(t, name == "bad value", v.Fault() != nil, name)
		assert.Empty(t, v.Str()+v.Raw(), name)
	}
}

func TestCloneAndAnyOutliveTheBuffer(t *testing.T) {
	buffer := []byte(`{"k":["v"]}`)
	text := jsontext.AsString(buffer)
	views := []Value{Raw(text), Raw(text).Key("k").Index(0), List([]Value{BorrowedString(text[2:3]), Int(1)})}
	var kept []Value
	for _, v := range views {
		decoded, fault := v.Any()
		require.Nil(t, fault)
		kept = append(kept, v.Clone(), Of(decoded))
	}
	clear(buffer)
	assert.Equal(t, `[{"k":["v"]},{"k":["v"]},"v","v",["k",1],["k",1]]`, show(List(kept)))
}

func TestAnAccessorGivesZeroForAnotherKind(t *testing.T) {
	assert.True(t, Bool(true).IsTrue())
	assert.Equal(t, noon, Time(noon.Local()).Time())
	assert.Equal(t, uint32(7), ListFrom(7, nil).Clone().Origin())
	for _, v := range []Value{Bool(false), Int(1), String("1.50"), Raw("[1]")} {
		assert.False(t, v.IsTrue())
		assert.Zero(t, v.Time())
		assert.Zero(t, v.Origin())
		assert.Empty(t, v.Numeral())
	}
}
