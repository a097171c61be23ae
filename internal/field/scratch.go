package field

import (
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// Scratch is the memory behind lists and unescaped strings, reused so that
// reading allocates nothing. They stay valid until it is released.
type Scratch struct {
	// Limit bounds the lists. Past it, a field gives one bad value.
	semantics.Limit
	// Overflowed is set once something has been too large for the limit.
	Overflowed bool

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
		s.values = append(mem.Grow(s.values, 1), v)
	}
}

// Exceeded returns why a list may not grow, given how many bytes of it lie outside the scratch, or else nil.
func (s *Scratch) Exceeded(outside int) *semantics.Fault {
	fault := s.Check(s.Size() + outside)
	s.note(fault)
	return fault
}

func (s *Scratch) note(fault *semantics.Fault) {
	if fault == semantics.ErrTooLarge {
		s.Overflowed = true
	}
}

// AppendKey is that of v, within what is left of the limit.
func (s *Scratch) AppendKey(dst []byte, v semantics.Value) ([]byte, *semantics.Fault) {
	if v.IsScalar() {
		return v.AppendKey(dst)
	}
	key, fault := v.AppendKeyWithin(dst, s.Less(s.Size()))
	s.note(fault)
	return key, fault
}

// listFrom returns what was added since start, or missing if nothing was.
func (s *Scratch) listFrom(start int, from origin) (list semantics.Value, many bool) {
	if fault := s.Exceeded(0); fault != nil {
		s.values = s.values[:start]
		return semantics.Faulty(fault), false
	}
	if len(s.values) == start {
		return semantics.Value{}, false
	}
	return semantics.ListFrom(from.encode(), s.values[start:]), true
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
