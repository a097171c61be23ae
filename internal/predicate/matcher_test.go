package predicate

import (
	"math"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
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

// allMatches returns the bounds of each match, and whether the backtracker found them by itself. budget cuts down its own.
func allMatches(p *Pattern, text string, budget int) (all [][]int, unaided bool) {
	search := p.Search(text, new(atomic.Bool))
	search.budget = min(search.budget, budget)
	for groups := make([]int, 2*len(p.Names)); search.Next(groups); {
		all = append(all, slices.Clone(groups))
	}
	return all, search.budget >= 0
}

// searchAgrees holds a search to package regexp: as it is, with no backtracker, and with one that gives up on the way.
func searchAgrees(t *testing.T, p *Pattern, text string) (unaided bool) {
	want := p.first.FindAllStringSubmatchIndex(text, -1)
	for i, bounds := range want {
		want[i] = slices.Delete(bounds, 2, 2+len(bounds)-2*len(p.Names))
	}
	for _, budget := range []int{-1, 12, math.MaxInt} {
		var got [][]int
		got, unaided = allMatches(p, text, budget)
		if !slices.EqualFunc(want, got, slices.Equal) {
			t.Fatalf("%q in %q with a budget of %d gives %v, not %v", p.first, text, budget, got, want)
		}
	}
	return unaided
}

func TestASearchAgreesWithRegexp(t *testing.T) {
	d, unaided := newDice(), 0
	for range 4000 {
		p, err := NewPattern(d.pick("", "", "(?i)", "(?U)", "^") + randomPattern(d, 4) + d.pick("", "", "$", "(a*)", `(.+)\b`, `\Qa`))
		require.NoError(t, err)
		for range 15 {
			text := d.join(9, "a", "b", "ab", "A", "k", "\u212A", "ſ", "é", "σ", "😀", "1", " ", "\n", "\uFFFD", "\xff", "\x82", "\xe2\x82", "\xed\xa0\x80")
			if searchAgrees(t, p, text) {
				unaided++
			}
		}
	}
	assert.Greater(t, unaided, 50_000)
}

func FuzzSearch(f *testing.F) {
	for _, c := range usualSearches {
		f.Add(c.pattern, c.text)
	}
	f.Add(`(a*)*?\b|(?i:[^é]+)(\x{FFFD})`, "aa É\xff\xe2\x82")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if p, err := NewPattern(pattern); err == nil && p.Instructions < 1000 && len(text) < 1000 {
			searchAgrees(t, p, text)
		}
	})
}

func TestALongSearchCanBeStopped(t *testing.T) {
	p, err := NewPattern(`(\b[xy]{600}z)`)
	require.NoError(t, err)
	part := strings.Repeat(" ", 10_000) + strings.Repeat("x", 600) + "z"
	searchAgrees(t, p, part+part)

	var stop atomic.Bool
	stop.Store(true)
	search := p.Search(part, &stop)
	assert.False(t, search.Next(make([]int, 4)), "it reads no further")
}

func TestWhatAPatternRefuses(t *testing.T) {
	for pattern, want := range map[string]string{
		"(":                           "bad pattern",
		strings.Repeat("a{1000}", 21): ErrPatternSize.Error(),
		strings.Repeat("(a)", 101):    "more than 100 groups",
		strings.Repeat("(?:", 999) + "a" + strings.Repeat(")+?)*", 499) + ")+?": "bad pattern",
	} {
		_, err := NewPattern(pattern)
		assert.ErrorContains(t, err, want, "%.20s", pattern)
	}
}

var usualSearches = []struct{ pattern, text string }{
	{`user=(\w+)`, "request finished for user=ada in region eu-west-1, took 125ms"},
	{`took (\d+)ms`, "request finished for user=ada in region eu-west-1, took 125ms"},
	{`(\d+)ms`, "request finished for user=ada in region eu-west-1, took 125ms"},
	{`^/(\w+)/`, "/users/17/orders/2041"},
	{`\d+`, "/users/17/orders/2041"},
	{`"(GET|POST) ([^ ]+)`, `10.0.0.1 - - [01/Mar/2026:12:00:00 +0000] "POST /users/17/orders HTTP/1.1" 200 512`},
	{`(\w+)@(\w+)`, "could not deliver the message to ada@example.com"},
}

func TestTheUsualSearchesAllocateNothing(t *testing.T) {
	for _, c := range usualSearches {
		p, err := NewPattern(c.pattern)
		require.NoError(t, err)
		groups := make([]int, 2*len(p.Names))
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			search := p.Search(c.text, nil)
			assert.True(t, search.Next(groups))
		}), c.pattern)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, c := range usualSearches {
		p, err := NewPattern(c.pattern)
		require.NoError(b, err)
		b.Run(c.pattern+"/search", func(b *testing.B) {
			groups := make([]int, 2*len(p.Names))
			for b.Loop() {
				search := p.Search(c.text, nil)
				search.Next(groups)
			}
		})
		b.Run(c.pattern+"/regexp", func(b *testing.B) {
			for b.Loop() {
				p.first.FindStringSubmatchIndex(c.text)
			}
		})
	}
}
