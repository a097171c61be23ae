package scan

import (
	"cmp"
	"iter"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// A Layout is how the latest rows of a stream lay, and so how to guess where a
// later one begins. A wrong guess costs time and nothing else, since it counts
// only if the Splitter that comes from the text before it Confirms it.
//
// The zero Layout is that of JSON Lines.
type Layout struct {
	Longest int // the length of a recent row

	history
	within     container
	column     int  // of a row that begins its line, counted from 0
	indent     int  // of the row's line
	midLine    bool // a row follows something else on its line
	spansLines bool
	prefixed   bool // any line may have a row
}

type container uint8

const (
	topLevel container = iota
	inArray
)

// noteRow learns from the row of a size at pos.
func (s *Splitter) noteRow(within container, size, breaks int) {
	l := &s.layout
	l.within, l.column, l.indent, l.midLine, l.spansLines = within, s.Column-1, s.indent, s.midLine, breaks > 0
	s.longest = max(s.longest, size)
}

// Layout returns what s has seen. With each call, a long row of the past counts for less.
func (s *Splitter) Layout() Layout {
	l := &s.layout
	if s.longest > 0 {
		l.Longest, s.longest = max(s.longest, l.Longest/2), 0
	}
	l.prefixed = s.options.SkipPrefix && l.within == topLevel && !l.midLine && !l.spansLines
	if l.prefixed {
		l.indent = 0
	}
	if l.prefixed || l.midLine {
		l.column = 0
	}
	l.history = s.history
	return *l
}

// ByLine reports whether rows begin their lines, which makes NextStart far cheaper than a scan.
func (l Layout) ByLine() bool { return !l.midLine }

// NextStart guesses where in a piece of a stream a row begins. It returns
// len(piece) if it finds no likely place.
func (l Layout) NextStart(piece string) int {
	if l.midLine {
		return outermostObject(piece, l.Longest+l.Longest/2)
	}
	for at := 0; ; {
		i := strings.IndexByte(piece[at:], '\n')
		if at += i + 1; i < 0 || at+l.column >= len(piece) {
			return len(piece)
		}
		if start := at + l.column; l.prefixed || piece[start] == '{' && strings.TrimLeft(piece[at:start], " \t\x1E") == "" {
			return start
		}
	}
}

// farthestSkim is the reach past which a guess would cost much of what it saves.
const farthestSkim = 192 << 10

// outermostObject finds the first object that has none further out within reach
// after it. If no row is as long as that, an object inside a row does have one: the next row.
func outermostObject(piece string, reach int) int {
	best := len(piece)
	if reach > farthestSkim {
		return best
	}
	depth, least := 0, 1
	for i := range brackets(piece, firstObject(piece)) {
		if i-best > reach {
			break
		}
		switch piece[i] {
		case '{':
			if depth < least {
				best, least = i, depth
			}
			depth++
		case '[':
			depth++
		default:
			depth--
		}
	}
	return best
}

// brackets iterates over the positions of those that are in no string, from a position that is in none. The text need not be valid.
func brackets(text string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := from; i < len(text); i++ {
			switch text[i] {
			case '"':
				for i++; i < len(text) && text[i] != '"'; i++ {
					if text[i] == '\\' {
						i++
					}
				}
			case '{', '[', '}', ']':
				if !yield(i) {
					return
				}
			}
		}
	}
}

// firstObject finds a brace that is in no string, unless it ends one: a quote there would be escaped.
func firstObject(piece string) int {
	for at := 0; ; {
		i := strings.IndexByte(piece[at:], '{')
		if i < 0 {
			return len(piece)
		}
		start := at + i
		if at = jsontext.SkipSpace(piece, start+1); strings.HasPrefix(piece[at:], `"`) {
			return start
		}
	}
}

// Restart puts s where the layout's NextStart guessed, offset bytes into the
// stream. It counts lines from there, and columns too if it cannot see the line's start.
func (s *Splitter) Restart(l Layout, offset int64) {
	*s = Splitter{
		Scanner: s.Scanner, Envelope: s.Envelope, CanWait: s.CanWait, layout: l, history: l.history,
		base: offset, lineStart: offset - int64(l.column), indent: l.indent, midLine: l.midLine,
	}
	if s.paused = false; s.Envelope != nil {
		s.Envelope.Inner.paused = false
	}
	if l.within == inArray {
		s.mode = beforeElement
	}
}

// Confirms reports whether s has drained its text, and would now treat the
// text that begins with next just as a Splitter restarted with the layout does.
func (s *Splitter) Confirms(l Layout, next byte) bool {
	switch {
	case s.pos < len(s.data) || s.history != l.history || s.indent != l.indent || s.midLine != l.midLine:
		return false
	case l.within == inArray:
		return s.mode == beforeElement
	case s.recovering: // which matters only to a value that is indented, or that the bad text may go on with
		return s.mode == betweenRows && s.offset() == s.lineStart && next > ' ' && next != bom[0] && s.lastByte != '[' && s.lastByte != '{' && s.open != inList
	}
	return s.mode == betweenRows
}

// Follow lets s go on from a Splitter that Confirms its Restart with the
// layout. It returns what s has left out of its lines, and of the columns of its first line.
func (s *Splitter) Follow(before *Splitter, l Layout) (lines, columns int) {
	lines, columns = before.breaks, int(before.offset()-before.lineStart)-l.column
	if s.breaks == 0 {
		s.lineStart -= int64(columns)
	}
	if s.shell.text == nil {
		s.shell = before.shell
	}
	s.breaks, s.longest = s.breaks+lines, max(s.longest, before.longest)
	s.layout.Longest = before.layout.Longest
	s.objects, s.firstObject = before.objects+s.objects, cmp.Or(before.firstObject, s.firstObject)
	return lines, columns
}
