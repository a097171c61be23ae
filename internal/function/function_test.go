package function

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// call binds a function to some constants, and returns as text what it gives for the JSON of a value.
func call(t *testing.T, name, json string, constants ...any) string {
	t.Helper()
	args := make([]Argument, 1)
	for _, c := range constants {
		args = append(args, Argument{Constant: semantics.Of(c)})
	}
	f, err := Named(name).With(args)
	if err != nil {
		return "refused: " + err.Error()
	}
	return show(f.Apply(semantics.Raw(json), new(arena.Arena)))
}

// show returns JSON, "none" for no value, or the cause of a bad one.
func show(v semantics.Value) string {
	switch v.Kind() {
	case semantics.KindMissing:
		return "none"
	case semantics.KindBad:
		return "bad: " + v.Fault().Error()
	}
	text, _ := v.AppendJSON(nil, true)
	return string(text)
}

func TestEveryFunctionIsDescribedInFull(t *testing.T) {
	for _, f := range All {
		assert.Same(t, f, Named(f.Name), "two are named %s", f.Name)
		assert.Equal(t, strings.ToLower(f.Name), f.Name)
		assert.True(t, f.Help != "" && f.Cost > 0, f.Name)
		assert.Zero(t, f.Params[0].Constant, f.Name)
		assert.True(t, f.Bind != nil || !slices.ContainsFunc(f.Params, func(p Param) bool { return p.Constant != 0 }), f.Name)
		assert.ErrorContains(t, Unknown("nothing like it"), f.Name)
	}
	assert.Nil(t, Named("x"))
}

// exampleConstants has, by function and parameter, the constants for which "s" or 1 will not do. A family's test adds its own in an init.
var exampleConstants = map[[2]string]any{}

// hasValueForNull has the functions that the language exempts from "null gives no value". It is filled in the same way.
var hasValueForNull = map[string]bool{}

// forEachFunction gives test each function with some constants, as a call that puts one value in all its fields.
func forEachFunction(t *testing.T, test func(name string, apply func(semantics.Value, *arena.Arena) semantics.Value)) {
	constantFor := map[Constant]semantics.Value{String: semantics.String("s"), Number: semantics.Int(1), NumberOrDuration: semantics.Int(1)}
	for _, unbound := range All {
		var args []Argument
		fields := 0
		for _, p := range unbound.Params {
			constant := constantFor[p.Constant]
			if example, ok := exampleConstants[[2]string{unbound.Name, p.Name}]; ok {
				constant = semantics.Of(example)
			}
			if p.Optional {
				break
			}
			args = append(args, Argument{Constant: constant})
			if p.Constant == 0 {
				fields++
			}
		}
		f, err := unbound.With(args)
		require.NoError(t, err, unbound.Name)
		if f.Apply != nil && fields == 1 {
			test(f.Name, f.Apply)
		} else if f.Combine != nil {
			test(f.Name, func(v semantics.Value, a *arena.Arena) semantics.Value {
				return f.Combine(slices.Repeat([]semantics.Value{v}, fields), a)
			})
		}
	}
}

func TestNullGivesNoValueAndABadValueStaysBad(t *testing.T) {
	bad := semantics.Faulty(&semantics.Fault{Err: errors.New("cause")})
	forEachFunction(t, func(name string, apply func(semantics.Value, *arena.Arena) semantics.Value) {
		assert.Equal(t, hasValueForNull[name], show(apply(semantics.Null(), new(arena.Arena))) != "none", name)
		assert.Equal(t, "bad: cause", show(apply(bad, new(arena.Arena))), name)
	})
}

func TestACloneOfAResultOutlastsTheBatch(t *testing.T) {
	forEachFunction(t, func(name string, apply func(semantics.Value, *arena.Arena) semantics.Value) {
		for _, text := range []string{"plain", " Mixed, Case ", "1.50", `{"a":"b"}`} {
			input, a := []byte(text), new(arena.Arena)
			kept := apply(semantics.BorrowedString(jsontext.AsString(input)), a).Clone()
			want := show(kept)
			clear(input)
			clear(a.Text)
			assert.Equal(t, want, show(kept), "%s must return its argument's text with BorrowedString, or with the arena's StringFrom", name)
		}
	})
}

func TestSignatures(t *testing.T) {
	assert.Equal(t, "datetime(f[, unit or zone])", Named(Datetime).Signature())
	assert.Equal(t, "bucket(f, width[, zone])", Named("bucket").Signature())
	f := Function{Params: []Param{{Name: "a"}, {Name: "n", Constant: Number}, {Name: "b"}}}
	assert.Equal(t, []string{"a", "b"}, []string{f.Field(0).Name, f.Field(1).Name})
	assert.Equal(t, []bool{true, true, false}, []bool{Domain{}.Has(semantics.KindTime), Strings.Has(semantics.KindString), Strings.Has(semantics.KindTime)})
}

func TestWhatFitsAConstant(t *testing.T) {
	for kind, want := range map[Constant][]bool{String: {true, false, false}, Number: {false, true, false}, NumberOrDuration: {true, true, true}} {
		assert.Equal(t, want, []bool{(Param{Constant: kind}).Fits(semantics.String("")), (Param{Constant: kind}).Fits(semantics.Int(1)), (Param{Constant: kind}).Fits(semantics.Of(time.Second))}, kind)
	}
}

func TestConversions(t *testing.T) {
	assert.Equal(t, "5", call(t, "number", `"5"`))
	assert.Equal(t, "90", call(t, Duration, `"1m30s"`))
	assert.Equal(t, "100", call(t, "bucket", `123`, 50))
	assert.Equal(t, `"2026-03-01T12:05:00Z"`, call(t, "bucket", `"2026-03-01 12:07"`, 5*time.Minute))
	assert.Equal(t, `"1970-01-01T00:00:01.5Z"`, call(t, Datetime, `1500`, "ms"))
	for range 2 { // the second time, the zone is remembered
		assert.Equal(t, `"2026-03-01T11:00:00Z"`, call(t, Datetime, `"2026-03-01 12:00"`, "Europe/Oslo"))
	}
	assert.Contains(t, call(t, Datetime, `0`, "Mars/Base"), "refused")
	assert.Equal(t, "2", call(t, "len", `{"a":1,"b":2,"a":3}`))
	assert.Equal(t, `"true"`, call(t, Text, `true`))
	assert.Equal(t, `[1]`, call(t, JSON, `"[1]"`))
}

func TestACallKeepsTheClockOfItsArgument(t *testing.T) {
	clock := semantics.Clock{Unit: time.Millisecond}
	f, err := Named(Text).With([]Argument{{Clock: clock}})
	require.NoError(t, err)
	assert.Equal(t, clock, f.Clock)
	assert.Zero(t, Named(Text).Clock)
}

func TestTextIsFlattenedWithinTheLimit(t *testing.T) {
	a := new(arena.Arena)
	Named(Text).Flatten(semantics.Raw(`{"b":[1,null],"a":true}`), a)
	assert.Equal(t, `["true","1"]`, show(semantics.List(a.Values)))
	a.Bytes = 1
	Named(Text).Flatten(semantics.Raw(`[1,2]`), a)
	assert.True(t, a.Overflowed)
}
