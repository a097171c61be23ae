package automaton

import (
	"regexp"
	"regexp/syntax"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func programOf(t *testing.T, pattern string) *syntax.Prog {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	require.NoError(t, err)
	program, err := syntax.Compile(parsed.Simplify())
	require.NoError(t, err)
	return program
}

func TestAnAutomatonAgreesWithRegexp(t *testing.T) {
	for _, pattern := range []string{`^ab*$`, `(?i)k|é`, `\ba\B`, `(?m)^b$`, `([a-cé-ſ]){2}`, `a.+\z`, `(?i)ab`} {
		re := regexp.MustCompile(pattern)
		a := New(programOf(t, pattern))
		for _, text := range []string{"", "a", "abb", "ba", "a\nb\n", "x ab", "\u212a", "É", "éſ", "a\xff"} {
			isMatch, known := a.Match(text)
			assert.True(t, known)
			assert.Equal(t, re.MatchString(text), isMatch, "%q in %q", pattern, text)
		}
	}
}

func TestAnAutomatonIsBounded(t *testing.T) {
	for reason, pattern := range map[string]string{
		"exponentially many states": `a[ab]{20}c`,
		"states that are large":     `(?:[ab]?){1000}a[ab]{900}c`,
		"many copies of a class":    strings.Repeat(`\pL{1000}`, 19),
	} {
		program := programOf(t, pattern)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		a := New(program)
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(8<<20), reason)
		assert.LessOrEqual(t, len(a.next), int(initial)+mostCells, reason)
		assert.Equal(t, unknown, a.run(strings.Repeat("aab", 100)), reason)
	}
}
