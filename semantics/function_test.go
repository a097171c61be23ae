package semantics

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFunctions(t *testing.T) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	require.NoError(t, err)
	functions := map[string]func(Value) Value{
		"number": ReadNumber, "duration": ReadDuration, "datetime": Clock{}.Read, "oslo": Clock{Zone: oslo}.Read,
		"len": ReadLen, "json": ReadJSON, "text": ReadText,
	}
	for name, read := range functions {
		assert.Equal(t, "missing", show(read(Null())), "%s of null", name)
		assert.Equal(t, "missing", show(read(Value{})), "%s of missing", name)
		assert.ErrorIs(t, read(Of(failing{})).Fault(), errRefused, "%s keeps the first cause", name)
	}
	for _, c := range []struct {
		function, reason, want string
		in                     array
	}{
		{"number", "any decimal numeral, trimmed", "7", array{7, "7", " +007\n", "7.0", "0.7E+1", "70e-1"}},
		{"number", "integers are exact", "-18446744073709551617", array{"-18446744073709551617"}},
		{"number", "placeholders", "missing", array{"", "-"}},
		{"number", "no decimal numeral", "bad", array{"x", "0x10", "1_000", "1,5", "NaN", "Inf", ".", "+", "1e", "e1", "1 2", true, array{}, noon}},
		{"number", "past a limit", "bad", array{"1e309", strings.Repeat("9", 400), strings.Repeat("0", 1001)}},
		{"duration", "in seconds", "123.5", array{123.5, "2m3.5s", "123500ms"}},
		{"duration", "placeholders", "missing", array{"", "-"}},
		{"duration", "not for time.ParseDuration", "bad", array{"5", "1d", true}},
		{"datetime", "placeholders", "missing", array{"", "-"}},
		{"oslo", "only zoneless times move", `"2026-03-01T12:00:00Z"`, array{"2026-03-01 13:00", "2026-03-01T12:00Z", noon, noon.Unix()}},
		{"oslo", "summer time", `"2026-07-01T12:00:00Z"`, array{"2026-07-01 14:00"}},
		{"len", "code points, elements or keys", "2", array{"é😀", array{nil, array{1, 2}}, Raw(`{"a":1,"b":2,"a":3}`)}},
		{"len", "an empty string is no placeholder here", "0", array{""}},
		{"len", "other kinds", "bad", array{1, true, noon}},
		{"json", "decodes, or leaves as it is", `{"a":[1]}`, array{` {"a": [1]} `, object{"a": array{1}}}},
		{"json", "other strings", "missing", array{"", "1", `"s"`, "[INFO] up", "{braces}"}},
		{"json", "begins like an object", "bad", array{`{"a":`, `{"a":1} x`}},
		{"text", "a number", `"1.5"`, array{1.5, "1.5"}},
		{"text", "a boolean", `"true"`, array{true}},
		{"text", "a time, in UTC", `"2026-03-01T12:00:00Z"`, array{noon.In(oslo)}},
	} {
		for _, in := range c.in {
			assert.Equal(t, c.want, show(functions[c.function](val(in))), "%s(%.40v): %s", c.function, in, c.reason)
		}
	}
}

func TestAppendTextsGoesToAnyDepthInKeyOrder(t *testing.T) {
	for _, v := range []Value{Raw(`{"b":[1,null,[true]],"B":"x"}`), Of(struct {
		Z array
		A string
	}{array{1, nil, array{true}}, "x"})} {
		assert.Equal(t, `["x","1","true"]`, show(List(AppendTextsWithin(nil, v, Limit{}))))
	}
}

func TestFunctionFor(t *testing.T) {
	for x, want := range map[any]string{"5": "number", "5s": "duration", "2026-03-01": "datetime", "x": "", 5: ""} {
		assert.Equal(t, want, FunctionFor(Of(x)), x)
	}
}
