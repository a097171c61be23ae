package scan

import "strings"

// A fragment is a valid object or array that lies inside a row which is broken, or whose
// start the input lacks. Nothing in it tells it from a row, so the text around it must:
// the punctuation after it, its indent, and how the bad lines before it ended.

const (
	partOfRow = "the text is part of a row that is broken or cut"
	outOfLine = "after a bad line, a row must begin in the first column or line up with the other rows"
)

// hasNewIndent reports whether the value at pos is indented as no row has been.
func (s *Splitter) hasNewIndent() bool {
	return s.indent > 0 && !s.midLine && !s.rowIndents.has(s.indent) && !s.linesUpWithElements()
}

func (s *Splitter) isInOpenRow() bool { return s.open != nothingOpen || s.offset() < s.failedAt }

// isInOpenList is like isInOpenRow, but ignores a trailing comma, since any line of plain text may end with one.
func (s *Splitter) isInOpenList() bool { return s.open >= afterBracket || s.offset() < s.failedAt }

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

// isExpected reports whether the value at pos could be the continuation of the bad text just before it.
func (s *Splitter) isExpected() bool {
	return !s.prefixed && (s.offset() < s.failedAt || s.lastByte == '[')
}

// mayGoOn reports whether the text after a value may continue an enclosing value. It is a cheap check that is false for most rows.
func mayGoOn(after string) bool {
	for i := range len(after) {
		if c := after[i]; c > ' ' {
			return c == ',' || c == ']' || c == '}' || c == '"'
		}
	}
	return true
}

// classify returns Row if the valid value of size bytes at pos is not a fragment, and Drained if it
// needs more text to decide. Otherwise it reports the fragment, or re-enters a broken array.
func (s *Splitter) classify(size int) Event {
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
	case s.looksNested() && !s.isRepeated(next), s.isContinued(s.Rest()[:size], next, endsElement):
		return s.badFragment(size, next)
	}
	return Row
}

// mustSee reports whether the value at pos cannot be classified until the next token arrives.
func (s *Splitter) mustSee(value string, next token) bool {
	switch {
	case s.CanWait && (s.midLine || s.closesDeeper(value)):
		return true
	case s.prefixed && next.onNewLine:
		return false // the next line begins with its prefix
	case s.hasNewIndent() || s.isExpected() || s.linesUpWithElements() && s.indent > 0:
		return true
	case next.onNewLine:
		return s.CanWait && (s.open == inList || s.array.canResume)
	}
	return s.CanWait || s.recovering && s.failedAt > 0 || s.open != nothingOpen || s.array.canResume
}

// isRepeated reports whether another value lines up under this one with no comma between
// them. Rows do that, and the inside of a row does not, unless text is missing there.
func (s *Splitter) isRepeated(next token) bool {
	isCertainlyNested := s.prefixed || s.isDeeper() && s.isInOpenList()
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
		inFirstColumn := s.indent == 0 && !s.midLine && !s.prefixed && lastIndent(value) == 0
		return !endsElement || !inFirstColumn || s.isInOpenList()
	case s.midLine || s.closesDeeper(value) && lastIndent(value) > next.indent: // it has lost the start of its first line
		return true
	case s.prefixed:
		return false
	case s.hasNewIndent():
		return true
	}
	return next.indent <= s.indent && (s.isExpected() || s.open == inList && next.is("]"))
}

// closesDeeper reports whether a value's closing bracket is indented more than the line that the value begins on.
func (s *Splitter) closesDeeper(value string) bool {
	indent := lastIndent(value)
	return indent > s.indent || indent > 0 && s.prefixed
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

// badFragment reports the fragment at pos, and skips the rest of the line on which it ends.
func (s *Splitter) badFragment(size int, next token) Event {
	s.locate()
	s.Problem = &Problem{Cause: partOfRow}
	if s.looksNested() && !s.isInOpenRow() && !next.is(",]}") {
		s.Problem.Cause = outOfLine
	}
	if next.is(",") {
		s.recordListed()
	}
	event := s.badLine(false)
	if size > 0 {
		s.recordLastByte(s.Rest()[:size])
		s.passLines(size)
	}
	return event
}
