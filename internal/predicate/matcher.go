package predicate

import (
	"regexp"
	"regexp/syntax"
	"sync/atomic"

	"github.com/winnow/winnow/internal/automaton"
)

// A matcher tries a substring search and an automaton before package regexp, which
// is slower. It is safe for concurrent use.
type matcher struct {
	literal  string // text that every match contains
	complete *regexp.Regexp
	program  *syntax.Prog

	automaton atomic.Pointer[automaton.Automaton]
	read      atomic.Int64 // how many bytes complete has been given, until there is an automaton
}

// bytesBeforeBuilding is how much text a pattern must meet before building its automaton is likely to pay.
const bytesBeforeBuilding = 32 << 10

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
	if a := m.automaton.Load(); a == nil {
		m.count(int64(len(s)))
	} else if isMatch, known := a.Match(s); known {
		return isMatch
	}
	return m.complete.MatchString(s)
}

// count records that size more bytes were matched without an automaton. The one goroutine
// that takes the total past bytesBeforeBuilding builds it, while the others go on without it.
func (m *matcher) count(size int64) {
	if read := m.read.Add(size); read-size < bytesBeforeBuilding && bytesBeforeBuilding <= read {
		m.automaton.Store(automaton.New(m.program))
	}
}
