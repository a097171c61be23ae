package predicate

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func randomPattern(d dice, depth int) string {
	if depth == 0 || d.IntN(5) == 0 {
		return d.pick("a", "b", "ab", "k", "S", "é", "😀", " ", `\n`, `\x{FFFD}`, `\x{D800}`, `\x{10FFFF}`, "", ".", `\d`, `\w`, `\W`, `\s`,
			"[a-k]", "[^a]", "[é-ſ]", `\p{Greek}`, `[^\x00-\x{10FFFF}]`, "^", "$", `\A`, `\z`, `\b`, `\B`)
	}
	inner := randomPattern(d, depth-1)
	switch d.IntN(5) {
	case 0:
		return inner + "|" + randomPattern(d, depth-1)
	case 1:
		return d.pick("(", "(?i:", "(?m:", "(?s:") + inner + ")"
	case 2:
		return "(?:" + inner + ")" + d.pick("*", "+", "?", "*?", "{2}", "{1,3}", "{0}")
	}
	return inner + randomPattern(d, depth-1)
}

func programOf(t *testing.T, pattern string) *syntax.Prog {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	require.NoError(t, err)
	program, err := syntax.Compile(parsed.Simplify())
	require.NoError(t, err)
	return program
}

func TestMatchesAgreesWithRegexpBeforeAndAfterItHasAnAutomaton(t *testing.T) {
	d, decided := newDice(), 0
	for range 1500 {
		pattern := d.pick("", "", "(?i)", "^") + randomPattern(d, 4) + d.pick("", "", "$")
		re := regexp.MustCompile("()" + pattern) // not one-pass, which misreads a surrogate
		test, err := NewTest(Matches, operands(pattern), false)
		require.NoError(t, err)
		m := newMatcher(re, programOf(t, pattern), test.Literal)
		m.count(bytesBeforeBuilding)
		for range 30 {
			text := d.join(6, "a", "b", "A", "k", "\u212A", "s", "ſ", "é", "É", "σ", "😀", "1", "_", " ", "\n", "\x00", "\uFFFD", "\U0010FFFF", "\xff", "\xe2\x82", "\xed\xa0\x80")
			if want := re.MatchString(text); m.matches(text) != want || test.Predicate(semantics.String(text), nil) != truth(want) {
				t.Fatalf("%q in %q should be %v", pattern, text, want)
			}
			if _, known := m.automaton.Load().Match(text); known {
				decided++
			}
		}
	}
	assert.Greater(t, decided, 40_000)
}

func TestGoroutinesShareAPatternThatOutgrowsItsAutomaton(t *testing.T) {
	re := regexp.MustCompile(`a[ab]{9}$`)
	test, err := NewTest(Matches, operands(re.String()), false)
	require.NoError(t, err)
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			d := dice{rand.New(rand.NewPCG(seed, 0))}
			for read := 0; read < bytesBeforeBuilding; {
				text := d.join(40, "a", "b")
				read += len(text)
				assert.Equal(t, truth(re.MatchString(text)), test.Predicate(semantics.String(text), nil), text)
			}
		})
	}
	group.Wait()
}
