package predicate

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync/atomic"
	"unicode/utf8"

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

// A Search goes through the matches of a Pattern in one text, as regexp's FindAll does.
type Search struct {
	pattern   *Pattern
	text      string
	stop      *atomic.Bool
	from, end int // where the next match may start, and where the last one ended
	budget    int // of the backtracker. It is for the whole text, so that the work wasted is linear
}

// Search starts a search. Once stop is set, a long one is cut short, and what it finds means nothing. stop may be nil.
func (p *Pattern) Search(text string, stop *atomic.Bool) Search {
	const leastSteps, stepsPerByte = 1024, 32
	s := Search{pattern: p, text: text, stop: stop, end: -1}
	s.budget = leastSteps + stepsPerByte*min(len(text), longMatch/stepsPerByte)
	if p.literal != "" && !contains(text, p.literal) {
		s.from = len(text) + 1
	}
	return s
}

// Next finds the next match. groups must have room for just a start and an end for each of the pattern's Names.
// Both are -1 for a group that took no part.
func (s *Search) Next(groups []int) bool {
	for s.from <= len(s.text) && s.find(groups) {
		isNew := groups[1] > s.end // an empty match at the end of the last one is not
		s.from, s.end = groups[1], groups[1]
		if groups[0] == groups[1] {
			_, size := utf8.DecodeRuneInString(s.text[s.from:])
			s.from += max(size, 1)
		}
		if isNew {
			return true
		}
	}
	return false
}

func (s *Search) find(groups []int) bool {
	if found, known := s.pattern.backtracker.Find(s.text, s.from, groups, &s.budget); known {
		return found
	}
	if s.from == 0 {
		bounds := s.submatch(s.pattern.first, s.text)
		if bounds != nil {
			copy(groups, bounds[len(bounds)-len(groups):])
			copy(groups, bounds[:2])
		}
		return bounds != nil
	}
	offset := s.from - 1
	bounds := s.submatch(s.pattern.later, s.text[offset:])
	if bounds == nil {
		return false
	}
	for i, bound := range bounds[2:] {
		if bound >= 0 {
			bound += offset
		}
		groups[i] = bound
	}
	return true
}

func (s *Search) submatch(re *regexp.Regexp, text string) []int {
	if s.stop == nil || len(text) <= longMatch/s.pattern.Instructions/len(s.pattern.Names) {
		return re.FindStringSubmatchIndex(text)
	}
	return re.FindReaderSubmatchIndex(stoppable{strings.NewReader(text), s.stop})
}
