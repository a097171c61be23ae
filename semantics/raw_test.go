package semantics

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRawDecodesAsEncodingJSON(t *testing.T) {
	for reason, text := range map[string]string{
		"every kind":                     `{"a":[1,-2.5e3,true,false,null,"s"],"b":{},"c":[]}`,
		"white space":                    "[ { \"a\" :\t[ 1 , 2 ] } ,\r\n3 ]",
		"duplicate keys":                 `{"a":{"x":1},"\u0061":{"y":2}}`,
		"escapes":                        `["\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00","\ud800"]`,
		"brackets in strings":            `{"]":"}","[":["{"]}`,
		"integers up to 2^53 are floats": `[9007199254740992,-9007199254740992]`,
		"a scalar":                       `"a\nb"`,
	} {
		var want any
		require.NoError(t, json.Unmarshal([]byte(text), &want))
		got, _ := Raw(text).Any()
		assert.Equal(t, want, got, reason)
	}
}

func TestRawKeepsLargeIntegers(t *testing.T) {
	got, _ := Raw(`[9007199254740993,-9223372036854775808,9223372036854775808,18446744073709551616,-9223372036854775809]`).Any()
	assert.Equal(t, array{
		int64(1<<53 + 1), int64(math.MinInt64), uint64(1 << 63), json.Number("18446744073709551616"), json.Number("-9223372036854775809"),
	}, got)
}

func TestDeepRawTextReadsAsItsDecodedForm(t *testing.T) {
	raw := Raw(strings.Repeat(`[0,`, 9) + `{"b":"x","a":1,"a":2}` + strings.Repeat(`]`, 9))
	decoded, _ := raw.Any()
	assert.True(t, Equal(raw, Of(decoded)))
	assert.Equal(t, `["0","0","0","0","0","0","0","0","0","2","x"]`, show(List(AppendTextsWithin(nil, raw, Limit{}))))
}

func TestAStringKeepsItsStrayBytes(t *testing.T) {
	raw := Raw("[\"\xff\\n\"]")
	assert.Equal(t, "[[\"\xff\\n\"]]", show(List([]Value{raw})))
	assert.Equal(t, "\xff\n", raw.Index(0).Str())
	assert.Equal(t, "\xff\n", ReadJSON(String(raw.Raw())).Index(0).Str())
}
