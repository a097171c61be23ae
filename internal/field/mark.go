package field

import (
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// A Mark is something that a step says of a row without writing to it. Later
// steps read it as a field of this name.
type Mark string

// The marks of search and tag.
const (
	Score Mark = "$score"
	Tags  Mark = "$tags"
)

// The marks of raw input. A row's own key of such a name comes first.
const (
	File   Mark = "$file"
	Line   Mark = "$line"
	Prefix Mark = "$prefix"
	Time   Mark = "$time"
	Stream Mark = "$stream"
)

// TextKey is the key under which a row has a line of plain text.
const TextKey = "$text"

// InputMark returns the mark of raw input that the path begins with, or "".
func (p Path) InputMark() Mark {
	for _, mark := range [...]Mark{File, Line, Prefix, Time, Stream} {
		if p.Names(mark) {
			return mark
		}
	}
	return ""
}

// Names reports whether the path begins with a mark's name. In quotes, that is always the row's own key.
func (p Path) Names(mark Mark) bool {
	return !p.IsRoot() && !p.segments[0].quoted && p.segments[0].key == string(mark)
}

// WalkMark is Walk for a path that begins with a mark, given the mark's value.
func (p Path) WalkMark(mark semantics.Value, a *arena.Arena) (semantics.Value, bool) {
	if p.Len() == 1 {
		return mark, false
	}
	return p.walkFrom(mark, 1, a)
}
