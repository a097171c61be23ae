package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// longestHeld is how far into an envelope its rows may reach and still be held.
// While they are, the path may lead through arrays, and a later duplicate of its key can win.
const longestHeld = 1 << 20

// An Envelope says that the objects of a stream have rows inside. One that is long
// or broken is no Row itself: the Splitter streams the elements of its array instead.
type Envelope struct {
	Rows  *jsontext.Keys // the key of that array, among those of the Splitter's scanner
	Inner Scanner        // for the elements
}

// NewEnvelopeSplitter returns a Splitter of envelopes, which notes where keys lie in them.
func NewEnvelopeSplitter(options Options, keys *jsontext.Keys, e *Envelope) *Splitter {
	s := &Splitter{Scanner: NewScanner(options, keys), Envelope: e}
	s.passesLimits = true // they are for the rows, each of which pays for itself
	return s
}

// Rescan returns the value that begins text, which is part of an envelope that was
// a Row, and so well formed. Inner then has its notes, unless the value is past a limit.
func (e *Envelope) Rescan(text string) (string, *Problem) {
	end, problem := e.Inner.scan(text, false)
	if problem != jsontext.OK {
		return text[:jsontext.SkipValue(text, 0)], e.Inner.describe(problem, text, end)
	}
	return text[:end], nil
}

// A shell is an envelope less the rows that are streamed from it.
type shell struct {
	text   []byte // nil in a Splitter that was restarted inside the envelope, until it Follows
	copied int    // how much of the text after the rows it has
}

// InEnvelope reports whether the last Row is an element of an envelope's array.
func (s *Splitter) InEnvelope() bool { return s.array.inEnvelope && s.mode != betweenRows }

// elements returns the scanner for the array at hand.
func (s *Splitter) elements() *Scanner {
	if s.array.inEnvelope {
		return &s.Envelope.Inner
	}
	return &s.Scanner
}

// isEnvelope reports whether a valid object has the key of the rows.
func (s *Splitter) isEnvelope(object string) bool {
	s.scan(object, false)
	return s.hasRowsKey()
}

func (s *Splitter) hasRowsKey() bool { return s.Offsets().Bounds[s.Envelope.Rows.Start()] > 0 }

// enterEnvelope moves into the array of rows, if the scan of text, which has come to end, shows a long or a broken envelope.
func (s *Splitter) enterEnvelope(text string, end int, problem jsontext.Problem) bool {
	notes, rows := s.Offsets(), s.Envelope.Rows
	start := notes.Bounds[rows.Start()]
	if closed := notes.Bounds[rows.End()]; closed > 0 {
		end = closed
	}
	isLong := s.options.Reply || end >= min(longestHeld, s.options.MaxRowBytes)
	isBroken := problem != jsontext.OK && (!s.paused || s.final)
	if !isLong && !isBroken || start == 0 || text[start] != '[' || notes.Repeated || s.isUnclosed() || s.looksNested() {
		return false
	}
	s.shell, s.paused = shell{text: []byte(text[:start+1])}, false
	s.openArray(start+1, array{inEnvelope: true, isShort: !isLong})
	return true
}

// leaveEnvelope validates the rest of the envelope, as if its array were empty.
func (s *Splitter) leaveEnvelope() Event {
	if s.shell.text == nil {
		return Drained
	}
	uncopied := s.Rest()[s.shell.copied:]
	more := uncopied[:min(len(uncopied), max(s.shell.copied, 64))] // so little is copied past the end
	s.shell.text, s.shell.copied = append(s.shell.text, more...), s.shell.copied+len(more)
	text := jsontext.AsString(s.shell.text)
	end, problem := s.scan(text, false)
	size := max(end-(len(text)-s.shell.copied), 0)
	switch {
	case s.paused && more != "":
		return again
	case s.paused && !s.final:
		return Drained
	case problem != jsontext.OK:
		s.Problem = s.describe(problem, text, end)
	case s.Offsets().Repeated:
		s.Problem = &Problem{Cause: "it has the key of the rows twice"}
	default:
		s.noteObject(text[:end])
		s.passLines(size)
		s.mode = betweenRows
		return again
	}
	s.Problem.Cause = "the object around the rows is broken: " + s.Problem.Cause
	s.paused = false
	if problem == jsontext.OK || s.options.Reply { // the rows that were given are the wrong ones, or may not be all
		return s.brokenAt(size)
	}
	s.noteFailure(size)
	return s.badElement(size)
}

// noteObject counts a valid object at the top level of a reply.
func (s *Splitter) noteObject(text string) {
	if !s.options.Reply {
		return
	}
	s.objects++
	if s.objects == 1 {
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
