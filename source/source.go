// Package source is the contract between a query and where its rows live.
//
// A [Source] has one method. It may also be a [Hinter], to say how it behaves,
// and a [Preparer], to do part of a query itself. Package sourcetest checks an
// implementation.
package source

import (
	"context"
	"io"
)

// A Source yields rows in an order that it defines.
type Source interface {
	// Read hands the rows to sink, from the caller's goroutine. It must stop at
	// the first error from sink and return it: that is also how a query says that
	// it has enough. It returns nil only if it has given every row.
	Read(ctx context.Context, sink Sink) error
}

// Func makes a Source of a Read function.
type Func func(ctx context.Context, sink Sink) error

// Read calls f.
func (f Func) Read(ctx context.Context, sink Sink) error { return f(ctx, sink) }

// A Sink takes the rows of a Source.
type Sink interface {
	// Row takes one decoded row: a map[string]any, a struct, or any other Go
	// value that is a JSON object. It must not change afterwards.
	Row(row any) error
	// JSON takes all the rows of raw JSON in r. Bad rows carry name as their source.
	// A reader that wraps one which may block should have the method
	// Unwrap() io.Reader, so that a run which has ended can interrupt that one.
	JSON(name string, r io.Reader, options ...Option) error
	// Entries returns a function that takes the entries of a store, one at a
	// time. Bad rows carry name and the entry's key.
	Entries(name string, options ...Option) func(Entry) error
	// BadRow reports a row that the source could not read.
	BadRow(err *RowError) error
}

// An Entry is a row that is stored under a key. Unlike a position, a key is the
// same whichever other rows a source leaves out.
type Entry struct {
	Key string // if empty, the row goes by its position

	// JSON is the text of the row, unless it has Columns.
	JSON string
	// Columns are distinct names, one for each of Values. Neither may change afterwards.
	Columns []string
	Values  []any

	Err error // if set, the row is bad for this cause
}

// Size returns roughly how many bytes the row takes.
func (e Entry) Size() int {
	const eachValue = 32
	size := len(e.JSON) + eachValue*len(e.Values)
	for _, v := range e.Values {
		text, _ := v.(string)
		blob, _ := v.([]byte)
		size += len(text) + len(blob)
	}
	return size
}
