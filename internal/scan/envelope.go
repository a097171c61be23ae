package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// longestHeld is how far into an envelope its rows may reach and still be held.
// While they are, damage costs that envelope alone, as it would any other row.
const longestHeld = 1 << 20

// An Envelope says that the objects of a stream have rows inside. A long one is
// no Row itself: the Splitter streams the elements of its array instead.
type Envelope struct {
	Rows  *jsontext.Keys // the key of that array, among those of the Splitter's scanner
	Inner Scanner        // for the elements
}

// Rescan returns the value that begins text, which is part of an envelope that
// was a Row, and so valid. Inner then has its notes.
func (e *Envelope) Rescan(text string) string {
	end, _ := e.Inner.scan(text, false)
	return text[:end]
}

// InEnvelope reports whether the last Row is an element of an envelope's array.
func (s *Splitter) InEnvelope() bool { return s.shell != nil || s.lacksShell }

// elements returns the scanner for the array at hand.
func (s *Splitter) elements() *Scanner {
	if s.InEnvelope() {
		return &s.Envelope.Inner
	}
	return &s.Scanner
}

// enterEnvelope moves into the array of rows, if the scan of text, which has come to end, shows a long one.
func (s *Splitter) enterEnvelope(text string, end int) bool {
	notes, rows := s.Notes(), s.Envelope.Rows
	start := notes.Marks[rows.Start()]
	if closed := notes.Marks[rows.End()]; closed > 0 {
		end = closed
	}
	isLong := s.options.Reply || end >= min(longestHeld, s.options.MaxRowBytes)
	if !isLong || start == 0 || text[start] != '[' || notes.Repeated || s.offset() < s.failedAt {
		return false
	}
	s.shell, s.mode, s.paused = []byte(text[:start+1]), beforeFirstElement, false
	s.passValidated(start + 1)
	return true
}

// leaveEnvelope validates the rest of the envelope, as if its array were empty.
func (s *Splitter) leaveEnvelope() Event {
	if s.lacksShell {
		return Drained
	}
	had := len(s.shell)
	more := s.Rest()[:min(len(s.Rest()), max(had, 64))] // so the rest is copied at most twice over
	s.shell = append(s.shell, more...)
	end, problem := s.scan(jsontext.AsString(s.shell), false)
	switch {
	case s.paused && (!s.final || more != ""):
		if s.passValidated(len(more)); more == "" {
			return Drained
		}
		return again
	case problem != jsontext.OK:
		s.Problem = s.describe(problem, jsontext.AsString(s.shell), end)
	case s.Notes().Repeated:
		s.Problem = &Problem{Cause: "it has the key of the rows twice"}
	default:
		s.passValidated(end - had)
		s.noteObject(jsontext.AsString(s.shell[:end]))
		s.shell, s.mode = nil, betweenRows
		return again
	}
	s.passValidated(max(end-had, 0))
	s.locate()
	s.Problem.Cause = "the object around the rows is broken: " + s.Problem.Cause
	return Broken
}

// noteObject counts a valid object at the top level of a reply.
func (s *Splitter) noteObject(text string) {
	if !s.options.Reply {
		return
	}
	if s.objects++; s.objects == 1 {
		s.firstObject = strings.Clone(text)
	}
}

// OnlyObject returns the text of a reply's one object, less the rows that were streamed.
// It is empty if the reply has had none, or several.
func (s *Splitter) OnlyObject() string {
	if s.objects != 1 {
		return ""
	}
	return s.firstObject
}
