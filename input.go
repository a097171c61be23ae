package winnow

import (
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// From starts a query over maps, structs, or any Go values that encoding/json
// would write as objects. It neither copies nor changes them, and they must not
// change while a terminal runs. A query over structs has their type as its schema.
func From[T any](rows []T) Query {
	elements := semantics.Of(rows)
	if elements.Kind() == semantics.KindString {
		return Query{err: errors.New("these are bytes, not rows: for raw JSON, use FromBytes")}
	}
	maps, _ := any(rows).([]Row)
	return Query{run: exec.Query{Input: typedSlice[T]{input.Slice{Rows: elements, Maps: maps}, rows}, RowType: structType(reflect.TypeFor[T]())}}
}

// typedSlice remembers the elements, for Collect to return as they were.
type typedSlice[T any] struct {
	input.Slice
	given []T // none, for a keyed index
}

// element returns the one that a row was read from.
func (s typedSlice[T]) element(r *row.Item) *T {
	if r.Input.Slots != nil {
		return r.Input.Slots.Element(r.Position()).(*T)
	}
	return &s.given[r.Position()]
}

// FromBytes starts a query over raw JSON: JSON Lines, objects with any white
// space between them, or arrays of objects. data must not change while a
// terminal runs. Results share no memory with it.
func FromBytes(data []byte, options ...InputOption) Query {
	checked, err := format.New(options)
	return Query{run: exec.Query{Input: input.Bytes{Data: data, Format: checked}}, err: err}
}

// FromJSON is like [FromBytes], but streams from r: a complete row is handed on
// before r is waited for again. r can be read once, so a second run of the
// query, or of one built from it, is an error.
//
// If the run ends while r is blocked, r is interrupted with its SetReadDeadline
// method, or closed if it is an *io.PipeReader. Any other reader keeps one
// goroutine until its Read returns.
func FromJSON(r io.Reader, options ...InputOption) Query {
	_, err := format.New(options)
	if r == nil {
		err = errors.New("the reader is nil")
	}
	return FromSource(&onceReader{reader: r, options: slices.Clone(options)}).misconfigure(err)
}

type onceReader struct {
	reader  io.Reader
	options []InputOption
	taken   atomic.Bool
}

func (o *onceReader) Read(_ context.Context, sink source.Sink) error {
	if o.taken.Swap(true) {
		return errors.New("an earlier run has read the reader: to run more than once, use FromBytes")
	}
	return sink.JSON("", o.reader, o.options...)
}

// FromSource starts a query over a source, such as the files of package jsonfile.
func FromSource(s source.Source) Query {
	if s == nil {
		return Query{err: errors.New("the source is nil")}
	}
	return Query{run: exec.Query{Input: input.Source{Source: s}, RowType: structType(source.RowType(s))}}
}

// An InputOption changes how raw JSON is read.
type InputOption = source.Option

// At takes the rows from a path inside each top-level object, such as "Records"
// or "data.items". An array there that runs past the object's first MiB is streamed.
func At(path string) InputOption { return func(f *source.Format) { f.At = path } }

// Lenient accepts bytes that are not UTF-8, which a string then keeps, and reads and writes the
// bare NaN, Infinity and -Infinity of Python's logs.
func Lenient() InputOption { return func(f *source.Format) { f.Lenient = true } }

// SkipPrefix ignores what stands before a line's first object, as in `web-1 | {"a":1}`.
func SkipPrefix() InputOption { return func(f *source.Format) { f.SkipPrefix = true } }

// MaxRowBytes sets the length past which a row is bad. The default is 64 MiB.
func MaxRowBytes(n int) InputOption { return func(f *source.Format) { f.MaxRowBytes = n } }

// MaxDepth sets the nesting past which a row is bad: 512 by default, 10,000 at most.
func MaxDepth(n int) InputOption { return func(f *source.Format) { f.MaxDepth = n } }
