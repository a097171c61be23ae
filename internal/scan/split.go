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
	Drained              // the Splitter needs more text
	Row
	BadRow
	Broken
	Text // a line that is not JSON, under KeepText. It is valid until the next event
)

type mode uint8

const (
	betweenRows  mode = iota
	skippingLine      // the rest of a bad line
	beforeArray
	beforeFirstElement
	beforeElement
	afterElement
	skippingElement // the rest of a bad element
	atArrayError
	leavingEnvelope
)

// A Splitter turns a stream of text into rows and bad rows. If it CanWait, how the
// stream is cut into chunks changes neither those nor, beyond a constant, the time taken.
type Splitter struct {
	Scanner
	Envelope *Envelope // or nil
	// CanWait says that more text always comes soon, as from a file. Otherwise a row at the end
	// of the text is returned at once, unless something suggests that it is a fragment.
	CanWait bool

	// The last event: the text of a Row or the problem, and where it is.
	Text         string
	Problem      *Problem
	Line, Column int // counting from 1; Column in bytes
	// Prefix is that of the event's line, under KeepPrefix.
	Prefix string

	data  string
	final bool
	next  byte // the one after data, or 0 if that is not known
	pos   int
	base  int64 // the offset of data in the stream; every int64 field is such an offset
	mode  mode
	inRun bool // the last event was a row alone on its line, so Next may take its fast path
	valid int  // the length of the value at pos, while it waits for the text after it

	breaks    int // how many line breaks lie before pos
	lineStart int64
	indent    int  // of this line, or of the object after its prefix
	midLine   bool // something other than white space has been taken from this line
	prefixed  bool // pos is just after a prefix

	history
	damage
	lookahead
	textLine
	passing
	shell   shell
	layout  Layout
	longest int // of the rows since Layout was last called

	// For a Reply: how many top-level objects it has had, and the first of them.
	objects     int
	firstObject string
}

// Breaks returns how many line breaks s has passed.
func (s *Splitter) Breaks() int { return s.breaks }

// Feed gives s more text, which must begin with its Rest. After final text there is no more.
func (s *Splitter) Feed(data string, final bool) {
	s.base, s.data, s.pos, s.final, s.next = s.offset(), data, 0, final, 0
	s.window.forget()
	if s.Envelope != nil {
		s.Envelope.Inner.window.forget()
	}
}

// Foresee tells s the byte after the text that was fed, so that the last row need not wait for it.
func (s *Splitter) Foresee(next byte) { s.next = next }

// Rest returns the text that s has not consumed, and needs again with more after it.
func (s *Splitter) Rest() string { return s.data[s.pos:] }

func (s *Splitter) offset() int64 { return s.base + int64(s.pos) }

// Next moves to the next event.
func (s *Splitter) Next() Event {
	if rest := s.data[s.pos:]; s.inRun && len(rest) > 2 && rest[:3] == "\n{\"" {
		// This is the fast path for plain JSON Lines, where most of the time goes.
		s.newLine()
		text := rest[1:]
		end, problem := s.scan(text, false)
		if problem == jsontext.OK && s.validator.Lines == 0 && strings.HasPrefix(text[end:], "\n{") {
			s.Text = text[:end]
			s.Line = s.breaks + 1
			s.longest = max(s.longest, end)
			s.pos += end
			s.midLine = true
			return Row
		}
		if event := s.scannedRow(end, problem); event != again {
			return event
		}
	}
	s.inRun = false
	for {
		var event Event
		switch s.mode {
		case betweenRows:
			event = s.outsideArray()
		case skippingLine:
			event = s.skipLine()
		case beforeArray:
			event = s.enterArray()
		case beforeFirstElement, beforeElement, afterElement:
			event = s.insideArray()
		case skippingElement:
			event = s.skipElement()
		case atArrayError:
			event = s.leaveBrokenArray()
		case leavingEnvelope:
			event = s.leaveEnvelope()
		}
		if event == Drained && s.final {
			return s.end()
		}
		if event != again {
			return event
		}
	}
}

