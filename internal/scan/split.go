package scan

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// Event is what a Splitter found next.
type Event uint8

// The events. After Broken, the input cannot be read any further.
const (
	again   Event = iota // nothing to report yet
	Drained              // the text that was fed has no more to give
	Row
	BadRow
	Broken
)

type mode uint8

const (
	betweenRows  mode = iota
	recovering        // only the first column can begin a row
	skippingLine      // the rest of a bad one
	beforeFirstElement
	beforeElement
	afterElement
	skippingElement // the rest of a bad one
	leavingEnvelope
)

// A Splitter turns a stream of text into rows and bad rows. How the stream is
// cut into pieces changes neither those nor, beyond a constant, the time taken.
type Splitter struct {
	Scanner
	Envelope *Envelope // or nil

	// The last event: the text of a Row or the problem, and where it is.
	Text         string
	Problem      *Problem
	Line, Column int // counting from 1; Column in bytes

	data  string
	final bool
	pos   int
	base  int64 // the offset of data in the stream, as the other int64s are offsets
	mode  mode
	shell []byte // the envelope so far, less the rows being streamed

	lacksShell bool // s was restarted inside an envelope, and cannot leave it until it Follows
	layout     Layout
	longest    int // of the rows since Layout was last called

	// Of a Reply: how many objects it has at the top level, and the first.
	objects     int
	firstObject string

	breaks    int // how many line breaks lie before pos
	lineStart int64
	midLine   bool  // something other than white space has been taken from this line
	failedAt  int64 // a row that begins before this must end on its own line

	// How far looking ahead has come, so that it does not start again with each piece.
	searchedTo int64
	blankTo    [2]int64
}

// Breaks returns how many line breaks s has passed.
func (s *Splitter) Breaks() int { return s.breaks }

// Feed gives s more text, which must begin with its Rest. After final text there is no more.
func (s *Splitter) Feed(data string, final bool) {
	s.base, s.data, s.pos, s.final = s.offset(), data, 0, final
}

// Rest returns the text that s cannot judge until it has more.
func (s *Splitter) Rest() string { return s.data[s.pos:] }

func (s *Splitter) offset() int64 { return s.base + int64(s.pos) }

// Next moves to the next event.
func (s *Splitter) Next() Event {
	// JSON Lines: the next row begins on the next line.
	if rest := s.data[s.pos:]; len(rest) > 2 && rest[:3] == "\n{\"" && s.mode == betweenRows {
		s.newLine()
		if event := s.row(); event != again {
			return event
		}
	}
	for {
		var event Event
		switch s.mode {
		case betweenRows, recovering:
			event = s.outsideArray()
		case skippingLine:
			event = s.skipLine()
		case skippingElement:
			event = s.skipElement()
		case leavingEnvelope:
			event = s.leaveEnvelope()
		default:
			event = s.insideArray()
		}
		if event != again {
			return event
		}
	}
}

func (s *Splitter) newLine() {
	s.pos++
	s.breaks++
	s.lineStart, s.midLine = s.offset(), false
}

// pass moves over n bytes, which hold some line breaks.
func (s *Splitter) pass(n, breaks int) {
	if breaks > 0 {
		s.breaks += breaks
		s.lineStart = s.offset() + int64(strings.LastIndexByte(s.data[s.pos:s.pos+n], '\n')+1)
	}
	s.pos, s.midLine = s.pos+n, true
}

// skipBlank passes white space, and a BOM at the start of a line. It reports
// whether it came to something else.
func (s *Splitter) skipBlank() bool {
	for s.pos < len(s.data) {
		switch rest := s.data[s.pos:]; {
		case rest[0] == '\n':
			s.newLine()
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
			s.pos++
		case rest[0] != bom[0] || s.offset() != s.lineStart:
			return true
		case strings.HasPrefix(rest, bom):
			s.pos += len(bom)
			s.lineStart = s.offset()
		default:
			return s.final || !strings.HasPrefix(bom, rest)
		}
	}
	return false
}

func (s *Splitter) locate() { s.Line, s.Column = s.breaks+1, int(s.offset()-s.lineStart)+1 }

func (s *Splitter) outsideArray() Event {
	if s.paused {
		return s.row()
	}
	if !s.skipBlank() {
		return Drained
	}
	first, mayHavePrefix := s.data[s.pos], s.options.SkipPrefix && !s.midLine
	var opening byte
	if (first == '{' || first == '[') && (s.mode == betweenRows || s.offset() == s.lineStart) {
		if first == '{' && !mayHavePrefix {
			return s.row()
		}
		var known bool
		if opening, known = s.opening(); !known {
			if s.final {
				return s.broken(jsontext.Incomplete, 0)
			}
			return Drained
		}
		// {} and [] may also be the start of a prefix.
		if opening == '"' || opening != 0 && !mayHavePrefix {
			return s.enter()
		}
	}
	const hintRange = 4096
	reach := hintRange
	if mayHavePrefix {
		reach = s.options.MaxRowBytes
	}
	at, known := s.findOnLine(`{"`, reach)
	switch {
	case !known:
		return Drained
	case at >= 0 && mayHavePrefix:
		s.pos = at
		return s.row()
	case opening != 0:
		return s.enter()
	}
	s.locate()
	s.Problem, s.mode = s.describeJunk(at), skippingLine
	return s.badLine(false)
}

