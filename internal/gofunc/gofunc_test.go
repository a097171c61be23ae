package gofunc

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/semantics"
)

// call returns the result as JSON, or "none" or "bad".
func call(t *testing.T, code any, args ...semantics.Value) string {
	t.Helper()
	f, err := New("f", reflect.ValueOf(code))
	require.NoError(t, err)
	switch result := f.Combine(args, &arena.Arena{Largest: 1000}); result.Kind() {
	case semantics.KindMissing:
		return "none"
	case semantics.KindBad:
		return "bad"
	default:
		text, _ := result.AppendJSON(nil, true)
		return string(text)
	}
}

func same[T any](x T) T         { return x }
func printed[T any](x T) string { return fmt.Sprint(x) }

func TestArgumentsAreNeverGuessed(t *testing.T) {
	type level string
	raw, of := semantics.Raw, semantics.Of
	for i, k := range []struct {
		code any
		arg  semantics.Value
		want string
	}{
		{same[string], raw(`"a\n"`), `"a\n"`},
		{same[string], raw(`5`), "bad"},
		{same[string], raw(`null`), "none"},
		{same[level], raw(`"a"`), `"a"`},
		{same[level], raw(`5`), "bad"},
		{same[bool], raw(`"true"`), "bad"},
		{same[int], raw(`5.0`), "5"},
		{same[int], raw(`5.5`), "bad"},
		{same[int], raw(`"5"`), "bad"},
		{same[int], of(math.NaN()), "bad"},
		{same[uint8], raw(`256`), "bad"},
		{same[int64], raw(`9007199254740993`), "9007199254740993"},
		{printed[float64], of(math.Inf(-1)), `"-Inf"`},
		{printed[float64], of(math.NaN()), `"NaN"`},
		{printed[any], of(math.NaN()), `"NaN"`},
		{same[*int], semantics.Value{}, "null"},
		{same[*int], raw(`5`), "5"},
		{same[any], raw(`{"a":[1]}`), `{"a":[1]}`},
		{same[any], of(make(chan int)), "bad"},
		{printed[any], of(time.Unix(0, 0)), `"1970-01-01 00:00:00 +0000 UTC"`},
		{same[[]int], raw(`[1,2]`), "[1,2]"},
		{same[[]int], raw(`[1,"2"]`), "bad"},
		{same[[]int], raw(`[1,null]`), "bad"},
		{same[[]*int], raw(`[1,null]`), "[1,null]"},
		{same[struct{ A int }], raw(`{"A":1}`), `{"A":1}`},
		{same[time.Time], raw(`"2026-03-01"`), `"2026-03-01T00:00:00Z"`},
		{same[time.Time], raw(`"soon"`), "bad"},
		{printed[time.Duration], raw(`"1.5s"`), `"1.5s"`},
		{printed[time.Duration], raw(`5`), "bad"},
		{printed[time.Duration], semantics.Float(1.5).In(semantics.Seconds), `"1.5s"`},
		{printed[time.Duration], semantics.Float(1e10).In(semantics.Seconds), "bad"},
		{printed[time.Duration], of(10000*time.Hour + 1), `"10000h0m0.000000001s"`},
	} {
		assert.Equal(t, k.want, call(t, k.code, k.arg), "case %d: %T", i, k.code)
	}
}

func TestResults(t *testing.T) {
	assert.Equal(t, "1", call(t, func() (int, error) { return 1, nil }))
	assert.Equal(t, "bad", call(t, func() (int, error) { return 1, errors.New("cause") }))
	assert.Equal(t, "bad", call(t, func() any { return make(chan int) }))
	assert.Equal(t, "bad", call(t, func() string { return strings.Repeat("x", 1001) }), "it is larger than a row may be")
	assert.Equal(t, `"a[1 2]"`, call(t, func(s string, n ...int) string { return fmt.Sprint(s, n) }, semantics.String("a"), semantics.Int(1), semantics.Int(2)))
}

func TestSignatures(t *testing.T) {
	for _, code := range []any{
		nil, 5, (func() int)(nil), func() {}, func() error { return nil }, func() (int, int) { return 0, 0 },
		func() chan int { return nil }, printed[func()], printed[fmt.Stringer],
	} {
		_, err := New("f", reflect.ValueOf(code))
		assert.Error(t, err, "%T", code)
	}
	f, err := New("f", reflect.ValueOf(func(*time.Duration, []int, ...string) *bool { return nil }))
	require.NoError(t, err)
	assert.Equal(t, semantics.KindBool, f.Gives)
	assert.Equal(t, function.Durations, f.Params[0].Takes)
	assert.True(t, f.Params[1].Gathers)
	assert.Equal(t, []bool{false, true, true}, []bool{f.Takes(1), f.Takes(2), f.Takes(5)})
}
