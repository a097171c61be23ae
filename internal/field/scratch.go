package field

import (
	"sync/atomic"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// Scratch is the memory behind lists and unescaped strings, reused so that
// reading allocates nothing. They stay valid until it is released.
type Scratch struct {
	// Stop, once it is set, cuts a chain of readings short with a bad value. It may be nil.
	Stop *atomic.Bool

	values []semantics.Value
	bytes  []byte

	json         semantics.JSONReader
	coded, plain []byte // the last long string that was unescaped, which the next field may read again
}

// A Level is how much of a Scratch is in use. The zero Level is none.
type Level struct{ values, bytes int }

// Level returns how much is in use.
func (s *Scratch) Level() Level { return Level{len(s.values), len(s.bytes)} }

// Size returns how many bytes are in use.
func (s *Scratch) Size() int { return len(s.values)*semantics.ValueSize + len(s.bytes) }

// Release frees what was taken since the level was read.
func (s *Scratch) Release(to Level) { s.values, s.bytes = s.values[:to.values], s.bytes[:to.bytes] }

// Keep returns a copy of values that is valid until its release.
func (s *Scratch) Keep(values []semantics.Value) []semantics.Value {
	start := len(s.values)
	s.values = append(s.values, values...)
	return s.values[start:]
}

func (s *Scratch) add(v semantics.Value) {
	if v.Kind() != semantics.KindMissing {
		s.values = append(s.values, v)
	}
}

// listFrom returns what was added since start, or missing if nothing was.
func (s *Scratch) listFrom(start int) (list semantics.Value, many bool) {
	if len(s.values) == start {
		return semantics.Value{}, false
	}
	return semantics.List(s.values[start:]), true
}

func (s *Scratch) unescape(text string) string {
	const shortestKept, longestKept = 128, 64 << 10
	start := len(s.bytes)
	if text == jsontext.AsString(s.coded) {
		s.bytes = append(s.bytes, s.plain...)
	} else if s.bytes = jsontext.AppendUnescaped(s.bytes, text); shortestKept <= len(text) && len(text) <= longestKept {
		s.coded, s.plain = append(s.coded[:0], text...), append(s.plain[:0], s.bytes[start:]...)
	}
	return jsontext.AsString(s.bytes[start:])
}
