package pack

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

var packable = []semantics.Value{
	{}, semantics.Null(), semantics.Bool(false), semantics.Bool(true), semantics.Int(1), semantics.Float(1), semantics.Int(math.MinInt64), semantics.Float(math.Copysign(0, -1)), semantics.Float(math.NaN()),
	semantics.BigInt(new(big.Int).Lsh(big.NewInt(-3), 200)), semantics.String(""), semantics.String("a\xff\x00"), semantics.String("1969-12-31T23:59:59.5Z"),
	semantics.Time(time.Unix(-1, 5e8)), semantics.Raw(`{"b":1.0, "a":[NaN]}`), semantics.Raw(`[1e2]`), semantics.List(nil), semantics.Of([]any{1, []string{"a"}}),
	semantics.Record([]semantics.Value{semantics.String("b"), semantics.Time(time.Unix(1, 0)), semantics.String("gone"), {}, semantics.String("a"), semantics.Null()}), semantics.Of(map[string]any{"k": 1.5}),
}

func TestPackKeepsEverythingThatAQueryCanSee(t *testing.T) {
	var data []byte
	for _, v := range packable {
		data = Append(data, v)
	}
	u := NewUnpacker(data)
	for _, want := range packable {
		require.False(t, u.Whole())
		got := u.NextOf(want.Kind())
		wantText, _ := want.AppendJSON(nil, true)
		gotText, _ := got.AppendJSON(nil, true)
		assert.Equal(t, string(wantText), string(gotText))
		assert.True(t, semantics.Equal(want, got), "%s", wantText)
		assert.Equal(t, Append(nil, want), Append(nil, got), "%s", wantText)
	}
	assert.True(t, u.Whole())
}

func TestUnpackerRefusesDamage(t *testing.T) {
	damaged := map[string][]byte{
		"an unknown form":         {0xFF},
		"a negative length":       {tagString, 1},
		"a big integer of junk":   packText(nil, tagBig, "xyz"),
		"a time out of range":     append(binary.AppendVarint([]byte{tagTime}, 1<<50), 0),
		"raw text that is cut":    packText(nil, tagRaw, `{"a":`),
		"raw text of a scalar":    packText(nil, tagRaw, `1`),
		"a key that is no string": Append(Append([]byte{tagRecord, 2}, semantics.Null()), semantics.Null()),
		"nesting without end":     Append(bytes.Repeat([]byte{tagList, 2}, deepestPacked), semantics.Null()),
	}
	for _, v := range packable {
		data := Append(nil, v)
		for cut := range data {
			damaged["cut to "+string(data[:cut])] = data[:cut]
		}
	}
	for reason, data := range damaged {
		u := NewUnpacker(data)
		assert.Equal(t, semantics.KindMissing, u.Next().Kind(), "%q", reason)
		assert.False(t, u.Whole() || u.More(), "%q", reason)
	}
	u := NewUnpacker(Append(nil, semantics.Int(1)))
	assert.Equal(t, semantics.KindMissing, u.NextOf(semantics.KindString).Kind())
	assert.False(t, u.Whole())
}

func TestADurationStaysOne(t *testing.T) {
	floor, err := semantics.NumberBucket(semantics.Int(1e9))
	require.NoError(t, err)
	for _, v := range []semantics.Value{semantics.Of(time.Second), semantics.Float(1e9).In(semantics.Nanoseconds).Clone(), floor(semantics.Of(1500 * time.Millisecond))} {
		packed := NewUnpacker(Append(nil, v))
		assert.Equal(t, "1", show(semantics.ReadDuration(packed.Next())))
	}
}

func TestSecondsStaySeconds(t *testing.T) {
	for _, number := range []string{"2", "1.5", "1.50", "18446744073709551616"} {
		packed := NewUnpacker(Append(nil, semantics.Raw(number).In(semantics.Seconds)))
		v := packed.Next()
		assert.Equal(t, semantics.Seconds, v.Unit(), number)
		assert.Equal(t, number, show(v))
	}
	damaged := NewUnpacker([]byte{tagSeconds, tagTrue})
	damaged.Next()
	assert.False(t, damaged.Whole(), "only a number has a unit")
}

func TestAListKeepsItsOriginAndABadValueItsCause(t *testing.T) {
	bad := semantics.Faulty(&semantics.Fault{Err: semantics.ErrTooDeep.Err, Function: "number"})
	packed := NewUnpacker(Append(nil, semantics.ListFrom(7, []semantics.Value{bad}).Clone()))
	list := packed.Next()
	assert.Equal(t, uint32(7), list.Origin())
	assert.Zero(t, semantics.Raw("[1]").Origin())
	assert.EqualError(t, list.Index(0).Fault(), semantics.ErrTooDeep.Error())
	assert.Equal(t, "number", list.Index(0).Fault().Function)
}

func TestANumeralKeepsItsText(t *testing.T) {
	for _, numeral := range []string{"1.5", "1.50", "-1.0", "12345678901234567.89", "1E3", "0.0000001", "0.000001", "-0.0", "NaN"} {
		text := []byte(numeral)
		packed := NewUnpacker(Append(nil, semantics.Raw(jsontext.AsString(text))))
		clear(text)
		assert.Equal(t, numeral, show(packed.Next()))
	}
}

func show(v semantics.Value) string {
	text, _ := v.AppendJSON(nil, true)
	return string(text)
}
