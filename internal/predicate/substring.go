package predicate

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

func (op Op) ofStrings() func(s, part string) bool {
	switch op {
	case StartsWith:
		return strings.HasPrefix
	case EndsWith:
		return strings.HasSuffix
	}
	return contains
}

func stringTest(op Op, operand string, ignoreCase bool) Predicate {
	holds := op.ofStrings()
	if ignoreCase {
		holds = rewriting(casefold.Append, holds)
		operand = string(casefold.Append(nil, operand))
	}
	return func(v semantics.Value, _ *time.Time) Truth {
		return unlessBad(v, v.Kind() == semantics.KindString && holds(v.Str(), operand))
	}
}

// contains is a faster strings.Contains for short texts, such as log messages. That function stops at every copy
// of the first byte of part. This one looks for the first and last bytes together, at eight positions at once.
func contains(s, part string) bool {
	const longest = 256
	reach := len(part) - 1
	last := len(s) - reach - 8
	if reach < 1 || last < 0 || len(s) > longest {
		return strings.Contains(s, part)
	}
	head, tail := uint64(part[0])*jsontext.Lows, uint64(part[reach])*jsontext.Lows
	for next := 0; next < last+8; next += 8 {
		i := min(next, last)
		differences := (jsontext.Word(s, i) ^ head) | (jsontext.Word(s, i+reach) ^ tail)
		for places := (differences - jsontext.Lows) &^ differences & jsontext.Highs; places != 0; places &= places - 1 {
			if strings.HasPrefix(s[i+jsontext.First(places):], part) {
				return true
			}
		}
	}
	return false
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// rewriting returns a test that applies rewrite to a string, in a pooled buffer, and then applies holds.
func rewriting(rewrite func([]byte, string) []byte, holds func(s, operand string) bool) func(s, operand string) bool {
	return func(s, operand string) bool {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		*buffer = rewrite(slices.Grow((*buffer)[:0], len(s)), s)
		return holds(jsontext.AsString(*buffer), operand)
	}
}
