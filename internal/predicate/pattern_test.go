package predicate

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func TestPatternsReportTheirSize(t *testing.T) {
	for _, c := range []struct {
		reason, pattern string
		want            int
	}{
		{"repeats are spelled out", strings.Repeat("a{1000}", 19), 19_002},
		{"a group has two ends", "(a)", 5},
		{"long text counts, whatever it compiles to", "[" + strings.Repeat("ab", 199) + "]", 100},
		{"a Unicode class copies a table", `[\pL\PN]`, 3 + 2*40},
		{"a range is cheap with its case", `[а-я]`, 3},
		{"without, it is folded a rune at a time", `(?i)[а-я]`, 3 + 1 + 'я'/64},
		{"however its end is spelled", `(?mi:[а-\x{44F}])`, 3 + 1 + 'я'/64},
	} {
		test, err := NewTest(Matches, operands(c.pattern), false)
		require.NoError(t, err, c.reason)
		assert.Equal(t, c.want, test.Instructions, c.reason)
	}
	for _, pattern := range []string{strings.Repeat("[:", 50_000), strings.Repeat(`\pL`, 501), strings.Repeat("(){1000}", 7)} {
		_, err := NewTest(Matches, operands(pattern), false)
		assert.ErrorIs(t, err, ErrPatternSize, "%.20s", pattern)
	}
}

func TestAPatternWithLargeClassesMeansTheSame(t *testing.T) {
	test, err := NewTest(Matches, operands(`^\p{Lu}{30}$|^x`), true)
	require.NoError(t, err)
	for text, want := range map[string]Truth{strings.Repeat("é", 30): True, strings.Repeat("é", 31): False, "X1": True, "1x": False} {
		assert.Equal(t, want, test.Predicate(semantics.String(text), nil), text)
	}
}

func TestUntil(t *testing.T) {
	var stop atomic.Bool
	until := func(op Op, operand string) Predicate {
		test, err := NewTest(op, operands(operand), false)
		require.NoError(t, err)
		return test.Until(&stop).Predicate
	}
	anchored, long := until(Matches, `^x{200}é|\bend$`), strings.Repeat("y", 50_000)
	for text, want := range map[string]Truth{"end": True, "bend": False, long + " end": True, long + "end": False, long + "\xff": False} {
		assert.Equal(t, want, anchored(semantics.String(text), nil), "%.20s", text)
	}

	endless := until(Matches, strings.Repeat("[xy]{1000}", 19)+"z")
	time.AfterFunc(50*time.Millisecond, func() { stop.Store(true) })
	assert.Equal(t, Bad, endless(semantics.String(strings.Repeat(long, 100)), nil), "it would take many minutes")
	assert.Equal(t, Bad, anchored(semantics.String("end"), nil))
	assert.Equal(t, True, until(Contains, "n")(semantics.String("end"), nil), "other tests are quick")
}

func TestTheLiteralOfAPatternIsInEveryMatch(t *testing.T) {
	for pattern, want := range map[string]Literal{
		`^a.(bcd)+(efgh)?(ijkl){0,2}`: {Text: "bcd"},
		`(?i)ab\d`:                    {"AB", true},
		`a\x{FFFD}`:                   {"a", false},
		`abc|de`:                      {},
	} {
		test, err := NewTest(Matches, operands(pattern), false)
		require.NoError(t, err)
		assert.Equal(t, want, test.Literal, pattern)
	}
}

func TestASurrogateMatchesNothing(t *testing.T) {
	test, err := NewTest(Matches, operands(`^\x{D800}$`), false)
	require.NoError(t, err)
	assert.Equal(t, False, test.Predicate(semantics.String("\uFFFD"), nil))
}
