// Package row has what travels from step to step: a row, where it came from, why it
// may be bad, and the memory budget of the goroutine that carries it.
package row

import (
	"math"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// A Row is the row on its way through the steps, and the working memory of
// the goroutine that takes it there. It is reused for the next row.
type Row struct {
	Item
	Text       string            // of a raw row, while Offsets is set
	Offsets    *jsontext.Offsets // where the fields lie in Text, if that is known
	Prefetched []Prefetched      // for the batch that the row is in, until a step changes the row

	budget
	Arena  arena.Arena
	Now    time.Time
	Cause  *Cause // why the last condition was bad
	Driver Driver
	// LinesBefore is what a worker must add to Line, which it counts from the start of its batch. It is set only if the query reads $line.
	LinesBefore int

	_ mem.Padding
}

// A Driver is whoever pushes the rows. A step that makes several of one needs its help between them.
type Driver interface {
	// Refuse reports the row at hand as bad. It returns an error if the run must stop.
	Refuse(*Bad) error
	// Reclaim frees what the arena has above a level, if later steps can be made to let go of it.
	Reclaim(arena.Level) error
}

// An Item is what must be kept of a row to push it again later.
type Item struct {
	Value semantics.Value
	Marks *Marks // nil unless a search or tag step has passed the row
	Origin
	Lasting  bool  // Value stays valid after the end of the batch
	Met      bool  // a batch filter has found that it meets the leading where
	MadeSize int32 // in bytes, if a step made it
}

// Prefetched is what a path reaches in each row of a batch.
type Prefetched struct {
	Path   *expr.Expr
	Values semantics.Batch
	Left   uint64 // the rows in which it must still be walked
}

// Set makes r the next row.
func (r *Row) Set(it Item) {
	r.Item = it
	r.Offsets, r.Prefetched = nil, nil
}

// SetLasting is Set for a row of a slice. It writes each field in place, which is faster than copying an Item that has just been made.
func (r *Row) SetLasting(v semantics.Value, from *Input, line int) {
	r.Value, r.Marks, r.Input, r.Line, r.Column = v, nil, from, line, 0
	r.Lasting, r.Met, r.MadeSize = true, false, 0
	r.Offsets, r.Prefetched = nil, nil
}

// SetRaw makes r the next row, from text that has been scanned. The caller sets its origin.
func (r *Row) SetRaw(text string, offsets *jsontext.Offsets) {
	r.Value, r.Marks, r.MadeSize = semantics.Raw(text), nil, 0
	r.Text, r.Offsets = text, offsets
	if offsets.Repeated {
		r.Offsets = nil
	}
}

// Change gives the row another value, which may point into the arena, and has some size. The field offsets stay those of its text.
func (it *Item) Change(v semantics.Value, size int) {
	it.Value, it.Lasting, it.MadeSize = v, false, int32(min(size, math.MaxInt32))
}

// Position returns the row's place in a slice, from 0.
func (it *Item) Position() int { return it.Line - 1 }

// Size is what keeping the row costs. A Go value stays the caller's, and costs nothing.
func (it *Item) Size() int { return it.ValueSize() + it.Marks.Size() }

// ValueSize is Size without the marks.
func (it *Item) ValueSize() int { return max(int(it.MadeSize), len(it.Value.Raw())) }

// Detach copies whatever the row points to that the end of the batch would overwrite.
func (it *Item) Detach() {
	if !it.Lasting {
		it.Value = it.Value.Clone()
		it.Lasting = true
	}
}

// Made returns the row that a step makes of keys and values in turn. It keeps the origin and marks of from.
func Made(pairs []semantics.Value, size int, from Item) Item {
	return Item{Value: semantics.Record(pairs), Marks: from.Marks, Origin: from.Origin, MadeSize: int32(min(size, math.MaxInt32))}
}

// Pairs returns the keys of such a row, with room for a value after each.
func Pairs(names []string) []semantics.Value {
	pairs := mem.Padded[semantics.Value](2 * len(names))
	for i, name := range names {
		pairs[2*i] = semantics.String(name)
	}
	return pairs
}

// An Origin is where a row came from.
type Origin struct {
	Input  *Input
	Line   int // or the position from 1, if the input is not raw
	Column int
}

// An Input is what a bad row's report says of the file, stream or store that it is in.
type Input struct {
	Name  string
	Key   string // of the one row that it stands for, if any
	IsRaw bool
	// LinesBefore is how many lines of its file precede a stream.
	LinesBefore int
	// A worker that begins in the middle of a line leaves some columns of it uncounted.
	CutLine, CutColumns int
	Slots               Slots // nil unless it is a keyed index
}

// Slots hold the rows of a keyed index, and some may be empty. The Position of such a row is its slot.
type Slots interface {
	// RowsBefore returns how many of the slots before one are filled.
	RowsBefore(slot int) int
	// Element returns a pointer to the Go value in a slot.
	Element(slot int) any
}

// The inputs of rows that are known only by their position.
var (
	Unnamed     = &Input{}
	StatsResult = &Input{Name: "the stats result"}
)
