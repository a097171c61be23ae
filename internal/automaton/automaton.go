// Package automaton builds a deterministic automaton for a regular expression. It finds whether
// a text matches with one look-up for each character, where package regexp follows every alternative.
// A [Backtracker] finds where it matches.
package automaton

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// An Automaton is a table of states. It is safe for concurrent use. Its size is
// bounded, so it may lack the states that some texts lead to.
type Automaton struct {
	// A class is a run of characters that the pattern cannot tell apart.
	starts []rune                // the first character of each class, in order
	ascii  [utf8.RuneSelf]uint16 // the class of each ASCII character
	next   []state               // for each state, a cell for each class and one for the end of the text
}

// A state is the index of its first cell in next, or else one of the three outcomes below initial.
type state uint16

const (
	unknown state = iota
	matched
	failed
	initial
)

// Match reports whether the pattern matches somewhere in s. If s leads to
// a state that there was no room for, known is false and there is no answer.
func (a *Automaton) Match(s string) (isMatch, known bool) {
	end := a.run(s)
	return end == matched, end != unknown
}

func (a *Automaton) run(s string) state {
	at := initial
	next := a.next
	for i := 0; i < len(s); {
		if c := s[i]; c < utf8.RuneSelf {
			at = next[int(at)+int(a.ascii[c])]
			i++
		} else {
			r, size := utf8.DecodeRuneInString(s[i:])
			at = next[int(at)+a.class(r)]
			i += size
		}
		if at < initial {
			return at
		}
	}
	return next[int(at)+len(a.starts)]
}

func (a *Automaton) class(r rune) int {
	after, _ := slices.BinarySearch(a.starts, r+1)
	return after - 1
}

// Bounds on the memory of an automaton, and on the time to build it.
const (
	mostCells           = 1 << 15
	cellsPerInstruction = 64
	mostVisits          = 1 << 19
)

// New builds the automaton for a compiled pattern.
func New(program *syntax.Prog) *Automaton {
	a := &Automaton{starts: classStarts(program)}
	for c := range a.ascii {
		a.ascii[c] = uint16(a.class(rune(c)))
	}
	width := len(a.starts) + 1
	b := builder{
		program: program, anchored: program.StartCond()&syntax.EmptyBeginText != 0,
		width: width, mostCells: min(mostCells, cellsPerInstruction*len(program.Inst)+8*width),
		places: []place{{before: -1}}, known: map[string]state{}, seen: make([]int, len(program.Inst)),
	}
	a.next = make([]state, initial)
	for i := 0; i < len(b.places); i++ { //nolint:intrange // each step may add a place
		for _, r := range a.starts {
			a.next = append(a.next, b.step(b.places[i], r))
		}
		a.next = append(a.next, b.step(b.places[i], -1))
	}
	return a
}

// classStarts divides the characters into classes that every instruction and assertion treats alike.
func classStarts(program *syntax.Prog) []rune {
	starts := []rune{0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	taken := map[*rune]bool{} // the copies that a repeat makes share their class, which may be large
	for _, inst := range program.Inst {
		if len(inst.Rune) > 2 {
			if taken[&inst.Rune[0]] {
				continue
			}
			taken[&inst.Rune[0]] = true
		}
		if len(inst.Rune) != 1 {
			for i, r := range inst.Rune {
				starts = append(starts, r+rune(i%2)) // pairs of first and last
			}
			continue
		}
		first := inst.Rune[0]
		starts = append(starts, first, first+1)
		for r := unicode.SimpleFold(first); r != first && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; r = unicode.SimpleFold(r) {
			starts = append(starts, r, r+1)
		}
	}
	slices.Sort(starts)
	return slices.Clone(slices.Compact(starts))
}

// A place is the progress through the pattern that a state stands for.
type place struct {
	waiting []uint32 // the instructions that the text so far leads to
	before  rune     // the last character, as likeForAssertions gives it, or -1 at the start
}

type builder struct {
	program          *syntax.Prog
	anchored         bool
	width, mostCells int // in cells, of a state and of all
	places           []place
	known            map[string]state

	seen          []int // for each instruction, the last step that visited it
	steps, visits int
	stack, after  []uint32
}

// step returns the state that a character leads to. The end of the text is -1.
func (b *builder) step(from place, r rune) state {
	if b.visits > mostVisits {
		return unknown
	}
	b.steps++
	holding := syntax.EmptyOpContext(from.before, r)
	b.stack = append(append(b.stack[:0], from.waiting...), uint32(b.program.Start))
	b.after = b.after[:0]
	for len(b.stack) > 0 {
		pc := b.stack[len(b.stack)-1]
		b.stack = b.stack[:len(b.stack)-1]
		if b.seen[pc] == b.steps {
			continue
		}
		b.seen[pc] = b.steps
		b.visits++
		switch inst := &b.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			b.stack = append(b.stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			b.stack = append(b.stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holding == 0 {
				b.stack = append(b.stack, inst.Out)
			}
		default:
			if inst.MatchRune(r) {
				b.after = append(b.after, inst.Out)
			}
		}
	}
	if r < 0 || b.anchored && len(b.after) == 0 {
		return failed
	}
	slices.Sort(b.after)
	return b.stateOf(place{slices.Compact(b.after), likeForAssertions(r)})
}

// likeForAssertions returns one character for all those that ^, $ and \b treat alike, so that there are fewer states.
func likeForAssertions(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

// stateOf makes the state of a place if it is new, and there is room.
func (b *builder) stateOf(p place) state {
	key := append(make([]byte, 0, 64), byte(p.before))
	for _, pc := range p.waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	s := b.known[string(key)]
	used := len(b.places) * b.width
	if s == unknown && used+b.width <= b.mostCells {
		s = initial + state(used)
		b.known[string(key)] = s
		b.places = append(b.places, place{slices.Clone(p.waiting), p.before})
	}
	return s
}
