package semantics

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

type (
	label     string
	level     int8
	byValue   struct{}
	byPointer struct{ N int }
	textKey   struct{ S string }
	textByte  uint8
	failing   struct{}
	textless  struct{}
)

var errRefused = errors.New("refused")

func (byValue) MarshalJSON() ([]byte, error)    { return []byte(` {"by": "value"} `), nil }
func (*byPointer) MarshalJSON() ([]byte, error) { return []byte(`"by pointer"`), nil }
func (k textKey) MarshalText() ([]byte, error)  { return []byte("key " + k.S), nil }
func (textByte) MarshalText() ([]byte, error)   { return []byte("byte"), nil }
func (failing) MarshalJSON() ([]byte, error)    { return nil, errRefused }
func (textless) MarshalText() ([]byte, error)   { return nil, errRefused }

// assertMeansItsJSON holds every way to read x against what encoding/json writes for it.
func assertMeansItsJSON(t *testing.T, x any) {
	t.Helper()
	want, err := json.Marshal(x)
	require.NoError(t, err)
	v, raw := Of(x), Raw(string(want))
	assert.Equal(t, string(want), show(v))
	assert.True(t, Equal(v, raw))
	assert.Equal(t, raw.Len(), v.Len())
	for key, member := range raw.Members {
		assert.True(t, Equal(member, v.Key(key)), key)
	}
	assert.Equal(t, KindMissing, v.Key("no such key").Kind())
	decoded, fault := v.Any()
	require.Nil(t, fault)
	assert.True(t, Equal(Of(decoded), raw))
}

func TestOfAgreesWithEncodingJSON(t *testing.T) {
	for reason, x := range map[string]any{
		"the types that JSON decodes to":    object{"a": array{1.5, "s", true, false, nil}},
		"integers of every width":           array{1, int8(-8), int16(16), int32(32), int64(math.MinInt64), uint(1), uint8(8), uintptr(2), uint64(math.MaxUint64)},
		"a float32 is its short decimal":    []float32{0.1, 16777216, 1e-7},
		"named types":                       array{label("x"), level(3), time.Second},
		"pointers are followed":             array{new(1), new(new("s")), new(2.5), new(true), new(int64(4)), new(any(new(3))), new(object{}), new(array{})},
		"nil is null":                       array{(*int)(nil), []int(nil), array(nil), object(nil), map[int]int(nil), []byte(nil), (*byPointer)(nil), new(any)},
		"empty is not null":                 array{[]int{}, array{}, object{}, map[label]int{}, [0]int{}, struct{}{}},
		"a byte slice is base64":            []byte("\x00\xffhello"),
		"a byte array is not":               [2]byte{1, 2},
		"nor are bytes that marshal":        []textByte{1},
		"a map of strings":                  map[string]string{"b": "1", "a": ""},
		"a map with named keys":             map[label][]int{"b": {1}, "a": nil},
		"integer keys are spelled":          array{map[int]bool{-1: true, 10: false, 2: true}, map[uint8]int{7: 1}},
		"keys marshal as text":              array{map[textKey]int{{"a"}: 1}, map[*textKey]int{nil: 1}},
		"marshalers":                        array{byValue{}, &byValue{}, textKey{"a"}, big.NewInt(7)},
		"a pointer method needs an address": array{byPointer{}, &byPointer{}, []byPointer{{}}, [1]byPointer{}, &[1]byPointer{}, map[string]byPointer{"a": {}}},
		"an interface with methods":         []json.Marshaler{byValue{}, &byPointer{}, nil},
		"json.Number":                       []json.Number{"", "-1.5", "123456789012345678901234567890"},
		"json.RawMessage":                   []json.RawMessage{[]byte(` [1, {"a": "b c"}] `), []byte("7"), nil},
	} {
		t.Run(reason, func(t *testing.T) { assertMeansItsJSON(t, x) })
	}
}

func TestOfExceptions(t *testing.T) {
	assert.True(t, Of(float32(nan)).IsNaN(), "NaN is a number")
	assert.Equal(t, KindTime, Of(&noon).Kind(), "a time is not its string")
	assert.Equal(t, "\xff", Of(label("\xff")).Str(), "a string is its bytes")
	assert.Equal(t, `{"A":0,"B":""}`, show(Of(struct {
		A int    `json:",omitempty"`
		B string `json:",omitzero"`
	}{})), "nothing is omitted")
	assert.Equal(t, `[9007199254740993]`, show(Of(gjson.Get(`{"a": [9007199254740993]}`, "a"))), "a gjson.Result is its JSON")
	assert.Equal(t, `"s"`, show(Of(gjson.Result{Type: gjson.String, Str: "s"})), "even one with no text")
}

func TestValuesWithNoJSONForm(t *testing.T) {
	type node struct{ Next *node }
	ring, loop, self, pointer := &node{}, []any{nil}, object{}, new(any)
	ring.Next, loop[0], self["a"], self["b"], *pointer = ring, loop, self, self, pointer
	for reason, x := range map[string]any{
		"a channel": noForm, "a function": func() {}, "a complex number": 1i,
		"float keys": map[float64]int{}, "a key that fails": map[textless]int{{}: 1},
		"a marshaler that fails": failing{}, "a text marshaler that fails": textless{},
		"broken raw text": json.RawMessage(`{"a"`), "a json.Number that is none": json.Number("true"),
		"a json.Number out of range": json.Number("1e999"), "the year 10000": noon.AddDate(8000, 0, 0),
		"a channel inside": []chan int{noForm}, "a cycle of structs": ring, "a cycle of slices": loop,
		"a cycle of maps that branches": self, "a cycle of pointers": pointer, "one level too deep": nested(513),
	} {
		v := Of(x)
		assert.NotNil(t, v.Check(), reason)
		assert.Equal(t, "bad", show(v), reason)
		assert.False(t, Equal(v, v), reason)
		assert.Equal(t, "bad", show(List(AppendTextsWithin(nil, v, Limit{}))), reason)
		if v.form != formMap && v.form != formAnys { // those come back unread
			_, fault := v.Any()
			assert.NotNil(t, fault, reason)
		}
	}
	assert.Nil(t, Of(nested(512)).Check(), "at the depth limit")
	assert.ErrorIs(t, Of(failing{}).Fault(), errRefused)
}

func TestAnyGivesBackWhatItWasGiven(t *testing.T) {
	zoned := noon.In(time.FixedZone("east", 3600))
	for _, x := range (array{nil, true, "s", 1.5, 1, int8(-1), uint16(2), int64(3), uint64(math.MaxUint64), zoned, array{1}, object{"a": 1}}) {
		got, fault := Of(x).Any()
		require.Nil(t, fault)
		assert.Equal(t, x, got)
	}
	count, _ := Count(3).Any()
	assert.Equal(t, 3, count, "counts are int")
}
