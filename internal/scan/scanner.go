// Package scan finds the rows in raw JSON, validates them, and records where the
// fields that a query reads lie. It does no I/O, and decodes nothing.
package scan

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// Options says what input is accepted.
type Options struct {
	Lenient     bool
	SkipPrefix  bool
	KeepText    bool // a line that is not JSON is a Text event
	KeepPrefix  bool // the Splitter records its Prefix
	Reply       bool // the input is a server's reply, so truncation fails it whole
	QuoteLines  bool // the Cause of a bad line shows its start
	MaxRowBytes int
	MaxDepth    int
}

// A Problem is why some text is not a row.
type Problem struct {
	Cause, Fix string
	IsLimit    bool // the text may well be JSON, which an option would let through
}

// These extend the problems that the Validator knows.
const (
	tooLong jsontext.Problem = 0xFF - iota
	cutLine
)

// A Scanner validates one row at a time: by its shape if that is known, and in
// full if not.
type Scanner struct {
	Shapes    *Shapes
	options   Options
	validator jsontext.Validator
	suspended bool
	window    *window // nil until there are shapes to replay, and without vector instructions
	buffer    lineBuffer

	isUnshaped    bool // a replay of the next row has just failed, and need not be tried again
	ignoresLimits bool // enforce no limit but MaxRowBytes
}

// NewScanner returns a scanner that records the offsets of keys. Set its Shapes before use.
func NewScanner(options Options, keys *jsontext.Keys) Scanner {
	return Scanner{options: options, validator: jsontext.Validator{Keys: keys, Lenient: options.Lenient}}
}

// Offsets returns the field offsets of the last valid row.
func (s *Scanner) Offsets() *jsontext.Offsets { return &s.validator.Offsets }

// KeysAdded must be called after keys are added. It flags the offsets of a half-scanned row as unreliable.
func (s *Scanner) KeysAdded() {
	*s.Shapes = Shapes{}
	v := &s.validator
	v.Bounds, v.Repeated = make([]int, 2*v.Keys.Len()), true
}

// scan returns the end of the value that begins text, or the place of a
// problem. After Incomplete, the next call goes on with the same value.
func (s *Scanner) scan(text string, oneLine bool) (int, jsontext.Problem) {
	v, capped := &s.validator, len(text) > s.options.MaxRowBytes
	if capped {
		text = text[:s.options.MaxRowBytes]
	}
	if !s.suspended {
		v.Offsets.Reset(v.Keys)
		if !oneLine && !s.isUnshaped {
			if size := s.Shapes.replay(text, &v.Offsets, v.Lenient, s.openWindow()); size > 0 {
				s.Shapes.unpaidBytes -= int64(size)
				return size, jsontext.OK
			}
		}
		s.isUnshaped = false
		v.Reset()
		v.OneLine, v.MaxDepth = oneLine, s.options.MaxDepth
	}
	resumed := s.suspended // then its shape was never tried and may already be known, so it is not learned
	end, problem := v.Run(text)
	for s.ignoresLimits && problem.Passable() && (problem != jsontext.TooDeep || v.MaxDepth < deepestSkipped) {
		v.MaxDepth = deepestSkipped
		resumed = true // a row over a limit must not be learned either
		end, problem = v.Run(text)
	}
	if problem == jsontext.Incomplete && capped {
		end, problem = len(text), tooLong
	}
	s.suspended = problem == jsontext.Incomplete
	if problem == jsontext.OK && text[0] == '{' && !resumed {
		s.Shapes.unpaidBytes -= int64(end)
		s.Shapes.learn(text[:end], v.Keys)
	}
	return end, problem
}

// openWindow returns the window for a replay, or nil.
func (s *Scanner) openWindow() *window {
	if hasVectors && s.window == nil && s.Shapes.first != nil {
		s.window = new(window)
	}
	return s.window
}

func (s *Scanner) describe(problem jsontext.Problem, text string, at int) *Problem {
	switch problem {
	case tooLong:
		return s.TooLong()
	case cutLine:
		return &Problem{Cause: "the JSON is cut short at the end of a line"}
	}
	described := &Problem{Cause: s.validator.Describe(problem, text, at)}
	switch problem {
	case jsontext.NonFinite, jsontext.BadUTF8:
		described.Fix, described.IsLimit = "use the Lenient option", true
	case jsontext.TooDeep:
		described.Fix, described.IsLimit = "raise the MaxDepth option", true
	case jsontext.BadEscape:
		if strings.HasPrefix(text[at:], `\x`) {
			described.Cause = `a string has a \x escape, which JSON lacks`
			described.Fix = "if nginx wrote it, add escape=json to its log_format"
		}
	}
	return described
}

// TooLong returns the problem of a row over MaxRowBytes.
func (s *Scanner) TooLong() *Problem {
	return &Problem{fmt.Sprintf("the row is longer than %d bytes", s.options.MaxRowBytes), "raise the MaxRowBytes option", true}
}

// One validates text as exactly one row, and returns that without the white space around it.
func (s *Scanner) One(text string) (string, *Problem) {
	text = strings.TrimPrefix(text, bom)
	text = text[jsontext.SkipSpace(text, 0):]
	if text == "" || text[0] != '{' {
		return "", &Problem{Cause: notAnObject}
	}
	s.suspended = false
	s.window.forget()
	end, problem := s.scan(text, false)
	s.window.forget() // so that it does not keep the caller's text alive
	if problem != jsontext.OK {
		return "", s.describe(problem, text, end)
	}
	if jsontext.SkipSpace(text, end) < len(text) {
		return "", &Problem{Cause: "there is more text after the object"}
	}
	return text[:end], nil
}

const (
	bom         = "\uFEFF"
	notAnObject = "the text is not a JSON object"
)
