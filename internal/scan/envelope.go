package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// longestHeld is how much of an envelope is buffered before its rows are streamed instead.
// Only in a buffered envelope may the path lead through arrays, or a later duplicate of its key win.
const longestHeld = 1 << 20

// An Envelope says that the objects of a stream wrap the rows, as in {"data":[...]}. A short, valid envelope
// is returned whole as a Row. For a long or broken one, the Splitter streams the elements of its array instead.
type Envelope struct {
	Rows  *jsontext.Keys // the key of that array, among those of the Splitter's scanner
	Inner Scanner        // for the elements
}

// NewEnvelopeSplitter returns a Splitter of envelopes, which records the offsets of keys in them.
func NewEnvelopeSplitter(options Options, keys *jsontext.Keys, e *Envelope) *Splitter {
	s := &Splitter{Scanner: NewScanner(options, keys), Envelope: e}
	s.ignoresLimits = true // the limits apply to each row, and not to the envelope
	return s
}

// Rescan returns the value at the start of text, which must come from an envelope that was returned as a Row,
// and so is well formed. Inner then has the value's field offsets, unless the value exceeds a limit.
func (e *Envelope) Rescan(text string) (string, *Problem) {
	end, problem := e.Inner.scan(text, false)
	if problem != jsontext.OK {
		return text[:jsontext.SkipValue(text, 0)], e.Inner.describe(problem, text, end)
	}
	return text[:end], nil
}

// A shell is the text of an envelope without its streamed rows, kept so that the envelope can be validated.
type shell struct {
	text   []byte // nil in a Splitter that was restarted inside the envelope, until Follow is called
	copied int    // how many bytes after the rows have been copied into text
}

// InEnvelope reports whether the last Row is an element of an envelope's array.
func (s *Splitter) InEnvelope() bool { return s.array.inEnvelope && s.mode != betweenRows }

// elements returns the scanner for the elements of the current array.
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

// enterEnvelope starts to stream the array of rows if the scan of text, which stopped at end, shows a long or broken envelope.
func (s *Splitter) enterEnvelope(text string, end int, problem jsontext.Problem) bool {
	offsets, rows := s.Offsets(), s.Envelope.Rows
	start := offsets.Bounds[rows.Start()]
	if closed := offsets.Bounds[rows.End()]; closed > 0 {
		end = closed
	}
	isLong := s.options.Reply || end >= min(longestHeld, s.options.MaxRowBytes)
	isBroken := problem != jsontext.OK && (!s.suspended || s.final)
	if !isLong && !isBroken || start == 0 || text[start] != '[' || offsets.Repeated || s.isUnclosed() || s.looksNested() {
		return false
	}
	s.shell = shell{text: []byte(text[:start+1])}
	s.suspended = false
	s.openArray(start+1, array{inEnvelope: true, isShort: !isLong})
	return true
}

// leaveEnvelope validates the rest of the envelope, as if its array were empty.
func (s *Splitter) leaveEnvelope() Event {
	if s.shell.text == nil {
		return Drained
	}
	uncopied := s.Rest()[s.shell.copied:]
	more := uncopied[:min(len(uncopied), max(s.shell.copied, 64))] // doubling keeps small what is copied past the envelope's end
	s.shell.text = append(s.shell.text, more...)
	s.shell.copied += len(more)
	text := jsontext.AsString(s.shell.text)
	end, problem := s.scan(text, false)
	size := max(end-(len(text)-s.shell.copied), 0)
	switch {
	case s.suspended && more != "":
		return again
	case s.suspended && !s.final:
		return Drained
	case problem != jsontext.OK:
		s.Problem = s.describe(problem, text, end)
	case s.Offsets().Repeated:
		s.Problem = &Problem{Cause: "it has the key of the rows twice"}
	default:
		s.recordObject(text[:end])
		s.passLines(size)
		s.mode = betweenRows
		return again
	}
	s.Problem.Cause = "the object around the rows is broken: " + s.Problem.Cause
	s.suspended = false
	if problem == jsontext.OK || s.options.Reply { // the rows already returned are the wrong ones, or may be incomplete
		return s.brokenAt(size)
	}
	s.recordFailure(size)
	return s.badElement(size)
}

// recordObject counts a valid object at the top level of a reply, and keeps the first.
func (s *Splitter) recordObject(text string) {
	if !s.options.Reply {
		return
	}
	s.objects++
	if s.objects == 1 {
		s.firstObject = strings.Clone(text)
	}
}

// OnlyObject returns the text of a reply's one object, without the rows that were streamed.
// It is empty if the reply has had none, or several.
func (s *Splitter) OnlyObject() string {
	if s.objects != 1 {
		return ""
	}
	return s.firstObject
}