// enter begins the row or the array of rows at pos.
func (s *Splitter) enter() Event {
	if s.data[s.pos] == '{' {
		return s.row()
	}
	s.pass(1, 0)
	s.mode = beforeFirstElement
	return again
}

// opening looks past the bracket at pos. If that begins a row or an array of
// rows, it returns the quote or closing bracket that shows it, and else 0.
func (s *Splitter) opening() (shownBy byte, known bool) {
	at, wanted := s.pos, `"}`
	if s.data[at] == '[' {
		wanted = "{]"
	}
	for k := 0; ; k, wanted = k+1, `"}` {
		at = jsontext.SkipSpace(s.data, int(max(int64(at+1), s.blankTo[k]-s.base)))
		s.blankTo[k] = s.base + int64(at)
		switch {
		case at-s.pos > s.options.MaxRowBytes:
			return 0, true
		case at == len(s.data):
			return 0, s.final && !s.options.Reply
		case strings.IndexByte(wanted, s.data[at]) < 0:
			return 0, true
		case s.data[at] != '{':
			return s.data[at], true
		}
	}
}

// findOnLine looks for two bytes on the rest of the line, at most reach bytes on.
func (s *Splitter) findOnLine(pair string, reach int) (at int, known bool) {
	from := int(max(int64(s.pos), s.searchedTo-s.base))
	line, _, ended := strings.Cut(s.data[from:s.pos+min(reach, len(s.data)-s.pos)], "\n")
	if i := strings.Index(line, pair); i >= 0 {
		return from + i, true
	}
	if known = ended || s.final || len(s.data)-s.pos >= reach; !known {
		s.searchedTo = s.base + int64(len(s.data)-1)
	}
	return -1, known
}

// describeJunk explains the text at pos, which has the start of an object at objectAt, or none.
func (s *Splitter) describeJunk(objectAt int) *Problem {
	rest := s.Rest()
	switch {
	case s.offset() == 0 && (strings.HasPrefix(rest, "\xFF\xFE") || strings.HasPrefix(rest, "\xFE\xFF")):
		return &Problem{"the input is UTF-16", "convert it to UTF-8"}
	case s.offset() == 0 && strings.HasPrefix(rest, "\x1F\x8B"):
		return &Problem{"the input is compressed with gzip", "decompress it"}
	case s.midLine:
		return &Problem{Cause: "the text after a row is not a JSON object"}
	case objectAt == s.pos:
		return &Problem{Cause: "after a bad row, an object must begin in the first column"}
	case objectAt >= 0 && !s.options.SkipPrefix:
		return &Problem{notAnObject, "to read the object later on the line, use the SkipPrefix option"}
	}
	return &Problem{Cause: notAnObject}
}

// row attempts the object at pos, outside an array.
func (s *Splitter) row() Event {
	text := s.data[s.pos:]
	end, problem := s.scan(text, s.offset() < s.failedAt)
	if s.Envelope != nil && s.enterEnvelope(text, end) {
		return again
	}
	s.locate()
	if problem == jsontext.OK {
		s.Text, s.mode = text[:end], betweenRows
		s.noteObject(s.Text)
		s.noteRow(topLevel, end, s.validator.Lines)
		s.pass(end, s.validator.Lines)
		return Row
	}
	if s.paused && !s.final {
		return Drained
	}
	if s.Problem = s.describe(problem, text, end); problem == jsontext.Incomplete {
		end = len(text)
	} else if breaks := s.validator.Lines; breaks > 0 {
		s.Problem.Cause += fmt.Sprintf(", %d line(s) further on", breaks)
	} else if problem != tooLong {
		s.Column += end
	}
	if problem == tooLong && s.Envelope != nil {
		s.Problem.Fix = "only an array at a path of plain keys is streamed: check the path, or " + s.Problem.Fix
	}
	s.failedAt, s.mode, s.paused = max(s.failedAt, s.offset()+int64(end)), skippingLine, false
	return s.badLine(problem == jsontext.Incomplete)
}

// badLine is BadRow, unless it shows that a reply did not come whole.
func (s *Splitter) badLine(isCut bool) Event {
	if s.options.QuoteLines {
		s.Problem.Cause += ": " + quoteLine(s.Rest())
	}
	if s.options.Reply && (isCut || s.Envelope != nil) {
		return Broken
	}
	return BadRow
}

func (s *Splitter) skipLine() Event {
	i := strings.IndexByte(s.data[s.pos:], '\n')
	if i < 0 {
		s.pos = len(s.data)
		return Drained
	}
	s.pos, s.mode = s.pos+i, recovering
	return again
}
