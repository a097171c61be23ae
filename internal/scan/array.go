package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// deepestSkipped bounds the memory that finding the end of a bad element takes.
const deepestSkipped = 4 << 20

// insideArray moves through an array of rows.
func (s *Splitter) insideArray() Event {
	if s.elements().paused {
		return s.element()
	}
	if !s.skipBlank() {
		if s.final {
			return s.broken(jsontext.Incomplete, 0)
		}
		return Drained
	}
	switch c := s.data[s.pos]; {
	case c == ']' && s.mode != beforeElement && s.InEnvelope():
		s.mode = leavingEnvelope
		return again
	case c == ']' && s.mode != beforeElement:
		s.mode = betweenRows
	case s.mode != afterElement:
		return s.element()
	case c == ',':
		s.mode = beforeElement
	default:
		return s.broken(jsontext.Unexpected, 0)
	}
	s.pass(1, 0)
	return again
}

func (s *Splitter) element() Event {
	text, scanner := s.data[s.pos:], s.elements()
	end, problem := scanner.scan(text, false)
	s.locate()
	switch {
	case scanner.paused && !s.final:
		return Drained
	case problem.Passable():
		s.Problem, s.mode = scanner.describe(problem, text, end), skippingElement
		scanner.validator.MaxDepth = deepestSkipped
		s.passValidated(scanner.validator.Forget())
		return BadRow
	case problem != jsontext.OK:
		return s.broken(problem, end)
	}
	event, within := BadRow, inArray
	if s.InEnvelope() {
		within = inEnvelope
	}
	switch {
	case text[0] != '{':
		s.Problem = &Problem{Cause: "the element is not a JSON object"}
	case scanner.validator.Lines > 0 && s.offset() < s.failedAt:
		s.Problem = &Problem{Cause: "the element spans lines inside a broken row"}
	default:
		s.Text, event = text[:end], Row
		s.noteRow(within, end, scanner.validator.Lines)
	}
	s.pass(end, scanner.validator.Lines)
	s.mode = afterElement
	return event
}

// skipElement finds the end of an element that is past a limit, holding none of it.
func (s *Splitter) skipElement() Event {
	scanner := s.elements()
	end, problem := scanner.validator.Run(s.data[s.pos:])
	switch {
	case problem == jsontext.OK:
		s.passValidated(end)
		s.mode = afterElement
	case problem == jsontext.Incomplete && !s.final:
		s.passValidated(scanner.validator.Forget())
		return Drained
	case problem == jsontext.TooDeep || !problem.Passable():
		return s.broken(problem, end)
	}
	return again
}

func (s *Splitter) passValidated(n int) { s.pass(n, strings.Count(s.data[s.pos:s.pos+n], "\n")) }

// broken reports a syntax error so many bytes past pos. With no line ends to
// recover at, nothing after it can be trusted.
func (s *Splitter) broken(problem jsontext.Problem, at int) Event {
	s.Problem = s.elements().describe(problem, s.data[s.pos:], at)
	s.Problem.Cause = "the array of rows is broken: " + s.Problem.Cause
	s.passValidated(at)
	s.locate()
	return Broken
}