func (s *Splitter) newLine() {
	s.pos++
	s.breaks++
	s.lineStart, s.indent, s.midLine = s.offset(), 0, false
}

// pass consumes n bytes, which contain the given number of line breaks.
func (s *Splitter) pass(n, breaks int) {
	if breaks > 0 {
		s.breaks += breaks
		s.lineStart = s.offset() + int64(strings.LastIndexByte(s.data[s.pos:s.pos+n], '\n')+1)
	}
	s.pos += n
	s.midLine, s.prefixed, s.valid = true, false, 0
}

func (s *Splitter) passLines(n int) { s.pass(n, strings.Count(s.data[s.pos:s.pos+n], "\n")) }

// isSeparator is true of the NUL bytes that a crash leaves, and of RFC 7464's record separator.
// No JSON holds either, so the text after one starts afresh, as a line does.
func isSeparator(c byte) bool { return c == 0 || c == 0x1E }

// skipBlank passes white space, separators, and a BOM at the start of a line. It
// reports whether it came to something else.
func (s *Splitter) skipBlank() bool {
	for s.pos < len(s.data) {
		switch rest := s.data[s.pos:]; {
		case rest[0] == '\n':
			s.newLine()
		case rest[0] == ' ' || rest[0] == '\t':
			s.pos++
			if !s.midLine {
				s.addIndent(rest[0])
			}
		case rest[0] == '\r':
			s.pos++
		case isSeparator(rest[0]):
			s.pos++
			s.indent, s.midLine = 0, false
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
	if s.suspended || s.valid > 0 {
		return s.row()
	}
	if !s.skipBlank() {
		return Drained
	}
	first, mayHavePrefix := s.data[s.pos], s.options.SkipPrefix && !s.midLine
	if mayHavePrefix {
		s.Prefix = ""
	}
	if first == '{' && !mayHavePrefix {
		return s.row()
	}
	var opening byte
	if first == '{' || first == '[' {
		var known bool
		opening, known = s.opening()
		switch {
		case !known && s.final:
			return s.breakArray(jsontext.Incomplete, 0)
		case !known:
			return Drained
		case opening == '"' || opening != 0 && !mayHavePrefix: // {} and [] may also be the start of a prefix
			return s.enter()
		}
	}
	at, known := s.findObject(mayHavePrefix)
	if !known {
		return Drained
	}
	isNested := at >= 0 && leadsToValue(s.data[s.pos:at], s.open != nothingOpen || s.lastByte == '{')
	switch {
	case at >= 0 && mayHavePrefix && !isNested:
		s.skipPrefix(at)
		return s.row()
	case opening != 0:
		return s.enter()
	}
	s.locate()
	s.Problem = s.describeJunk(at >= 0, isNested)
	if first == '[' && !s.midLine {
		return s.badBracket()
	}
	if first == '}' && !s.midLine {
		s.recordListed()
	}
	return s.badLine(false)
}

// enter begins the row or the array of rows at pos.
func (s *Splitter) enter() Event {
	if s.data[s.pos] == '{' {
		return s.row()
	}
	s.mode = beforeArray
	s.preview.Reset()
	return again
}

// describeJunk explains the text at pos, which may have an object later on its line.
func (s *Splitter) describeJunk(hasObject, isNested bool) *Problem {
	rest := s.Rest()
	switch {
	case s.offset() == 0 && (strings.HasPrefix(rest, "\xFF\xFE") || strings.HasPrefix(rest, "\xFE\xFF")):
		return &Problem{"the input is UTF-16", "convert it to UTF-8", true}
	case s.offset() == 0 && strings.HasPrefix(rest, "\x1F\x8B"):
		return &Problem{"the input is compressed with gzip", "decompress it", true}
	case s.midLine:
		return &Problem{Cause: "the text after a row is not a JSON object"}
	case isNested:
		return &Problem{Cause: partOfRow}
	case hasObject:
		return &Problem{Cause: notAnObject, Fix: "to read the object later on the line, use the SkipPrefix option"}
	}
	return &Problem{Cause: notAnObject}
}

// row attempts the object at pos, outside an array.
func (s *Splitter) row() Event {
	if s.valid > 0 {
		return s.scannedRow(s.valid, jsontext.OK)
	}
	if s.indent > 0 {
		s.seekElements()
	}
	text := s.data[s.pos:]
	end, problem := s.scan(text, s.isUnclosed())
	if s.Envelope != nil && s.enterEnvelope(text, end, problem) {
		return again
	}
	return s.scannedRow(end, problem)
}

// scannedRow deals with the object at pos, whose scan has stopped at end.
func (s *Splitter) scannedRow(end int, problem jsontext.Problem) Event {
	s.inRun = false
	if problem != jsontext.OK {
		return s.failRow(problem, end)
	}
	text, breaks := s.data[s.pos:], s.validator.Lines
	s.locate()
	if s.indent > 0 && s.hasNewIndent() || mayGoOn(text[end:]) {
		if event := s.classify(end); event != Row {
			return event
		}
	}
	s.Text = text[:end]
	s.recordObject(s.Text)
	s.recordRow(topLevel, end, breaks)
	s.accept(breaks > 0 || s.Envelope != nil && s.hasRowsKey())
	s.inRun = s.Column == 1 && breaks == 0 && s.Envelope == nil && s.unclosed == nil && s.objects != 1
	s.pass(end, breaks)
	return Row
}

// failRow reports the object at pos, whose scan has stopped at end, unless more text may complete it.
func (s *Splitter) failRow(problem jsontext.Problem, end int) Event {
	if s.suspended && !s.final {
		return Drained
	}
	s.locate()
	s.Problem = s.describe(problem, s.Rest(), end)
	switch breaks := s.validator.Lines; {
	case problem == jsontext.Incomplete:
		end = len(s.Rest())
	case breaks > 0:
		s.Problem.Cause += fmt.Sprintf(", %d line(s) further on", breaks)
	case problem != tooLong:
		s.Column += end
	}
	if problem == tooLong && s.Envelope != nil {
		s.Problem.Fix = "only an array at a path of plain keys is streamed: check the path, or " + s.Problem.Fix
	}
	if !s.looksNested() {
		s.rowIndents.add(s.indent) // a row began here, though it did not end
	}
	s.suspended = false
	s.recordFailure(end)
	return s.badLine(problem == jsontext.Incomplete)
}

// badLine starts to skip the line at pos. It returns BadRow, or Broken if the line shows that a reply is incomplete.
func (s *Splitter) badLine(isCut bool) Event {
	if s.options.KeepText && !s.Problem.IsLimit {
		s.beginText()
	} else if s.options.QuoteLines {
		s.Problem.Cause += ": " + QuoteLine(s.Rest())
	}
	s.badIndents.add(s.indent)
	s.mode, s.prefixed, s.lastByte = skippingLine, false, 0
	s.array.hasTail = s.array.isBroken
	if s.options.Reply && (isCut || s.Envelope != nil) {
		return Broken
	}
	if s.isKeeping {
		return again
	}
	return BadRow
}

// skipLine passes the rest of a bad line. It stops early at a separator before
// a bracket, since a writer that restarts after a crash goes on from there.
func (s *Splitter) skipLine() Event {
	rest := s.Rest()
	size, ends := lengthOfBadLine(rest, s.final)
	s.recordLastByte(rest[:size])
	s.pos += size
	if ends {
		s.endBadLine()
	}
	switch {
	case s.isKeeping:
		return s.keepText(ends || s.final)
	case ends:
		return again
	}
	return Drained
}

// lengthOfBadLine returns how many bytes of text continue the current bad line, and whether the line ends there.
func lengthOfBadLine(text string, final bool) (size int, ends bool) {
	for i := range len(text) {
		switch c := text[i]; {
		case c >= ' ':
		case c == '\n':
			return i, true
		case !isSeparator(c):
		case i+2 < len(text):
			if (text[i+1] == '{' || text[i+1] == '[') && text[i+2] != 0 { // in UTF-16, every other byte is 0
				return i, true
			}
		case !final && !strings.HasSuffix(text, "\n"):
			return i, false
		}
	}
	return len(text), false
}
