package scan

import (
	"cmp"
	"iter"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// A Layout describes how the latest rows lay in the text, so that a worker can guess where a row
// begins in its chunk. A wrong guess only costs time, since the worker's result is used
// only if the Splitter that read the preceding text Confirms the guess.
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

// recordRow updates the layout from the row of size bytes at pos.
func (s *Splitter) recordRow(within container, size, breaks int) {
	l := &s.layout
	l.within, l.column, l.indent, l.midLine, l.spansLines = within, s.Column-1, s.indent, s.midLine, breaks > 0
	s.longest = max(s.longest, size)
}

// Layout returns the layout of the latest rows. Longest decays with each call, so that one long row is soon forgotten.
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

// WithoutLongRows returns a layout with the same guesses, for which no chunk is lengthened.
func (l Layout) WithoutLongRows() Layout {
	if l.ByLine() {
		l.Longest = 0
	}
	return l
}

// ByLine reports whether rows begin their lines, which makes NextStart far cheaper than a scan.
func (l Layout) ByLine() bool { return !l.midLine }

// NextStart guesses where the first row in a chunk begins. It returns len(chunk) if it finds no likely place.
func (l Layout) NextStart(chunk string) int {
	if l.midLine {
		return outermostObject(chunk, l.Longest+l.Longest/2)
	}
	for at := 0; ; {
		i := strings.IndexByte(chunk[at:], '\n')
		at += i + 1
		if i < 0 || at+l.column >= len(chunk) {
			return len(chunk)
		}
		if start := at + l.column; l.prefixed || chunk[start] == '{' && strings.TrimLeft(chunk[at:start], " \t\x1E") == "" {
			return start
		}
	}
}

// maxGuessDistance is the distance past which a guess would cost much of the time that it saves.
const maxGuessDistance = 192 << 10

// outermostObject finds the first object that no shallower object follows within distance bytes.
// If every row is shorter than that, it is a row: a nested object would be followed by the next row.
func outermostObject(chunk string, distance int) int {
	best := len(chunk)
	if distance > maxGuessDistance {
		return best
	}
	depth, least := 0, 1
	for i := range brackets(chunk, firstObject(chunk)) {
		if i-best > distance {
			break
		}
		switch chunk[i] {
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

// brackets yields the positions of the brackets outside strings. from must be outside a string; the text need not be valid.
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

// firstObject finds a { followed by a quote. Inside a string that quote would be escaped, unless it ends the string.
func firstObject(chunk string) int {
	for at := 0; ; {
		i := strings.IndexByte(chunk[at:], '{')
		if i < 0 {
			return len(chunk)
		}
		start := at + i
		at = jsontext.SkipSpace(chunk, start+1)
		if strings.HasPrefix(chunk[at:], `"`) {
			return start
		}
	}
}

// Restart positions s at the row start that NextStart guessed, offset bytes into the stream.
// Lines are counted from there, and so are columns if the start of the line is unknown.
func (s *Splitter) Restart(l Layout, offset int64) {
	*s = Splitter{
		Scanner: s.Scanner, Envelope: s.Envelope, CanWait: s.CanWait, layout: l, history: l.history,
		base: offset, lineStart: offset - int64(l.column), indent: l.indent, midLine: l.midLine,
	}
	s.suspended = false
	if s.Envelope != nil {
		s.Envelope.Inner.suspended = false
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
	case s.Prefix != "" && (l.midLine || l.within == inArray), s.options.KeepText && l.indent > 0 && l.within == topLevel:
		return false // the restarted one lacks the line's prefix, or the text of its indent
	case l.within == inArray:
		return s.mode == beforeElement
	case s.recovering: // this affects only a value that is indented, or that may continue the bad text
		return s.mode == betweenRows && s.offset() == s.lineStart && next > ' ' && next != bom[0] && s.lastByte != '[' && s.lastByte != '{' && s.open != inList
	}
	return s.mode == betweenRows
}

// Follow joins s to the Splitter that read the preceding text and confirmed its Restart. It returns
// what to add to the line numbers that s has reported, and to the columns on its first line.
func (s *Splitter) Follow(before *Splitter, l Layout) (lines, columns int) {
	lines, columns = before.breaks, int(before.offset()-before.lineStart)-l.column
	if s.breaks == 0 {
		s.lineStart -= int64(columns)
	}
	if s.shell.text == nil {
		s.shell = before.shell
	}
	s.breaks += lines
	s.longest = max(s.longest, before.longest)
	s.layout.Longest = before.layout.Longest
	s.objects += before.objects
	s.firstObject = cmp.Or(before.firstObject, s.firstObject)
	return lines, columns
}
