package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

const (
	// deepestSkipped bounds the memory that finding the end of a bad element takes.
	deepestSkipped = 4 << 20
	// longestPreview is how much of an array is buffered in order to decide whether it is a fragment.
	longestPreview = 64 << 10
)

// An array records the layout of an array of rows, which guides recovery from damage.
type array struct {
	indent        int  // of the line that opens it
	elementIndent int  // of the elements that begin a line
	byLine        bool // the latest element began a line
	spansLines    bool
	isFirst       bool // no row came before it
	inEnvelope    bool
	isShort       bool // it is in a broken envelope that was short enough to buffer whole
	isBroken      bool // it has had a syntax error, and no row has come since
	hasTail       bool // a bad line has come since the error, and may hold the rest of the array
	canResume     bool // more of its elements may come, though it is broken
}

// enterArray moves into the array at pos, unless that is a fragment.
func (s *Splitter) enterArray() Event {
	size, known := s.valid, true
	if size == 0 {
		size, known = s.measureArray()
	}
	switch {
	case !known:
		return Drained
	case size == 0 && s.looksNested():
		return s.badFragment(0, token{})
	case size > 0:
		if event := s.classify(size); event != Row {
			return event
		}
	}
	s.openArray(1, array{})
	return again
}

// openArray consumes size bytes, up to the first element, and makes a the current array.
func (s *Splitter) openArray(size int, a array) {
	a.indent, a.isFirst = s.indent, s.rowIndents == 0
	s.accept(false)
	s.array, s.mode = a, beforeFirstElement
	s.passLines(size)
}

// measureArray returns the length of the array at pos, or 0 if that is too long to wait for, or broken.
func (s *Splitter) measureArray() (size int, known bool) {
	if s.options.Reply || s.isUnclosed() {
		return 0, true
	}
	window := s.Rest()[:min(len(s.Rest()), longestPreview)]
	mayGrow := s.CanWait && !s.final && len(window) < longestPreview
	likely, known := s.likelyArray(window)
	if !known && mayGrow {
		return 0, false
	}
	if strings.HasSuffix(likely, "]") && strings.Count(likely, "{") == strings.Count(likely, "}") && len(likely) < longestPreview {
		return len(likely), true
	}
	s.preview.MaxDepth, s.preview.Lenient = s.options.MaxDepth+1, true
	end, problem := s.preview.Run(window)
	if problem == jsontext.Incomplete && mayGrow {
		return 0, false
	}
	if problem != jsontext.OK {
		return 0, true
	}
	return end, true
}

// likelyArray guesses where the array at the start of window ends, which is far cheaper than a scan: at the
// end of its line or, at the start of the input, at the first closing bracket in the first column.
func (s *Splitter) likelyArray(window string) (likely string, known bool) {
	if s.offset() != s.lineStart+int64(s.indent) {
		return "", true
	}
	end, known := s.lineEnd(s.pos, longestPreview)
	line := trimEnd(s.data[s.pos:end])
	if line != "[" || s.rowIndents|s.badIndents != 0 {
		return line, known
	}
	before, _, found := strings.Cut(window, "\n]")
	if !found {
		return "", false
	}
	likely = window[:len(before)+len("\n]")]
	next := s.tokenAt(s.pos + len(likely))
	if next.is(`,]}"`) || !next.known { // a wrong guess would then take other rows for part of a fragment
		return "", next.known
	}
	return likely, true
}

