package automaton

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// A Backtracker finds where a pattern and its groups match, without allocating. Unlike package regexp it does not
// record where it has been, so it is quick on the usual patterns and must give up on others. It is safe for concurrent use.
type Backtracker struct {
	steps    []step // one for each instruction, or none if there are too many
	start    uint32
	prefix   string // of every match
	anchored bool
	leading  byteSet // of x, if the pattern begins with x+. Where it fails, it fails in the rest of that run
}

type step struct {
	syntax.Inst
	first   byteSet // what the text from here on may begin with
	literal string  // if it is not empty, it stands for all the instructions up to Out
	isRun   bool    // it is the choice that repeats one character greedily

	isPrepared bool
}

// A byteSet has every byte that is not ASCII, and those ASCII ones whose bits are set.
type byteSet [2]uint64

func (b *byteSet) has(c byte) bool { return c >= utf8.RuneSelf || b[c/64]>>(c%64)&1 != 0 }

// allows reports whether s may go on from an offset.
func (b *byteSet) allows(s string, at int) bool { return at >= len(s) || b.has(s[at]) }

// Bounds on the time to build a Backtracker, and on its stack.
const (
	mostSteps = 500
	mostDepth = 1000
)

// NewBacktracker prepares a compiled pattern.
func NewBacktracker(program *syntax.Prog) *Backtracker {
	if len(program.Inst) > mostSteps {
		return &Backtracker{}
	}
	b := &Backtracker{
		steps:    make([]step, len(program.Inst)),
		start:    uint32(program.Start),
		anchored: program.StartCond()&syntax.EmptyBeginText != 0,
	}
	b.prefix, _ = program.Prefix()
	for pc := range b.steps {
		b.prepare(program, uint32(pc))
	}
	pc := b.start
	for b.steps[pc].Op == syntax.InstCapture {
		pc = b.steps[pc].Out
	}
	if next := &b.steps[b.steps[pc].Out]; next.isRun && next.Out == pc {
		b.leading = b.steps[pc].first
	}
	return b
}

// prepare fills in a step, if that has not been done, and returns it.
func (b *Backtracker) prepare(program *syntax.Prog, pc uint32) *step {
	s := &b.steps[pc]
	if s.isPrepared {
		return s
	}
	s.isPrepared = true
	s.Inst = program.Inst[pc]
	s.first = byteSet{^uint64(0), ^uint64(0)} // which is what a loop back to here sees
	switch s.Op {
	case syntax.InstMatch:
	case syntax.InstAlt:
		out, other := b.prepare(program, s.Out).first, b.prepare(program, s.Arg).first
		s.first = byteSet{out[0] | other[0], out[1] | other[1]}
		s.isRun = len(program.Inst[s.Out].Rune) > 0 && program.Inst[s.Out].Out == pc
	case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
		s.first = b.prepare(program, s.Out).first
	default:
		s.first = byteSet{}
		for c := range rune(utf8.RuneSelf) {
			if s.MatchRune(c) {
				s.first[c/64] |= 1 << (c % 64)
			}
		}
		for next := s.Inst; next.Op == syntax.InstRune1 && next.Rune[0] < utf8.RuneSelf; next = program.Inst[next.Out] {
			s.literal += string(next.Rune[0])
			s.Out = next.Out
		}
	}
	return s
}

// Find looks for the first match in s that starts at from or later, and puts its bounds in groups as package regexp would.
// It takes its work off the budget. If that runs out, known is false and there is no answer.
func (b *Backtracker) Find(s string, from int, groups []int, budget *int) (found, known bool) {
	if b.steps == nil || *budget < 0 {
		return false, false
	}
	for i := range groups {
		groups[i] = -1
	}
	t := attempt{steps: b.steps, text: s, groups: groups, budget: *budget}
	for at := b.nextStart(s, from); at >= 0; {
		groups[0] = at
		found = t.match(b.start, at, mostDepth)
		if found || t.budget < 0 || at == len(s) {
			break
		}
		at = b.nextStart(s, b.pastFailure(s, at))
	}
	*budget = t.budget
	return found, t.budget >= 0
}

