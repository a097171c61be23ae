package semantics

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFloatsAreWrittenAsEncodingJSONDoes(t *testing.T) {
	agrees := func(f float64) bool {
		want, _ := json.Marshal(f)
		got := show(Float(f))
		// Between 2^53 and 1e21, encoding/json spells an integer other than f.
		return Equal(Raw(got), Float(f)) && (got == string(want) || math.Abs(f) > 1<<53 && math.Abs(f) < 1e21)
	}
	for _, f := range []float64{0, minusZero, 1e-6, 1e-7, 1e-10, 1 << 53, 1 << 62, 1e21, 5e-324, math.MaxFloat64} {
		assert.True(t, agrees(f), f)
	}
	forAll(t, agrees, gen.OneGenOf(gen.Float64(), gen.Float64Range(-1e22, 1e22), gen.Float64Range(-1, 1)))
}

func TestAppendJSON(t *testing.T) {
	for _, c := range []struct {
		reason string
		in     any
		want   string
	}{
		{"times in UTC, zeros trimmed", noon.Add(250 * time.Millisecond).In(time.FixedZone("", 3600)), `"2026-03-01T12:00:00.25Z"`},
		{"columns in the order given", Record([]Value{String("b"), Int(1), String("c"), {}, String("a"), Null()}), `{"b":1,"a":null}`},
		{"raw text is only compacted", Raw("{\"b\": 1.50,\n\"a\": \"\\u0041 \"}"), `{"b":1.50,"a":"\u0041 "}`},
		{"a string keeps its bytes", object{"\"\n": "\xff"}, "{\"\\\"\\n\":\"\xff\"}"},
		{"lenient numbers are bare", array{nan, inf, -inf}, "[NaN,Infinity,-Infinity]"},
	} {
		assert.Equal(t, c.want, show(val(c.in)), c.reason)
	}
}

func TestWritingANonFiniteNumberNamesTheField(t *testing.T) {
	_, err := Of(object{"a": array{1, object{"b": -inf}}}).AppendJSON(nil, false)
	var nonFinite *NonFiniteError
	require.ErrorAs(t, err, &nonFinite)
	assert.ErrorContains(t, err, `"a.1.b" is -Infinity`)
}

func TestAStructIsWrittenAsItsMembersAre(t *testing.T) {
	type Absent struct{ A int }
	v := Of(struct {
		*Absent
		Text   string `json:"é <b>"`
		Number float64
	}{nil, "\n", nan})
	want, err := v.appendMembers([]byte("{"), true, 1)
	require.NoError(t, err)
	assert.Equal(t, string(want), show(v))
	_, err = v.AppendJSON(nil, false)
	assert.ErrorContains(t, err, `"Number" is NaN`)
}
