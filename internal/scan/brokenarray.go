package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// Line breaks are the only places at which a broken array can be picked up again.
// An array that has none between its elements is as good as lost after an error.

// mayBePastArray reports whether the value at pos may come after a truncated array, rather than be its
// next element. For an object after a top-level array it makes no difference, since that is a row either way.
func (s *Splitter) mayBePastArray() bool {
	return !s.midLine && s.indent <= s.array.indent && (s.data[s.pos] != '{' || s.array.inEnvelope) && !s.options.Reply
}

func (s *Splitter) followsLikeElement() bool {
	return s.array.byLine && s.indent == s.array.elementIndent && s.data[s.pos] == '{'
}

// isPastArray decides, from the token after a valid value, the case that mayBePastArray leaves open.
func (s *Splitter) isPastArray(size int) (isPast, known bool) {
	next, value := s.tokenAt(s.pos+size), s.Rest()[:size]
	switch {
	case next.is(",]") || s.followsLikeElement() && !s.isEnvelope(value):
		return false, true
	case !next.known:
		s.valid = size
		return false, false
	case next.isEnd:
		return value[0] != '{' || s.isEnvelope(value), true
	}
	return next.first != ' ', true
}

// hasSwallowedElements reports whether an element exceeded a limit only because it is truncated, and the next ones parsed as its contents.
func (s *Splitter) hasSwallowedElements(text string) bool {
	firstLine, later, _ := strings.Cut(text, "\n")
	if s.midLine || s.options.Reply || s.indent == 0 && trimEnd(firstLine) == "{" { // there may be no indents to go by
		return false
	}
	for line := range strings.Lines(later) {
		if indent := jsontext.SkipSpace(line, 0); indent == s.indent && strings.HasPrefix(line[indent:], "{") {
			return true
		}
	}
	return false
}

var arrayStops = &Problem{Cause: "an array of rows is cut short before this line"}

// LineAtFault returns the line to blame for the last event: Line, or the one above if Line only revealed that an array was truncated there.
func (s *Splitter) LineAtFault(event Event) int {
	if event == BadRow && s.Problem == arrayStops && s.Column == 1 {
		return s.Line - 1
	}
	return s.Line
}

// stopArray reports an array that has ended, with no bracket, before the line at pos.
func (s *Splitter) stopArray() Event {
	s.locate()
	s.Problem = arrayStops
	s.array.byLine = s.array.byLine || s.mode == beforeFirstElement && s.array.inEnvelope
	s.array.recordBreak()
	s.mode, s.valid, s.recovering = betweenRows, 0, true
	return BadRow
}

// breakArray records a syntax error at pos+at, for leaveBrokenArray to report.
func (s *Splitter) breakArray(problem jsontext.Problem, at int) Event {
	scanner := s.elements()
	s.Problem = scanner.describe(problem, s.Rest(), at)
	s.Problem.Cause = "the array of rows is broken: " + s.Problem.Cause
	if problem == jsontext.Incomplete {
		at = len(s.Rest())
	}
	if s.mode == beforeFirstElement && !s.midLine {
		s.array.byLine = true
	}
	s.mode, s.errorAt = atArrayError, at
	scanner.suspended = false
	return again
}

// leaveBrokenArray reports the error that breakArray has recorded.
func (s *Splitter) leaveBrokenArray() Event {
	isLost, known := s.isArrayLost()
	switch {
	case !known:
		return Drained
	case isLost:
		return s.brokenAt(s.errorAt)
	}
	s.recordFailure(s.errorAt)
	if rest := s.Rest(); !s.midLine && rest != "" && (rest[0] != '{' || s.errorAt == 0) {
		return s.stopArray()
	}
	s.array.recordBreak()
	return s.badElement(s.errorAt)
}

// brokenAt fails the whole input at pos+n.
func (s *Splitter) brokenAt(n int) Event {
	s.passLines(n)
	s.locate()
	return Broken
}

func (a *array) recordBreak() {
	a.isBroken, a.canResume = true, a.byLine
	if !a.byLine && !a.spansLines && !a.inEnvelope { // its elements may line up under the first, as PostgreSQL writes them
		a.elementIndent, a.canResume = a.indent+1, true
	}
}

