package sample

import (
	"strconv"
	"strings"
)

// Numbered joins n copies of a text, each with its number in place of "#".
func Numbered(text, separator string, n int) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.ReplaceAll(text, "#", strconv.Itoa(i))
	}
	return strings.Join(copies, separator)
}

// Wrapped applies wrap to inner n times.
func Wrapped[T any](inner T, n int, wrap func(T) T) T {
	for range n {
		inner = wrap(inner)
	}
	return inner
}

// NestedText puts n openers before a text, and n closers after it.
func NestedText(opener, inner, closer string, n int) string {
	return strings.Repeat(opener, n) + inner + strings.Repeat(closer, n)
}

// An Endless repeats a text after its start, and counts what it has given.
type Endless struct {
	rest, again string
	Given       int // bytes
}

// NewEndless returns a reader of start, and then of again for ever.
func NewEndless(start, again string) *Endless {
	return &Endless{rest: start, again: strings.Repeat(again, 1<<16/len(again)+1)}
}

func (e *Endless) Read(p []byte) (int, error) {
	if e.rest == "" {
		e.rest = e.again
	}
	n := copy(p, e.rest)
	e.rest, e.Given = e.rest[n:], e.Given+n
	return n, nil
}
