package function

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

var badArgument = semantics.Faulty(&semantics.Fault{Err: errors.New("cause")})

func TestWhichArgumentsAChoiceEvaluates(t *testing.T) {
	yes, no, one := semantics.Bool(true), semantics.Bool(false), semantics.Int(1)
	for _, k := range []struct {
		name string
		args []semantics.Value
		want []int // the last is the result, or past the end
	}{
		{"if", []semantics.Value{yes, one, one}, []int{0, 1}},
		{"if", []semantics.Value{no, one, no}, []int{0, 2}},
		{"if", []semantics.Value{no, one, yes, no, one}, []int{0, 2, 3}},
		{"if", []semantics.Value{{}, one, no, one}, []int{0, 2, 4}},
		{"if", []semantics.Value{badArgument, one, one}, []int{0}},
		{"coalesce", []semantics.Value{semantics.Null(), {}, no, one}, []int{0, 1, 2}},
		{"coalesce", []semantics.Value{badArgument, one}, []int{0}},
		{"coalesce", []semantics.Value{{}, {}}, []int{0, 1, 2}},
	} {
		got := []int{0}
		for at := 0; at < len(k.args); {
			next := Named(k.name).Next(at, len(k.args), k.args[at])
			if next == at {
				break
			}
			at, got = next, append(got, next)
		}
		assert.Equal(t, k.want, got, k.name)
	}
}

func TestAChoiceGivesTheKindThatItsBranchesShare(t *testing.T) {
	for otherwise, want := range map[semantics.Kind]semantics.Kind{
		semantics.KindNumber: semantics.KindNumber, semantics.KindNull: semantics.KindNumber, semantics.KindString: semantics.KindMissing,
	} {
		f, err := Named("if").With([]Argument{{Gives: semantics.KindBool}, {Gives: semantics.KindNumber}, {Gives: otherwise}})
		require.NoError(t, err)
		assert.Equal(t, want, f.Gives, otherwise)
	}
}

func TestALostFunctionTakesAnyArgumentsAndCannotRun(t *testing.T) {
	f := Lost("mine")
	assert.True(t, f.Takes(0) && f.Takes(3))
	_, err := f.With([]Argument{{}})
	assert.ErrorContains(t, err, "mine is Go code")
}

func TestImplicitFunctions(t *testing.T) {
	severity, err := Named("severity").With([]Argument{{}})
	require.NoError(t, err)
	for _, k := range []struct {
		f    *Function
		v    semantics.Value
		want string
	}{
		{WhenTrue, semantics.Bool(true), "true"},
		{WhenTrue, semantics.Bool(false), "none"},
		{WhenTrue, badArgument, "bad: cause"},
		{InSeconds, semantics.Null(), "none"},
		{InSeconds, semantics.Int(0), "0"},
		{InSeconds, semantics.Of(1500 * time.Millisecond), "1.5"},
		{InSeconds, semantics.Int(3).In(semantics.Seconds), "3"},
		{TimeOrSeconds, semantics.String("2026-03-01"), `"2026-03-01"`},
		{TimeOrSeconds, semantics.Int(3), "bad: the number 3 stands beside a duration, and is not known to be in seconds"},
		{AsOperandOf(severity), semantics.String("WARN"), "13"},
		{AsOperandOf(severity), semantics.Int(9), "9"},
		{ReadBy(semantics.Clock{Unit: time.Millisecond}), semantics.Int(1500), `"1970-01-01T00:00:01.5Z"`},
	} {
		assert.Contains(t, show(k.f.Apply(k.v, new(arena.Arena))), k.want, k.f.Name)
	}
}

func TestWhatADomainMayHave(t *testing.T) {
	assert.True(t, times.MayHave(semantics.KindString) && times.MayHave(semantics.KindObject))
	assert.False(t, Numbers.MayHave(semantics.KindString) || Numbers.MayHave(semantics.KindObject))
}

func TestDescribingCalls(t *testing.T) {
	assert.ErrorContains(t, Unknown("lowr"), "did you mean lower?")
	assert.True(t, IsMisspelled("lowr"))
	assert.False(t, IsMisspelled("nothing like it"))
	assert.Equal(t, "if(c, a[, c2, b ...][, else])", Named("if").Signature())
	assert.Contains(t, Named("coalesce").Signature(), "...")
	blocks, list := Named("cidr").Param(1), semantics.Raw(`["::/0"]`)
	assert.True(t, blocks.Fits(list))
	assert.False(t, Param{Constant: String}.Fits(list))
}
