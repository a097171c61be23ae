package scan

import (
	"slices"
	"strings"
)

// A fragment is a valid object or array that lies inside a row which is broken, or whose
// start the input lacks. Nothing in it tells it from a row, so the text around it must:
// the punctuation after it, its indent, and how the bad lines before it ended.

const (
	partOfRow = "the text is part of a row that is broken or cut"
	outOfLine = "after a bad line, a row must begin in the first column or line up with the other rows"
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

// accept notes that a row, or an array of rows, begins at pos.
func (s *Splitter) accept(spansLines bool) {
	s.recovering, s.lastByte = false, 0
	s.rowIndents.add(s.indent)
	s.array.isBroken, s.array.hasTail = false, false
	if spansLines {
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

// hasNewIndent reports whether the value at pos is indented as no row has been.
func (s *Splitter) hasNewIndent() bool {
	return s.indent > 0 && !s.midLine && !s.rowIndents.has(s.indent) && !s.linesUpWithElements()
}

func (s *Splitter) isInOpenRow() bool { return s.open != nothingOpen || s.offset() < s.failedAt }

// isDeeper reports whether some line has been indented less than this one.
func (s *Splitter) isDeeper() bool { return (s.rowIndents | s.badIndents).hasBelow(s.indent) }

// looksNested reports whether the value at pos lies where the inside of a broken row would.
func (s *Splitter) looksNested() bool {
	if s.prefixed { // many logs pad their prefixes
		return s.hasNewIndent() && s.open >= afterBracket
	}
	isUnderBadLine := s.recovering && s.lastByte != '}' && s.isDeeper()
	return s.hasNewIndent() && (s.isInOpenRow() || isUnderBadLine)
}

// isAwaited reports whether the bad text just before pos could go on with the value there.
func (s *Splitter) isAwaited() bool {
	return !s.prefixed && (s.offset() < s.failedAt || s.lastByte == '[')
}

// mayGoOn is false if the text after a value is sure to be no part of anything around it, as it is after most rows.
func mayGoOn(after string) bool {
	for i := range len(after) {
		if c := after[i]; c > ' ' {
			return c == ',' || c == ']' || c == '}' || c == '"'
		}
	}
	return true
}

// refuse judges the valid value of a size at pos. It returns Row if that is no fragment,
// and else deals with it. It returns Drained if it needs to see more.
func (s *Splitter) refuse(size int) Event {
	next := s.tokenAt(s.pos + size)
	s.valid = size
	if !next.known && s.mustSee(s.Rest()[:size], next) {
		return Drained
	}
	// A comma or bracket that ends the line is how an array of rows goes on.
	endsElement := next.onNewLine && next.is("]")
	if !next.onNewLine && next.is(",]}") {
		after, isWord, known := s.tokenAfter(next)
		if !known {
			return Drained
		}
		endsElement = after.endsLine() && next.is(",]") || next.is("]") && s.array.inEnvelope && s.array.canResume
		if isWord { // as in `got {"a":1}, took 3ms`
			next = after
		}
	}
	switch {
	case endsElement && s.resumeArray(s.Rest()[:size]):
		return again
	case s.looksNested() && !s.isRepeated(next):
		return s.badFragment(size, next)
	case s.isContinued(s.Rest()[:size], next, endsElement):
		return s.badFragment(size, next)
	}
	return Row
}

// mustSee reports whether the verdict on the value at pos waits for a token that has not come.
func (s *Splitter) mustSee(value string, next token) bool {
	switch {
	case s.CanWait && (s.midLine || lastIndent(value) > s.indent):
		return true
	case s.prefixed && next.onNewLine:
		return false // the next line begins with its prefix
	case s.hasNewIndent() || s.isAwaited() || s.linesUpWithElements() && s.indent > 0:
		return true
	case next.onNewLine:
		return s.CanWait && (s.open == inList || s.array.canResume)
	}
	return s.CanWait || s.recovering && s.failedAt > 0 || s.open != nothingOpen || s.array.canResume
}

// isRepeated reports whether another value lines up under this one with no comma between
// them. Rows do that, and the inside of a row does not, unless text is missing there.
func (s *Splitter) isRepeated(next token) bool {
	isCertainlyNested := s.prefixed || s.isDeeper() && (s.open >= afterBracket || s.offset() < s.failedAt)
	return !isCertainlyNested && next.onNewLine && next.is("{[") && next.indent == s.indent
}

// isContinued reports whether the token after a value belongs to something around that value.
func (s *Splitter) isContinued(value string, next token, endsElement bool) bool {
	switch {
	case next.isEnd:
		return s.open == inList && s.lastByte == ',' && !s.prefixed
	case next.first == '"':
		return next.at == s.pos+len(value) // the value is the end of a string
	case !next.is(",]}"):
		return false
	case !next.onNewLine:
		// Lines such as `{"a":1},` in the first column are the rows of an array that has lost its start.
		return !endsElement || s.indent > 0 || s.midLine || s.prefixed || s.offset() < s.failedAt || s.open >= afterBracket || lastIndent(value) > 0
	case s.midLine || lastIndent(value) > max(s.indent, next.indent): // it has lost the start of its first line
		return true
	case s.prefixed:
		return false
	case s.hasNewIndent():
		return true
	}
	return next.indent <= s.indent && (s.isAwaited() || s.open == inList && next.is("]"))
}

// lastIndent returns the indent of a value's closing bracket, if that has a line to itself, and else 0.
func lastIndent(value string) int {
	inside := value[:len(value)-1]
	before := strings.TrimRight(inside, " \t")
	if !strings.HasSuffix(before, "\n") {
		return 0
	}
	return len(inside) - len(before)
}

// badFragment reports the fragment at pos, and gives up on the line that it ends on.
func (s *Splitter) badFragment(size int, next token) Event {
	s.locate()
	s.Problem = &Problem{Cause: partOfRow}
	if s.looksNested() && !s.isInOpenRow() && !next.is(",]}") {
		s.Problem.Cause = outOfLine
	}
	if next.is(",") {
		s.noteListed()
	}
	event := s.badLine(false)
	if size > 0 {
		s.lastByte = s.data[s.pos+size-1]
		s.passLines(size)
	}
	return event
}
