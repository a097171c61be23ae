// Package column is the storage of an index: a dictionary-encoded column
// for each field, the sort ranks of its values, and the items inside its arrays.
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

// A Column holds the value of one field in every row. It never changes.
type Column struct {
	// Values is the dictionary. Arrays, objects and bad values are stored as one placeholder for each kind.
	Values []semantics.Value
	// HasOnlyNumbers is true if every scalar is a number, null or missing.
	HasOnlyNumbers bool

	rows, multiValuedRows int
	codes                 Paged[uint32] // index Values, one for each row
	candidates            Paged[uint32] // the codes of the values in multi-valued rows
	owners                ownerMap      // of candidates
	valueBytes            int

	// These are for a table that changes.
	version *Version
	coding  *Identity // the same in two columns if their codes mean the same
	growth  *dictionary
	stale   staleRows
}

// multiValued is the code of a row in which the field is anything but one scalar.
const multiValued = 0

var placeholders = [...]semantics.Value{
	semantics.KindArray:  semantics.List(nil),
	semantics.KindObject: semantics.Record(nil),
	semantics.KindBad:    semantics.Faulty(&semantics.Fault{Err: errors.New("the row has the cause")}),
}

// Value returns the field's value in a row. It is meaningful only if that is one scalar.
func (c *Column) Value(row int) semantics.Value { return c.Values[c.codes.At(row)] }

// CodesOf returns the places in Values of the rows of one word, which must not be changed.
func (c *Column) CodesOf(word int) *Codes { return c.codes.word(word) }

// Cells returns how many codes there are, with those of the rows padded to a whole word.
func (c *Column) Cells() int { return Words(c.rows)*WordSize + len(c.owners.owners) }

// IsScalar reports whether the field gives one scalar, or nothing, for every row.
func (c *Column) IsScalar() bool { return c.multiValuedRows == 0 }

// Size returns how many bytes the column takes.
func (c *Column) Size() int {
	return c.valueBytes + c.codes.size() + c.candidates.size() + c.owners.size() + 8*len(c.stale.rows) + c.version.size()
}

// A Builder makes a Column. The zero Builder has no rows.
type Builder struct {
	identities       intern.Table
	values           []semantics.Value // their strings may point into reused buffers, so Finish takes them from identities
	rows, candidates []uint32
	owners           []uint32
	identity         []byte
	recoded          []uint32
}

// Reset empties the builder, and keeps its memory.
func (b *Builder) Reset() {
	b.identities.Reset()
	b.values, b.rows, b.candidates, b.owners = b.values[:0], b.rows[:0], b.candidates[:0], b.owners[:0]
}

// reserve gives code 0 to multiValued.
func (b *Builder) reserve() { b.code("", placeholders[semantics.KindArray]) }

// Add appends the field's value in the next row.
func (b *Builder) Add(result field.Result) {
	if len(b.values) == 0 {
		b.reserve()
	}
	if result.Value.IsScalar() {
		b.rows = append(b.rows, b.codeOf(result.Value))
		return
	}
	for v := range result.Candidates {
		if !v.IsScalar() {
			v = placeholder(v)
		}
		b.candidates = append(b.candidates, b.codeOf(v))
		b.owners = append(b.owners, uint32(len(b.rows)))
	}
	b.rows = append(b.rows, multiValued)
}

// placeholder returns what the dictionary stores for a non-scalar. An object that wraps a number
// is stored as bad, which forces a recheck, since a test can tell it from other objects.
func placeholder(v semantics.Value) semantics.Value {
	if _, isWrapped := v.LookAlike(false); isWrapped {
		return placeholders[semantics.KindBad]
	}
	return placeholders[v.Kind()]
}

func (b *Builder) codeOf(v semantics.Value) uint32 {
	b.identity = v.AppendIdentity(b.identity[:0])
	return b.code(jsontext.AsString(b.identity), v)
}

func (b *Builder) code(identity string, v semantics.Value) uint32 {
	code, isNew := b.identities.Number(identity)
	if isNew {
		if v.Kind() == semantics.KindNumber {
			v = v.Clone() // its text may point into a reused buffer
		}
		b.values = append(mem.Grow(b.values, 1), v)
	}
	return uint32(code)
}

// Append adds the rows of another builder after those of b.
func (b *Builder) Append(later *Builder) {
	b.recoded = b.recoded[:0]
	for code, v := range later.values {
		b.recoded = append(b.recoded, b.code(later.identities.At(code), v))
	}
	b.owners = appendShifted(b.owners, later.owners, len(b.rows))
	b.rows = b.appendRecoded(b.rows, later.rows)
	b.candidates = b.appendRecoded(b.candidates, later.candidates)
}

func (b *Builder) appendRecoded(dst, codes []uint32) []uint32 {
	dst = mem.Grow(dst, len(codes))
	for _, code := range codes {
		dst = append(dst, b.recoded[code])
	}
	return dst
}

// Size estimates how many bytes the finished column would take.
func (b *Builder) Size() int { return b.identities.Size() + 4*len(b.rows) + 8*len(b.candidates) }

// Finish returns the Column. It packs the strings into one allocation, in order of first use, for locality.
func (b *Builder) Finish() Cached {
	c := &Column{Values: slices.Clone(b.values), rows: len(b.rows), owners: newOwnerMap(b.owners, len(b.rows))}
	c.codes, c.candidates = pagedOf(b.rows), pagedOf(b.candidates)
	for i, row := range b.owners {
		if i == 0 || row != b.owners[i-1] {
			c.multiValuedRows++
		}
	}
	c.HasOnlyNumbers = true
	textBytes := 0
	for _, v := range c.Values {
		c.valueBytes += sizeOf(v)
		textBytes += len(v.Str())
		c.HasOnlyNumbers = c.HasOnlyNumbers && isNumberOrNothing(v)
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

func isNumberOrNothing(v semantics.Value) bool {
	return v.Kind() == semantics.KindNumber || v.IsNull() || !v.IsScalar()
}

// sizeOf returns the bytes that v keeps alive. An array or object that views the caller's Go value adds none.
func sizeOf(v semantics.Value) int {
	if !v.IsScalar() {
		return semantics.ValueSize + len(v.Raw())
	}
	size, _ := v.Size()
	return size
}

// Derive returns the column of an expression that reads only c's field. It asks evaluate for the first row
// with each scalar, and for every row with anything else. It gives up if that fails, or past some bytes.
func (c *Column) Derive(freeBytes int, evaluate Evaluate) Cached {
	type span struct{ row, from, to uint32 } // of the first row with a value, counted from 1, and of its candidates
	var b Builder
	first := make([]span, len(c.Values))
	for row := range c.rows {
		code := c.codes.At(row)
		if same := first[code]; same.row > 0 && code != multiValued {
			b.rows = append(mem.Grow(b.rows, 1), b.rows[same.row-1])
			for _, candidate := range b.candidates[same.from:same.to] {
				b.candidates, b.owners = append(b.candidates, candidate), append(b.owners, uint32(row))
			}
		} else {
			result, ok := evaluate(row)
			if !ok {
				return TooLarge(b.Size())
			}
			from := len(b.candidates)
			b.Add(result)
			first[code] = span{uint32(row + 1), uint32(from), uint32(len(b.candidates))}
		}
		if b.Size() > freeBytes {
			return TooLarge(b.Size())
		}
	}
	return b.Finish()
}
