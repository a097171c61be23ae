package scan

import (
	"slices"
	"strings"
)

// A history is the state that recovery from damage carries between rows. It seldom changes, so a worker can start from a copy.
type history struct {
	rowIndents, badIndents indents
	open                   openness
	array                  array // the latest
}

// indents is a bit set of indent widths. All widths from 63 up are one member.
type indents uint64

func (set *indents) add(indent int)        { *set |= 1 << min(indent, 63) }
func (set indents) has(indent int) bool    { return set&(1<<min(indent, 63)) != 0 }
func (set indents) hasBelow(than int) bool { return set&(1<<min(than, 63)-1) != 0 }

// openness is what bad lines have left open. Rows do not change it, since they may come from another writer.
type openness uint8

const (
	nothingOpen  openness = iota
	afterComma            // a bad line ended with one
	afterBracket          // a bad line ended with [
	inList                // then came a fragment and a comma, with no indent to tell fragments from rows
)

// damage describes the latest bad text.
type damage struct {
	recovering bool    // no row has come since a bad line
	lastByte   byte    // the last byte of that line that is not white space
	failedAt   int64   // the stream offset at which the latest scan failed
	unclosed   []int64 // the brackets that were open where the scan failed
	errorAt    int     // in mode atArrayError, counted from pos
}

// recordLastByte updates lastByte from more text of a bad line.
func (d *damage) recordLastByte(text string) {
	text = trimEnd(text)
	if text != "" {
		d.lastByte = text[len(text)-1]
	}
}

func (s *Splitter) endBadLine() {
	s.mode, s.recovering = betweenRows, true
	switch s.lastByte {
	case ',':
		s.open = max(s.open, afterComma)
	case '[':
		s.open = max(s.open, afterBracket)
	case '}', ']':
		s.open = nothingOpen
	}
}

// recordListed records that the bad text at pos ends an element of a list, so another may follow.
func (s *Splitter) recordListed() {
	switch {
	case s.prefixed:
		s.open = max(s.open, afterBracket)
	case s.open == afterBracket && !s.hasNewIndent():
		s.open = inList
	}
}

// accept records that a row, or an array of rows, begins at pos. endsArray is false if it may be a line
// that another writer has put in the middle of a broken array, which can then still resume.
func (s *Splitter) accept(endsArray bool) {
	s.recovering, s.lastByte = false, 0
	s.rowIndents.add(s.indent)
	s.array.isBroken, s.array.hasTail = false, false
	if endsArray {
		s.array.canResume = false
	}
}

// recordFailure records that the scan of the text at pos failed after size bytes, and which brackets were open.
func (s *Splitter) recordFailure(size int) {
	if s.offset() < s.failedAt {
		return
	}
	s.failedAt, s.unclosed = s.offset()+int64(size), nil
	text := s.Rest()[:size]
	if !strings.Contains(text, "\n") {
		return
	}
	for i := range brackets(text, 0) {
		if text[i] == '{' || text[i] == '[' {
			s.unclosed = append(s.unclosed, s.offset()+int64(i))
		} else {
			s.unclosed = s.unclosed[:max(len(s.unclosed)-1, 0)]
		}
	}
}

// isUnclosed reports whether the value at pos was open where a scan failed. Then
// it is tried only to the end of its line, since scanning on again would take quadratic time.
func (s *Splitter) isUnclosed() bool { return s.unclosed != nil && s.wasOpen() }

func (s *Splitter) wasOpen() bool {
	if s.offset() >= s.failedAt {
		s.unclosed = nil
	}
	_, found := slices.BinarySearch(s.unclosed, s.offset())
	return found
}