// end handles the end of the input. It fails if that was one array whose rest was skipped as bad lines, since they hide an unknown number of rows.
func (s *Splitter) end() Event {
	if a := s.array; !a.isFirst || !a.hasTail || a.byLine || s.lastByte != ']' && s.lastByte != '}' {
		return Drained
	}
	s.locate()
	s.Problem = &Problem{Cause: "the array of rows is broken, and none of it could be read after that"}
	return Broken
}

// badElement skips the text at pos, of which valid bytes scanned without error, and the lines indented inside it.
func (s *Splitter) badElement(valid int) Event {
	text, size := s.Rest()[:valid], 0
	for {
		lineBreak := strings.IndexByte(text[size:], '\n')
		if lineBreak < 0 {
			size = valid
			break
		}
		size += lineBreak
		line := text[size+1:]
		if indent := jsontext.SkipSpace(line, 0); indent <= max(s.array.indent, s.array.elementIndent) || indent == len(line) {
			break
		}
		size++
	}
	s.badIndents.add(s.indent)
	s.mode, s.lastByte = skippingLine, 0
	s.recordLastByte(text[:size])
	s.passLines(size)
	s.locate()
	return BadRow
}

// isArrayLost reports whether the error ends the input, because it would cost rows that cannot be counted.
func (s *Splitter) isArrayLost() (isLost, known bool) {
	a, valid := s.array, s.Rest()[:s.errorAt]
	firstLine, laterLines, leftLine := strings.Cut(valid, "\n")
	isSpread := a.spansLines || trimEnd(firstLine) == "{" && strings.Contains(laterLines, `"`) // as in "[ {" and "}, {"
	switch {
	case s.options.Reply:
		return true, true
	case a.byLine || a.isShort && isSpread:
		return false, true
	case !isSpread && (!a.isFirst || leftLine || !s.midLine):
		return false, true // it is one line among others
	}
	from := s.pos + s.errorAt
	end, known := s.lineEnd(from, longestHeld)
	if !known {
		return false, false
	}
	isCut, next := !strings.ContainsAny(s.data[from:end], "{}]"), s.tokenAt(end)
	switch {
	case end-from == longestHeld:
		return true, true
	case isSpread:
		return !isCut || !next.isEnd, next.known
	case isCut:
		return false, true
	}
	return next.isEnd, next.known
}

// badBracket reports a bad line that begins with [. A bracket alone on its line may open an array whose first element is damaged.
func (s *Splitter) badBracket() Event {
	next := s.tokenAt(s.pos + 1)
	if !next.known {
		return Drained
	}
	holdsOtherValues := next.indent > s.indent && next.is("-0123456789[tfn")
	opensRows := next.onNewLine && !holdsOtherValues && s.open == nothingOpen && !s.hasNewIndent() && !s.isExpected()
	event := s.badLine(false)
	if opensRows {
		s.array = array{indent: s.indent, byLine: true, canResume: true}
		s.pass(1, 0)
	}
	return event
}

// seekElements takes the indent of a broken array's elements from the object at pos, if it is not yet known.
func (s *Splitter) seekElements() {
	if a := s.array; a.canResume && a.elementIndent <= a.indent && s.open < afterBracket && !s.prefixed && !s.midLine {
		s.recordElement()
	}
}

func (s *Splitter) linesUpWithElements() bool {
	return s.array.canResume && s.indent == s.array.elementIndent && !s.midLine && !s.prefixed
}

// resumeArray re-enters a broken array if the value at pos, which ends as an element does, lines up with its elements.
func (s *Splitter) resumeArray(value string) bool {
	// If the text has no indentation, objects nested in an element line up too, so they must be excluded.
	_, secondLine, spansLines := strings.Cut(value, "\n")
	if !s.linesUpWithElements() || value[0] != '{' || spansLines && jsontext.SkipSpace(secondLine, 0) <= s.indent {
		return false
	}
	s.mode, s.valid = beforeElement, 0
	s.array.canResume, s.array.isBroken, s.array.hasTail = false, false, false
	s.recovering, s.lastByte, s.open = false, 0, nothingOpen
	return true
}
