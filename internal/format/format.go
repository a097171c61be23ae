// Package format checks the options that say how raw JSON is read.
package format

import (
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/source"
)

const (
	defaultRowBytes = 64 << 20
	highestMaxDepth = 10_000 // decoding recurses, so the stack sets a limit
)

// A Format is a source.Format, checked.
type Format struct {
	scan.Options
	Syntax source.Syntax
	At     *expr.Expr // the path to the rows in each object, or nil
	OnEnd  func(rows int, envelope string)
	// OnFailure, if it is set, takes the error of an input that cannot be read to its end. If it returns nil, the run goes on.
	OnFailure func(error) error
}

// IsForStreams reports whether some option makes no sense for the text of one row.
func (f *Format) IsForStreams() bool { return f.At != nil || f.SkipPrefix || f.ReadsText() }

// ReadsText reports whether rows are made of text that is not JSON.
func (f *Format) ReadsText() bool { return f.Syntax != source.JSON || f.KeepText }

// Apply returns what options make of the defaults.
func Apply(options []source.Option) source.Format {
	given := source.Format{MaxRowBytes: defaultRowBytes, MaxDepth: jsontext.MaxDepth}
	for _, option := range options {
		if option != nil {
			option(&given)
		}
	}
	return given
}

// New checks the options of a stream.
func New(options []source.Option) (Format, error) {
	given := Apply(options)
	if given.Schema != nil || given.CheckRows {
		return Format{}, errors.New("the options WithSchema and CheckRows are for Compile: on a query, call the methods of those names")
	}
	return Check(given)
}

// Check leaves the schema to its caller.
func Check(given source.Format) (f Format, err error) {
	f = Format{Syntax: given.Syntax, OnEnd: given.OnEnd, Options: scan.Options{
		Lenient: given.Lenient, SkipPrefix: given.SkipPrefix, KeepText: given.KeepText, Reply: given.Reply,
		MaxRowBytes: given.MaxRowBytes, MaxDepth: given.MaxDepth,
	}}
	switch {
	case f.MaxRowBytes < len("{}"):
		return f, fmt.Errorf("the MaxRowBytes option is %d, which no row fits in", f.MaxRowBytes)
	case f.MaxDepth < 1 || f.MaxDepth > highestMaxDepth:
		return f, fmt.Errorf("the MaxDepth option is %d, and must be from 1 to %d", f.MaxDepth, highestMaxDepth)
	case !slices.Contains([]source.Syntax{source.JSON, source.Logfmt, source.CRI, source.Docker}, f.Syntax):
		return f, fmt.Errorf("there is no syntax %.40q", f.Syntax)
	case given.At == "" || given.At == ".":
		return f, nil
	case f.Syntax != source.JSON:
		return f, fmt.Errorf("the path for At is for JSON, and %s has a row on each line: use unnest", f.Syntax)
	}
	f.At, err = expr.Parse(given.At)
	if err == nil {
		_, err = expr.AsPath(f.At.Syntax())
	}
	if err != nil {
		return Format{}, fmt.Errorf("the path for At: %w", err)
	}
	return f, nil
}