// insideArray moves through an array of rows.
func (s *Splitter) insideArray() Event {
	if s.elements().suspended || s.valid > 0 {
		return s.element()
	}
	if s.mode == afterElement && s.midLine && strings.HasPrefix(s.Rest(), ",") { // the usual case
		s.pos++
		s.mode = beforeElement
	}
	if !s.skipBlank() {
		if s.final {
			return s.breakArray(jsontext.Incomplete, 0)
		}
		return Drained
	}
	switch c := s.data[s.pos]; {
	case c == '{' && s.mode != afterElement:
		return s.element()
	case c == ']' && s.mode != beforeElement && s.array.inEnvelope:
		s.mode = leavingEnvelope
		return again
	case c == ']' && s.mode != beforeElement:
		s.mode = betweenRows
	case c == ']' && !s.midLine && !s.options.Reply:
		s.locate()
		s.Problem = &Problem{Cause: "the array of rows has no element after its last comma"}
		s.mode = afterElement
		return BadRow
	case s.mode != afterElement:
		return s.element()
	case c == ',':
		s.mode = beforeElement
		s.array.spansLines = s.array.spansLines || !s.midLine
	default:
		return s.breakArray(jsontext.Unexpected, 0)
	}
	s.pass(1, 0)
	return again
}

func (s *Splitter) element() Event {
	text, scanner, size := s.data[s.pos:], s.elements(), s.valid
	s.locate()
	if size == 0 {
		end, problem := scanner.scan(text, s.isUnclosed())
		if problem != jsontext.OK {
			return s.failElement(problem, end)
		}
		size = end
	}
	if s.mayBePastArray() {
		switch isOutside, known := s.isPastArray(size); {
		case !known:
			return Drained
		case isOutside:
			return s.stopArray()
		}
	}
	event, breaks := Row, scanner.validator.Lines
	if text[0] == '{' {
		s.Text = text[:size]
		s.recordElement()
		s.recordRow(inArray, size, breaks)
	} else {
		s.Problem = &Problem{Cause: "the element is not a JSON object"}
		event = BadRow
	}
	s.mode = afterElement
	s.array.spansLines = s.array.spansLines || breaks > 0
	s.pass(size, breaks)
	return event
}

// recordElement records the indent of the element at pos. It keeps the largest, since a line from another writer is indented less.
func (s *Splitter) recordElement() {
	s.array.byLine = !s.midLine
	if s.array.byLine {
		s.array.elementIndent = max(s.array.elementIndent, s.indent)
	}
}

// failElement reports the element at pos, whose scan has stopped at end, unless more text may complete it.
func (s *Splitter) failElement(problem jsontext.Problem, end int) Event {
	scanner := s.elements()
	if scanner.suspended && !s.final {
		return Drained
	}
	if problem.Passable() && s.mayBePastArray() && !s.followsLikeElement() {
		s.recordFailure(end) // it may be a long array of rows itself
		return s.stopArray()
	}
	if s.data[s.pos] == '{' {
		s.recordElement()
	}
	switch {
	case !s.midLine && s.isUnclosed(): // it is known to fail where the one before it did
		return s.breakArray(cutLine, int(s.failedAt-s.offset()))
	case !problem.Passable():
		return s.breakArray(problem, end)
	case s.hasSwallowedElements(s.Rest()[:end]):
		return s.breakArray(cutLine, end)
	}
	s.Problem = scanner.describe(problem, s.Rest(), end)
	s.mode = skippingElement
	scanner.validator.MaxDepth = deepestSkipped
	s.passLines(scanner.validator.Forget())
	return BadRow
}

// skipElement finds the end of an element that exceeds a limit, without buffering it.
func (s *Splitter) skipElement() Event {
	scanner := s.elements()
	end, problem := scanner.validator.Run(s.Rest())
	switch {
	case problem == jsontext.OK:
		s.passLines(end)
		s.mode = afterElement
	case problem == jsontext.Incomplete && !s.final:
		s.passLines(scanner.validator.Forget())
		return Drained
	case problem == jsontext.TooDeep: // no line of a log is that deep, and the end of the element cannot be found
		s.breakArray(problem, end)
		return s.brokenAt(end)
	case problem == jsontext.Incomplete:
		s.passLines(len(s.Rest()))
		return s.breakArray(problem, 0)
	case !problem.Passable():
		s.passLines(end)
		if s.offset() == s.lineStart {
			s.indent, s.midLine = 0, false
		}
		return s.breakArray(problem, 0)
	}
	return again
}
