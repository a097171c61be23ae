package predicate

import (
	"regexp"
	"regexp/syntax"
	"sync/atomic"

	"github.com/winnow/winnow/internal/automaton"
)

// A matcher tries the quick ways to an answer before package regexp. It is safe for concurrent use.
type matcher struct {
	literal  string // that every match holds
	complete *regexp.Regexp
	program  *syntax.Prog

	quick atomic.Pointer[automaton.Automaton]
	read  atomic.Int64 // how many bytes complete has been given, until there is an automaton
}

// bytesToEarn is how much text a pattern must meet before building its automaton is likely to pay.
const bytesToEarn = 32 << 10

func newMatcher(complete *regexp.Regexp, program *syntax.Prog, literal Literal) *matcher {
	m := &matcher{complete: complete, program: program}
	if !literal.IgnoreCase {
		m.literal = literal.Text
	}
	return m
}

func (m *matcher) matches(s string) bool {
	if !contains(s, m.literal) {
		return false
	}
	if a := m.quick.Load(); a == nil {
		m.earn(int64(len(s)))
	} else if isMatch, known := a.Match(s); known {
		return isMatch
	}
	return m.complete.MatchString(s)
}

// earn has the one goroutine that passes bytesToEarn build the automaton, while the others go on without it.
func (m *matcher) earn(size int64) {
	if read := m.read.Add(size); read-size < bytesToEarn && bytesToEarn <= read {
		m.quick.Store(automaton.New(m.program))
	}
}
