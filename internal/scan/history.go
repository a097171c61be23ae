package scan

import (
	"slices"
	"strings"
)

// A history is what the text so far says about the text to come. It seldom changes, so a worker can be given it.
type history struct {
	rowIndents, badIndents indents
	open                   openness
	array                  array // the latest
}

// indents is a set. Those past 63 count as one.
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
	inList                // and a fragment and a comma have followed, with no indent to tell them by
)

// damage is what is known of the latest bad text.
type damage struct {
	recovering bool // no row has come since a bad line
	lastByte   byte // of that line, white space aside
	failedAt   int64
	unclosed   []int64 // the brackets that were open where the scan failed
	errorAt    int     // in mode atArrayError, counted from pos
}

// noteLastByte takes in more of a bad line.
func (d *damage) noteLastByte(text string) {
	if text = trimEnd(text); text != "" {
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

// noteListed notes that the bad text at pos ends an element, and that another may follow.
func (s *Splitter) noteListed() {
	switch {
	case s.prefixed:
		s.open = max(s.open, afterBracket)
	case s.open == afterBracket && !s.hasNewIndent():
		s.open = inList
	}
}

// accept notes that a row, or an array of rows, begins at pos. A broken array is over
// unless that may be a line which has landed in it from another writer.
func (s *Splitter) accept(endsArray bool) {
	s.recovering, s.lastByte = false, 0
	s.rowIndents.add(s.indent)
	s.array.isBroken, s.array.hasTail = false, false
	if endsArray {
		s.array.canResume = false
	}
}

// noteFailure notes that the text at pos is valid for only so many bytes.
func (s *Splitter) noteFailure(size int) {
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
