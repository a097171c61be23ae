package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// A lookahead records how far the searches past pos have come, so that they do not start again with each chunk.
type lookahead struct {
	searchedTo          int64    // where the search for an object has reached
	blankTo             [2]int64 // where the white space ends after each of the two brackets that open an array of rows
	lineFrom, noBreakTo int64    // no line break lies between these

	preview jsontext.Validator // checks an array before its rows are returned
}

// maxTokenSpace bounds the white space across which two tokens are taken to belong together.
const maxTokenSpace = 256

// A token is the next thing after some white space.
type token struct {
	at        int
	first     byte // the token's first byte, or a space if none comes within maxTokenSpace
	onNewLine bool
	indent    int // if it is on a new line
	isEnd     bool
	known     bool // more text would not change it
}

func (t token) is(bytes string) bool { return strings.IndexByte(bytes, t.first) >= 0 }

func (t token) endsLine() bool { return t.onNewLine || t.isEnd }

// tokenAt returns the first token from a position on.
func (s *Splitter) tokenAt(from int) token {
	window := s.data[from:min(len(s.data), from+maxTokenSpace)]
	space := window[:jsontext.SkipSpace(window, 0)]
	lineStart := strings.LastIndexByte(space, '\n') + 1
	t := token{at: from + len(space), first: ' ', onNewLine: lineStart > 0, indent: len(space) - lineStart, known: true}
	switch {
	case len(space) < len(window):
		t.first = window[len(space)]
	case len(space) == maxTokenSpace:
	case s.final:
		t.isEnd = true
	case s.next > ' ':
		t.first = s.next
	default:
		t.onNewLine, t.known = t.onNewLine || s.next == '\n', false
	}
	return t
}

// tokenAfter returns the token after some punctuation, and whether that is a word of a sentence rather than JSON.
func (s *Splitter) tokenAfter(punctuation token) (t token, isWord, known bool) {
	if punctuation.at == len(s.data) {
		return t, false, false
	}
	t = s.tokenAt(punctuation.at + 1)
	if letter := t.first | 0x20; t.onNewLine || t.at == punctuation.at+1 || letter < 'a' || letter > 'z' {
		return t, false, t.known || t.onNewLine
	}
	rest := s.data[t.at:]
	for _, literal := range []string{"true", "false", "null"} {
		if strings.HasPrefix(rest, literal) || strings.HasPrefix(literal, rest) {
			return t, false, len(rest) >= len(literal) || s.final
		}
	}
	return t, true, true
}

// lineEnd returns the end of the line that contains from, looking at most distance bytes ahead.
func (s *Splitter) lineEnd(from, distance int) (end int, known bool) {
	if start := s.base + int64(from); start != s.lineFrom {
		s.lineFrom, s.noBreakTo = start, start
	}
	searched, limit := int(s.noBreakTo-s.base), min(len(s.data), from+distance)
	if i := strings.IndexByte(s.data[searched:limit], '\n'); i >= 0 {
		s.noBreakTo += int64(i)
		return searched + i, true
	}
	s.noBreakTo = s.base + int64(limit)
	return limit, s.final || limit == from+distance
}

// opening looks past the bracket at pos. If that begins a row or an array of
// rows, it returns the quote or closing bracket that shows it, and else 0.
func (s *Splitter) opening() (shownBy byte, known bool) {
	at, wanted := s.pos, `"}`
	if s.data[at] == '[' {
		wanted = "{]"
	}
	for k := 0; ; k, wanted = k+1, `"}` {
		at = jsontext.SkipSpace(s.data, int(max(int64(at+1), s.blankTo[k]-s.base)))
		s.blankTo[k] = s.base + int64(at)
		switch {
		case at-s.pos > s.options.MaxRowBytes:
			return 0, true
		case at == len(s.data):
			return 0, s.final && !s.options.Reply
		case strings.IndexByte(wanted, s.data[at]) < 0:
			return 0, true
		case s.data[at] != '{':
			return s.data[at], true
		}
	}
}
