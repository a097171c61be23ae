package function

import (
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

func TestExtract(t *testing.T) {
	for pattern, want := range map[string]string{
		`\d+`: `"12"`, `user=(\w+) (took)`: `"ada"`, `nothing`: "none", `(x)?took`: "none", `(x*)took`: `""`,
		`(?P<who>\w+) (took) (?<ms>\d+)(?P<rest>!)?`: `{"who":"ada","ms":"12"}`,
		`(?P<n>x)|took (?P<n>\d+)`:                   `{"n":"12"}`,
		`(?P<n>x)?`:                                  `{}`,
		`(?P<n>x)`:                                   "none",
		strings.Repeat("(.?)", 40):                   `"u"`,
		`(`:                                          `refused: bad pattern: "missing closing ): ` + "`(`\"",
	} {
		assert.Equal(t, want, call(t, "extract", `"user=ada took 12ms"`, pattern), pattern)
	}
	assert.Equal(t, "bad: extract takes a string, not the number 1", call(t, "extract", `1`, "1"))
}

func TestABoundPatternReportsItsKindAndSize(t *testing.T) {
	for _, c := range []struct {
		name, pattern string
		gives         semantics.Kind
	}{{"extract", "(a)", semantics.KindString}, {"extract", "(?P<x>a)", semantics.KindObject}, {"replace", "(a)", semantics.KindString}} {
		f, err := Named(c.name).With([]Argument{{}, {Constant: semantics.String(c.pattern)}, {Constant: semantics.String("")}})
		require.NoError(t, err)
		assert.Equal(t, c.gives, f.Gives)
		assert.Equal(t, 5, f.Instructions)
	}
	assert.Equal(t, "refused: "+predicate.ErrPatternSize.Error(), call(t, "replace", `""`, strings.Repeat("a{1000}", 21), ""))
}

func TestTheReplacement(t *testing.T) {
	for with, want := range map[string]string{
		"": `"/a//"`, ":id": `"/a/:id/:id"`, "$1x": `"/a/1x/2x"`, "${1}0$$": `"/a/10$/20$"`, "<${rest}>": `"/a/<7>/<>"`, "$0$$1": `"/a/17$1/2$1"`,
		`\1`:     `"/a/\\1/\\1"`,
		"$3":     `refused: the replacement has "$3", but the pattern has no such group`,
		"$10":    `refused: the replacement has "$10", but the pattern has no such group`,
		"${who}": `refused: the replacement has "${who}", but the pattern has no such group`,
	} {
		assert.Equal(t, want, call(t, "replace", `"/a/17/2"`, `(\d)(?P<rest>\d)?`, with), with)
	}
	for _, with := range []string{"$", "$rest", "${1", "${}"} {
		assert.Contains(t, call(t, "replace", `""`, `(?P<rest>a)`, with), "refused: the replacement has a stray $", with)
	}
	assert.Equal(t, "bad: replace takes a string, not the number 1", call(t, "replace", `1`, "1", ""))
}

func TestReplaceAgreesWithRegexp(t *testing.T) {
	const with = "<${1}|$0>"
	for _, pattern := range []string{`()`, `(a*)`, `^(a)`, `(\b)`, `(a)|é`, `(a*)*b`, `(?m)(.)$`, `(z)`} {
		f, err := Named("replace").With([]Argument{{}, {Constant: semantics.String(pattern)}, {Constant: semantics.String(with)}})
		require.NoError(t, err)
		for _, text := range []string{"", "aa", "baaéa b\xff\nab"} {
			want := regexp.MustCompile(pattern).ReplaceAllString(text, with)
			assert.Equal(t, want, f.Apply(semantics.String(text), new(arena.Arena)).Str(), "%q in %q", pattern, text)
		}
	}
}

func TestAQuadraticReplaceCanBeStopped(t *testing.T) {
	apply := boundTo(t, "replace", `["`+strings.Repeat("a", 500_000)+`","a*b|a",""]`)
	a := &arena.Arena{Limit: semantics.Limit{Stop: new(atomic.Bool)}}
	go a.Stop.Store(true)
	assert.Same(t, semantics.ErrStopped, apply(a).Fault(), "it would take an hour")
}

func BenchmarkPatternFunctions(b *testing.B) {
	for name, args := range map[string]string{
		"extract": `["request finished for user=ada in region eu-west-1, took 125ms","user=(\\w+)"]`,
		"replace": `["/users/17/orders/2041","\\d+",":id"]`,
		"pattern": `["GET /v2/users/17 from 10.0.0.1:443 finished with status 200 in 12.5ms"]`,
	} {
		apply, a := boundTo(b, name, args), new(arena.Arena)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				apply(a)
				a.Release(arena.Level{})
			}
		})
	}
}
