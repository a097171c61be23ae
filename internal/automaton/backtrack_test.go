package automaton

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABacktrackerAgreesWithRegexp(t *testing.T) {
	for _, pattern := range []string{
		`user=(\w+)`, `^/(\w+)/`, `(GET|POST) ([^ ]+)`, `(.*)é(.*?)$`, `\b(a)?(b)\B`, `(?i)k+`, `(?m)^b$`, `(?:(a)x|ab)()`, `[^é]*é`, `\d*`, `(\w+)=`, `(\w+)\B `,
	} {
		re, b := regexp.MustCompile(pattern), NewBacktracker(programOf(t, pattern))
		for _, text := range []string{"", "use user= user=ada.", "/a/b", "x/a/", "GEL POST /é x", "aéé\xffb", "abb bb", "\u212aK", "a\nb\n", "12"} {
			groups, budget := make([]int, 2+2*re.NumSubexp()), 1000
			found, known := b.Find(text, 0, groups, &budget)
			assert.True(t, known)
			if !found {
				groups = nil
			}
			assert.Equal(t, re.FindStringSubmatchIndex(text), groups, "%q in %q", pattern, text)
		}
	}
}

func TestABacktrackerGivesUp(t *testing.T) {
	for reason, pattern := range map[string]string{
		"exponential time":  `(a+)+b`,
		"quadratic time":    `.a+b`,
		"a loop of nothing": `(?:\b|b)+[ac]c`,
		"a deep stack":      `(a)*`,
		"a large program":   `a{600}`,
	} {
		budget := 100_000
		_, known := NewBacktracker(programOf(t, pattern)).Find(strings.Repeat("a", 2000)+" c", 0, make([]int, 4), &budget)
		assert.False(t, known, reason)
	}
}
