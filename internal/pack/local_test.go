package pack

import (
	"encoding/binary"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func TestALocalReadsWhatAnUnpackerDoes(t *testing.T) {
	var none *Aside
	var room []semantics.Value
	for _, local := range []*Local{none.NewLocal(), {Values: &room}} {
		for _, v := range packable {
			data := none.NewPacker().Append(nil, v)
			from := local.Read(append(data, "rest"...))
			assert.Equal(t, data, Append(nil, from.Next()), show(v))
			assert.Equal(t, "rest", string(from.Rest()))
		}
	}
	assert.NotEmpty(t, room)
}

func TestGoValuesThatAreKeptAsideComeBackThemselves(t *testing.T) {
	aside := new(Aside)
	packers := []*Packer{aside.NewPacker(), aside.NewPacker()}
	var data []byte
	var objects []map[string]any
	for i := range 3 * pageSize {
		objects = append(objects, map[string]any{"i": i})
		data = packers[i%2].Append(data, semantics.List([]semantics.Value{semantics.Of(objects[i])}))
	}
	from := aside.NewLocal().Read(data)
	for _, want := range objects {
		got, fault := from.Next().Index(0).Any()
		require.Nil(t, fault)
		assert.Equal(t, reflect.ValueOf(want).Pointer(), reflect.ValueOf(got).Pointer())
	}
	elsewhere := NewUnpacker(data)
	elsewhere.Next()
	assert.False(t, elsewhere.Whole() || elsewhere.More(), "another process does not have them")
}

func TestAGoValueKeepsItsTypeOrZone(t *testing.T) {
	for _, want := range []any{int8(-3), uint16(9), time.Unix(7, 5).In(time.FixedZone("CET", 3600)), time.Unix(7, 5).UTC()} {
		from := NewUnpacker(Append(nil, semantics.Of(want)))
		got, _ := from.Next().Any()
		assert.Equal(t, want, got)
	}
	zoneOfNoTime := NewUnpacker(append(binary.AppendVarint(packText(nil, tagZoned, "CET"), 3600), tagNull))
	zoneOfNoTime.Next()
	assert.False(t, zoneOfNoTime.Whole())
	kindless := NewUnpacker([]byte{tagGoInt})
	kindless.Next()
	assert.False(t, kindless.Whole())
}
