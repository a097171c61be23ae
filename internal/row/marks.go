package row

import (
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/fuzzy"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// Marks is what the input, search and tag have said of a row. Once a row has them they never change.
type Marks struct {
	Score      float64
	Matches    []Match // only for Hits
	Tags       []semantics.Value
	TagNumbers []int32 // rising

	Prefix, Stream string
	Time           semantics.Value
}

// A Match is where the words of a search were found in one string.
type Match struct {
	Field string
	Item  int
	Text  string
	Spans []fuzzy.Span
}

// Copy returns marks that may be changed. m may be nil, as it may for Size.
func (m *Marks) Copy() *Marks {
	if m == nil {
		return new(Marks)
	}
	return new(*m)
}

// Size is roughly what keeping the marks costs.
func (m *Marks) Size() int {
	if m == nil {
		return 0
	}
	size := mem.SizeOf[Marks]() + len(m.Prefix) + len(m.Tags)*(semantics.ValueSize+4)
	for _, match := range m.Matches {
		size += mem.SizeOf[Match]() + len(match.Text) + len(match.Spans)*mem.SizeOf[fuzzy.Span]()
	}
	return size
}

// Value returns what a query reads as $score or $tags.
func (m *Marks) Value(mark field.Mark) semantics.Value {
	if mark == field.Score {
		return semantics.Float(m.Score)
	}
	return semantics.List(m.Tags)
}
