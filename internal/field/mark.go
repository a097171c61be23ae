package field

import "github.com/winnow/winnow/semantics"

// A Mark is something that a step says of a row without writing to it. Later
// steps read it as a field of this name.
type Mark string

// The marks of search and tag.
const (
	Score Mark = "$score"
	Tags  Mark = "$tags"
)

// Names reports whether f's path begins with a mark's name. In quotes, that is always the row's own key.
func (f *Field) Names(mark Mark) bool {
	return !f.Path.IsRoot() && !f.Path.segments[0].quoted && f.Path.segments[0].key == string(mark)
}

// OnMark returns f for a place in a query where its first segment means a mark.
func (f *Field) OnMark(mark Mark) *Field {
	marked := *f
	marked.Mark = mark
	return &marked
}

// WalkMark is Walk for a path that begins with a mark, given the mark's value.
func (p Path) WalkMark(mark semantics.Value, s *Scratch) (semantics.Value, bool) {
	if p.Len() == 1 {
		return mark, false
	}
	return p.walkFrom(mark, 1, s)
}
