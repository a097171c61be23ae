package scan

import (
	"cmp"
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

	within     container
	indent     int  // of a row that begins its line
	midLine    bool // a row follows something else on its line
	spansLines bool
	prefixed   bool // any line may have a row
}

type container uint8

const (
	topLevel container = iota
	inArray
	inEnvelope
)

// noteRow learns from the row of a size at pos.
func (s *Splitter) noteRow(within container, size, breaks int) {
	l := &s.layout
	l.within, l.indent, l.midLine, l.spansLines = within, s.Column-1, s.midLine, breaks > 0
	s.longest = max(s.longest, size)
}

// Layout returns what s has seen. With each call, a long row of the past counts for less.
func (s *Splitter) Layout() Layout {
	l := &s.layout
	if s.longest > 0 {
		l.Longest, s.longest = max(s.longest, l.Longest/2), 0
	}
	l.prefixed = s.options.SkipPrefix && l.within == topLevel && !l.midLine && !l.spansLines
	if l.prefixed || l.midLine {
		l.indent = 0
	}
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
		if at += i + 1; i < 0 || at+l.indent >= len(piece) {
			return len(piece)
		}
		if start := at + l.indent; l.prefixed || piece[start] == '{' && strings.TrimLeft(piece[at:start], " \t") == "" {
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
	for i := firstObject(piece); i < len(piece) && i-best <= reach; i++ {
		switch piece[i] {
		case '"':
			for i++; i < len(piece) && piece[i] != '"'; i++ {
				if piece[i] == '\\' {
					i++
				}
			}
		case '{':
			if depth < least {
				best, least = i, depth
			}
			depth++
		case '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return best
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
	*s = Splitter{Scanner: s.Scanner, Envelope: s.Envelope, base: offset, lineStart: offset - int64(l.indent), midLine: l.midLine, layout: l}
	if s.paused = false; s.Envelope != nil {
		s.Envelope.Inner.paused = false
	}
	if l.within != topLevel {
		s.mode, s.lacksShell = beforeElement, l.within == inEnvelope
	}
}

// Confirms reports whether s has drained its text, and would now treat the
// text that begins with next just as a Splitter restarted with the layout does.
func (s *Splitter) Confirms(l Layout, next byte) bool {
	switch {
	case s.pos < len(s.data):
		return false
	case l.within != topLevel:
		return s.mode == beforeElement && s.InEnvelope() == (l.within == inEnvelope)
	case s.options.SkipPrefix && s.midLine != l.midLine:
		return false
	case s.mode == recovering: // which differs only past the first column
		return s.offset() == s.lineStart && next > ' ' && next != bom[0]
	}
	return s.mode == betweenRows
}

// Follow lets s go on from a Splitter that Confirms its Restart with the
// layout. It returns what s has left out of its lines, and of the columns of its first line.
func (s *Splitter) Follow(before *Splitter, l Layout) (lines, columns int) {
	lines, columns = before.breaks, int(before.offset()-before.lineStart)-l.indent
	if s.breaks == 0 {
		s.lineStart -= int64(columns)
	}
	if s.lacksShell {
		s.shell, s.lacksShell = before.shell, false
	}
	s.breaks, s.longest = s.breaks+lines, max(s.longest, before.longest)
	s.layout.Longest = before.layout.Longest
	s.objects, s.firstObject = before.objects+s.objects, cmp.Or(before.firstObject, s.firstObject)
	return lines, columns
}
