// Package column holds what an index knows of its rows: a dictionary-coded
// column for a field, the ranks of its values, and the items inside its arrays.
// It finds rows as bitmaps, and leaves what a value means to package semantics.
package column

import (
	"errors"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// A Column is what a field gives for each row. It never changes.
type Column struct {
	// Values is the dictionary. One that is not a scalar only stands in for its kind.
	Values []semantics.Value
	// Codes has a code for each row, and from the next whole word on, for each candidate of the rows that have several.
	Codes []uint32
	// HasOnlyNumbers is true if every scalar is a number, null or missing.
	HasOnlyNumbers bool

	rows       int
	candidates spread
	valueBytes int
}

// several is the code of a row for which the field gives anything but one scalar.
const several = 0

var standIns = [...]semantics.Value{
	semantics.KindArray:  semantics.List(nil),
	semantics.KindObject: semantics.Record(nil),
	semantics.KindBad:    semantics.Faulty(&semantics.Fault{Err: errors.New("the row has the cause")}),
}

// Value returns what the field gives for a row, if that is a scalar.
func (c *Column) Value(row int) semantics.Value { return c.Values[c.Codes[row]] }

// IsScalar reports whether the field gives one scalar, or nothing, for every row.
func (c *Column) IsScalar() bool { return len(c.candidates.owners) == 0 }

// Size returns how many bytes the column takes.
func (c *Column) Size() int {
	return c.valueBytes + 4*len(c.Codes) + c.candidates.size()
}

// A Builder makes a Column. The zero Builder has no rows.
type Builder struct {
	identities       intern.Table
	values           []semantics.Value // whose strings may have been overwritten
	rows, candidates []uint32
	owners           []uint32
	identity         []byte
	recoded          []uint32
}

// Reset forgets the rows.
func (b *Builder) Reset() {
	b.identities.Reset()
	b.values, b.rows, b.candidates, b.owners = b.values[:0], b.rows[:0], b.candidates[:0], b.owners[:0]
}

// Add takes what the field gives for the next row.
func (b *Builder) Add(result field.Result) {
	if len(b.values) == 0 {
		b.code("", standIns[semantics.KindArray]) // several
	}
	if result.Value.IsScalar() {
		b.rows = append(b.rows, b.codeOf(result.Value))
		return
	}
	for v := range result.Candidates {
		if !v.IsScalar() {
			v = standIn(v)
		}
		b.candidates, b.owners = append(b.candidates, b.codeOf(v)), append(b.owners, uint32(len(b.rows)))
	}
	b.rows = append(b.rows, several)
}

// standIn leaves a wrapped number to its row, since a test can tell it from other objects.
func standIn(v semantics.Value) semantics.Value {
	if _, isWrapped := v.LookAlike(false); isWrapped {
		return standIns[semantics.KindBad]
	}
	return standIns[v.Kind()]
}

func (b *Builder) codeOf(v semantics.Value) uint32 {
	b.identity = v.AppendIdentity(b.identity[:0])
	return b.code(jsontext.AsString(b.identity), v)
}

func (b *Builder) code(identity string, v semantics.Value) uint32 {
	code, isNew := b.identities.Number(identity)
	if isNew {
		if v.Kind() == semantics.KindNumber {
			v = v.Clone() // of its numeral
		}
		b.values = append(mem.Grow(b.values, 1), v)
	}
	return uint32(code)
}

// Append takes the rows of a builder that come next.
func (b *Builder) Append(later *Builder) {
	b.recoded = b.recoded[:0]
	for code, v := range later.values {
		b.recoded = append(b.recoded, b.code(later.identities.At(code), v))
	}
	b.owners = appendShifted(b.owners, later.owners, len(b.rows))
	b.rows, b.candidates = b.appendRecoded(b.rows, later.rows), b.appendRecoded(b.candidates, later.candidates)
}

func (b *Builder) appendRecoded(dst, codes []uint32) []uint32 {
	dst = mem.Grow(dst, len(codes))
	for _, code := range codes {
		dst = append(dst, b.recoded[code])
	}
	return dst
}

// Size returns about what that of the column would be.
func (b *Builder) Size() int { return b.identities.Size() + 4*len(b.rows) + 8*len(b.candidates) }

// Finish returns the Column. Its strings lie together, in the order in which rows first have them.
func (b *Builder) Finish() Cached {
	c := &Column{Values: slices.Clone(b.values), rows: len(b.rows), candidates: newSpread(b.owners, len(b.rows))}
	c.Codes = slices.Concat(b.rows, make([]uint32, -len(b.rows)&(WordSize-1)), b.candidates)
	c.HasOnlyNumbers = true
	textBytes := 0
	for _, v := range c.Values {
		c.valueBytes, textBytes = c.valueBytes+sizeOf(v), textBytes+len(v.Str())
		c.HasOnlyNumbers = c.HasOnlyNumbers && (v.Kind() == semantics.KindNumber || v.IsNull() || !v.IsScalar())
	}
	var text strings.Builder
	text.Grow(textBytes)
	for code, v := range c.Values {
		if identity, start := b.identities.At(code), text.Len(); v.Kind() == semantics.KindString {
			text.WriteString(identity[len(identity)-len(v.Str()):])
			c.Values[code] = semantics.String(text.String()[start:])
		}
	}
	return c
}

// sizeOf leaves out what an array or object is a view of, unless that is text.
func sizeOf(v semantics.Value) int {
	if !v.IsScalar() {
		return semantics.ValueSize + len(v.Raw())
	}
	size, _ := v.Size()
	return size
}
