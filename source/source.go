// Package source is the contract between a query and where its rows live.
package source

import (
	"context"
	"io"

	"github.com/winnow/winnow/schema"
)

// A Source yields rows in an order that it defines.
type Source interface {
	// Read hands the rows to sink, from one goroutine. It must stop at the
	// first error from sink and return it: that is also how a query says that
	// it has enough.
	Read(ctx context.Context, sink Sink) error
}

// Hints says how a source behaves. The zero Hints is right for any source.
type Hints struct {
	// Repeatable promises that every Read starts from the first row.
	Repeatable bool
}

// A Hinter is a Source that has Hints.
type Hinter interface {
	Hints() Hints
}

// HintsOf returns those of s, if it has any.
func HintsOf(s Source) Hints {
	if h, ok := s.(Hinter); ok {
		return h.Hints()
	}
	return Hints{}
}

// A Sink takes the rows of a Source.
type Sink interface {
	// Row takes one decoded row: a map[string]any, a struct, or any other Go
	// value that is a JSON object. It must not change afterwards.
	Row(row any) error
	// JSON takes all the rows of raw JSON in r. Bad rows carry name as their source.
	// A reader that wraps one which may block should have the method
	// Unwrap() io.Reader, so that a run which has ended can interrupt that one.
	JSON(name string, r io.Reader, options ...Option) error
	// BadRow reports a row that the source could not read.
	BadRow(err *RowError) error
}

// A Format says how raw JSON is read.
type Format struct {
	At          string
	Lenient     bool
	SkipPrefix  bool
	MaxRowBytes int
	MaxDepth    int

	// For single events only. A query has methods for these.
	Schema    *schema.Schema
	CheckRows bool
}

// An Option changes a Format. Package winnow has one for each of its fields.
type Option func(*Format)
