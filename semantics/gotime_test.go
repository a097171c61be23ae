package semantics

import (
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/sample"
)

type day struct{ time.Time }

func (d day) MarshalJSON() ([]byte, error) { return []byte(d.Format(`"2006-01-02"`)), nil }

func TestGoTimes(t *testing.T) {
	type defined time.Time
	east := noon.In(time.FixedZone("", 3600))
	for _, x := range (array{defined(east), struct{ time.Time }{east}, sample.NewTimestamp(noon), *sample.NewTimestamp(noon)}) {
		assert.True(t, Equal(Time(noon), Of(x)), "%T", x)
	}
	assert.Equal(t, KindTime, Kind(gotype.KindOf(reflect.TypeFor[sample.Timestamp]())))
	assert.Equal(t, "bad", show(Of(sample.Timestamp{Seconds: 1 << 40})))

	assertMeansItsJSON(t, day{noon})
	assertMeansItsJSON(t, struct{ *sample.Timestamp }{&sample.Timestamp{Seconds: 1, Nanos: 2}})
}

func TestGoDurations(t *testing.T) {
	const d = 1500 * time.Millisecond
	for _, v := range []Value{
		Of(d), Of(new(d)), Of([]time.Duration{d}).Index(0), Of(map[string]time.Duration{"a": d}).Key("a"),
		Of(struct{ A time.Duration }{d}).Key("A"), Of(&sample.Duration{Seconds: 1, Nanos: 5e8}),
	} {
		assert.Equal(t, "1.5", show(ReadDuration(v)))
		assert.Equal(t, "1.5", show(ReadDuration(ReadDuration(v))))
		assert.True(t, Equal(Int(1.5e9), v), "it is still its nanoseconds")
		assert.NotEqual(t, Int(1.5e9).AppendIdentity(nil), v.AppendIdentity(nil))
		decoded, _ := v.Any()
		assert.Equal(t, 1.5e9, decoded)
	}
	assert.Equal(t, "1500000000", show(ReadDuration(Of(int64(d)))))
	assert.Equal(t, "bad", show(Of(&sample.Duration{Seconds: 1e10})))
	assertMeansItsJSON(t, struct {
		A time.Duration `json:",string"`
	}{d})
}

func TestOnlyANumberHasAUnit(t *testing.T) {
	for _, number := range []string{"2", "1.50", "18446744073709551616"} {
		v := Raw(number).In(Nanoseconds).In(Seconds).Clone()
		assert.Equal(t, Seconds, v.Unit(), number)
		assert.Equal(t, number, show(ReadDuration(v)), "In does not convert")
		assert.Zero(t, v.In(0).Unit())
	}
	late := Time(time.Unix(0, int64(Seconds|Nanoseconds))) // whose nanoseconds lie where a unit would
	assert.Zero(t, late.Unit())
	assert.Equal(t, late, late.In(0))
}
