package semantics

import (
	"bytes"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var packable = []Value{
	{}, Null(), Bool(false), Bool(true), Int(1), Float(1), Int(math.MinInt64), Float(math.Copysign(0, -1)), Float(math.NaN()),
	BigInt(new(big.Int).Lsh(big.NewInt(-3), 200)), String(""), String("a\xff\x00"), String("1969-12-31T23:59:59.5Z"),
	Time(time.Unix(-1, 5e8)), Raw(`{"b":1.0, "a":[NaN]}`), Raw(`[1e2]`), List(nil), Of([]any{1, []string{"a"}}),
	Record([]Value{String("b"), Time(time.Unix(1, 0)), String("gone"), {}, String("a"), Null()}), Of(map[string]any{"k": 1.5}),
}

func TestPackKeepsEverythingThatAQueryCanSee(t *testing.T) {
	var data []byte
	for _, v := range packable {
		data = v.Pack(data)
	}
	u := NewUnpacker(data)
	for _, want := range packable {
		require.False(t, u.Whole())
		got := u.NextOf(want.Kind())
		wantText, _ := want.AppendJSON(nil, true)
		gotText, _ := got.AppendJSON(nil, true)
		assert.Equal(t, string(wantText), string(gotText))
		assert.True(t, Equal(want, got), "%s", wantText)
		assert.Equal(t, want.Pack(nil), got.Pack(nil), "%s", wantText)
	}
	assert.True(t, u.Whole())
}

func TestUnpackerRefusesDamage(t *testing.T) {
	damaged := map[string][]byte{
		"an unknown form":         {0xFF},
		"a negative length":       {byte(formString), 1},
		"a big integer of junk":   packText(nil, formBig, "xyz"),
		"a time out of range":     Value{form: formTime, num: 1 << 50}.Pack(nil),
		"raw text that is cut":    packText(nil, formRawObject, `{"a":`),
		"raw text of a scalar":    packText(nil, formRawArray, `1`),
		"a key that is no string": Null().Pack(Null().Pack([]byte{byte(formRecord), 2})),
		"nesting without end":     Null().Pack(bytes.Repeat([]byte{byte(formList), 2}, deepestPacked)),
	}
	for _, v := range packable {
		data := v.Pack(nil)
		for cut := range data {
			damaged["cut to "+string(data[:cut])] = data[:cut]
		}
	}
	for reason, data := range damaged {
		u := NewUnpacker(data)
		assert.Equal(t, KindMissing, u.Next().Kind(), "%q", reason)
		assert.False(t, u.Whole() || u.More(), "%q", reason)
	}
	u := NewUnpacker(Int(1).Pack(nil))
	assert.Equal(t, KindMissing, u.NextOf(KindString).Kind())
	assert.False(t, u.Whole())
}

func TestADurationStaysOne(t *testing.T) {
	floor, err := NumberBucket(Int(1e9))
	require.NoError(t, err)
	for _, v := range []Value{Of(time.Second), Float(1e9).AsDuration(true).Clone(), floor(Of(1500 * time.Millisecond))} {
		packed := NewUnpacker(v.Pack(nil))
		assert.Equal(t, "1", show(ReadDuration(packed.Next())))
	}
}

func TestAListKeepsItsOriginAndABadValueItsCause(t *testing.T) {
	bad := Faulty(&Fault{Err: ErrTooDeep.Err, Function: "number"})
	packed := NewUnpacker(ListFrom(7, []Value{bad}).Clone().Pack(nil))
	list := packed.Next()
	assert.Equal(t, uint32(7), list.Origin())
	assert.Zero(t, Raw("[1]").Origin())
	assert.EqualError(t, list.Index(0).Fault(), ErrTooDeep.Error())
	assert.Equal(t, "number", list.Index(0).Fault().Function)
}