// pastFailure returns the first offset that a failure to match at another does not rule out.
func (b *Backtracker) pastFailure(s string, at int) int {
	end := at
	for end < len(s) && s[end] < utf8.RuneSelf && b.leading.has(s[end]) {
		end++
	}
	_, size := utf8.DecodeRuneInString(s[at:])
	return max(end, at+size)
}

// nextStart returns the first offset from at on where a match may start, or -1.
func (b *Backtracker) nextStart(s string, at int) int {
	switch {
	case b.anchored && at > 0:
		return -1
	case b.anchored:
		return 0
	case b.prefix != "":
		skipped := strings.Index(s[at:], b.prefix)
		if skipped < 0 {
			return -1
		}
		return at + skipped
	}
	for first := &b.steps[b.start].first; !first.allows(s, at); {
		at++
	}
	return at
}

type attempt struct {
	steps  []step
	text   string
	groups []int
	budget int
}

// match reports whether the pattern from pc on matches at an offset. The answer means nothing once the budget is negative.
func (t *attempt) match(pc uint32, at, depthLeft int) bool {
	if depthLeft == 0 {
		t.budget = -1
	}
	text := t.text
	for t.budget--; t.budget >= 0; t.budget-- {
		s := &t.steps[pc]
		pc = s.Out
		switch s.Op {
		case syntax.InstMatch:
			t.groups[1] = at
			return true
		case syntax.InstNop:
		case syntax.InstAlt:
			if s.isRun {
				return t.matchRun(s, at, depthLeft-1)
			}
			if t.steps[pc].first.allows(text, at) && t.match(pc, at, depthLeft-1) {
				return true
			}
			pc = s.Arg
		case syntax.InstCapture:
			before := t.groups[s.Arg]
			t.groups[s.Arg] = at
			if t.match(pc, at, depthLeft-1) {
				return true
			}
			t.groups[s.Arg] = before
			return false
		case syntax.InstEmptyWidth:
			if !s.MatchEmptyWidth(byteAt(text, at-1), byteAt(text, at)) {
				return false
			}
		default:
			size := s.width(text[at:])
			if size == 0 {
				return false
			}
			at += size
		}
	}
	return false
}

// matchRun takes as many characters as it can, and gives them back one by one until the rest matches.
func (t *attempt) matchRun(run *step, start, depthLeft int) bool {
	text, repeated, end := t.text, &t.steps[run.Out], start
	for last := start + min(len(text)-start, t.budget+1); end < last && repeated.first.has(text[end]); {
		size := 1
		if text[end] >= utf8.RuneSelf {
			size = repeated.width(text[end:])
		}
		if size == 0 {
			break
		}
		end += size
	}
	t.budget -= end - start
	for rest := &t.steps[run.Arg].first; t.budget >= 0; {
		if rest.allows(text, end) && t.match(run.Arg, end, depthLeft) {
			return true
		}
		if end == start {
			break
		}
		_, size := utf8.DecodeLastRuneInString(text[start:end])
		end -= size
	}
	return false
}

// width returns how many bytes the step takes from the start of text, or 0 if it does not match there.
func (s *step) width(text string) int {
	switch {
	case text == "" || !s.first.has(text[0]):
		return 0
	case len(s.literal) > 1 && strings.HasPrefix(text, s.literal):
		return len(s.literal)
	case len(s.literal) > 1:
		return 0
	case text[0] < utf8.RuneSelf:
		return 1
	}
	if r, size := utf8.DecodeRuneInString(text); s.MatchRune(r) {
		return size
	}
	return 0
}

// byteAt returns -1 outside the text. A byte will do for a character, since ^, $ and \b treat all beyond ASCII alike.
func byteAt(text string, i int) rune {
	if i < 0 || i >= len(text) {
		return -1
	}
	return rune(text[i])
}
