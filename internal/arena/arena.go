// Package arena has the reusable memory in which one goroutine evaluates expressions.
package arena

import (
	"cmp"
	"fmt"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// An Arena holds the lists and strings that are made of a row, so that evaluation
// allocates nothing. They stay valid until it is released.
type Arena struct {
	// Limit bounds its size. Past that, an expression gives one bad value.
	semantics.Limit
	// Overflowed is set once something has been too large for the limit.
	Overflowed bool

	// Largest bounds the bytes of one string, array or object that a function or a step makes. If it is 0, DefaultLargest does.
	Largest int

	// Values and Text may be appended to.
	Values []semantics.Value
	Text   []byte

	JSON  semantics.JSONReader
	Split Split

	escaped, unescaped []byte // the last long string that was unescaped, which the next field may read again
}

// A Level is how much of an Arena is in use. The zero Level is none.
type Level struct{ values, bytes int }

// Level returns how much is in use.
func (a *Arena) Level() Level { return Level{len(a.Values), len(a.Text)} }

// Size returns how many bytes are in use.
func (a *Arena) Size() int { return len(a.Values)*semantics.ValueSize + len(a.Text) }

// Release frees what was taken since the level was read.
func (a *Arena) Release(to Level) { a.Values, a.Text = a.Values[:to.values], a.Text[:to.bytes] }

// Keep returns a copy of values that is valid until its release.
func (a *Arena) Keep(values []semantics.Value) []semantics.Value {
	start := len(a.Values)
	a.Values = append(a.Values, values...)
	return a.Values[start:]
}

// StringFrom returns as a string what has been appended to Text since it had the given length.
func (a *Arena) StringFrom(start int) semantics.Value {
	return semantics.BorrowedString(jsontext.AsString(a.Text[start:]))
}

// Exceeded returns a fault if more bytes would pass the limit, or the run has been stopped. Otherwise it returns nil.
func (a *Arena) Exceeded(more int) *semantics.Fault {
	fault := a.Check(a.Size() + more)
	a.Note(fault)
	return fault
}

// DefaultLargest is how long a row of raw JSON may be by default.
const DefaultLargest = 64 << 20

// Admit returns a fault if a new value of some bytes may not be made: if it would be larger than a row may be, or if
// Exceeded has one. Ask before building the value or, if its size cannot be known, with its size so far as it grows.
// unbuilt is how many of the bytes are not in the arena yet.
func (a *Arena) Admit(size, unbuilt int) *semantics.Fault {
	if fault := a.Exceeded(unbuilt); fault != nil {
		return fault
	}
	if largest := cmp.Or(a.Largest, DefaultLargest); size > largest {
		return &semantics.Fault{Err: fmt.Errorf("the value would take more than %d bytes, which is as large as a row may be", largest)}
	}
	return nil
}

// Note sets Overflowed if work under the limit has failed for its size. The fault may be nil.
func (a *Arena) Note(fault *semantics.Fault) {
	if fault == semantics.ErrTooLarge {
		a.Overflowed = true
	}
}

// AppendKey calls v.AppendKey, and fails if that would take more memory than the limit has left.
func (a *Arena) AppendKey(dst []byte, v semantics.Value) ([]byte, *semantics.Fault) {
	if v.IsScalar() {
		return v.AppendKey(dst)
	}
	key, fault := v.AppendKeyWithin(dst, a.Less(a.Size()))
	a.Note(fault)
	return key, fault
}

// Unescape returns the string that the inside of a JSON string spells.
func (a *Arena) Unescape(text string) string {
	const shortestKept, longestKept = 128, 64 << 10
	start := len(a.Text)
	if text == jsontext.AsString(a.escaped) {
		a.Text = append(a.Text, a.unescaped...)
		return jsontext.AsString(a.Text[start:])
	}
	a.Text = jsontext.AppendUnescaped(a.Text, text)
	if shortestKept <= len(text) && len(text) <= longestKept {
		a.escaped = append(a.escaped[:0], text...)
		a.unescaped = append(a.unescaped[:0], a.Text[start:]...)
	}
	return jsontext.AsString(a.Text[start:])
}
