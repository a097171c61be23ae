package exec

import (
	"errors"
	"fmt"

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
	at        *expr.Expr
	onEnd     func(rows int, envelope string)
	onFailure func(error) error // as OnFailure takes it, or nil
}

// Options returns what options make of the defaults.
func Options(options []source.Option) source.Format {
	given := source.Format{MaxRowBytes: defaultRowBytes, MaxDepth: jsontext.MaxDepth}
	for _, option := range options {
		if option != nil {
			option(&given)
		}
	}
	return given
}

// NewFormat checks the options of a stream.
func NewFormat(options []source.Option) (Format, error) {
	given := Options(options)
	if given.Schema != nil || given.CheckRows {
		return Format{}, errors.New("the options WithSchema and CheckRows are for Compile: on a query, call the methods of those names")
	}
	return checkFormat(given)
}

func checkFormat(given source.Format) (Format, error) {
	f := Format{onEnd: given.OnEnd, Options: scan.Options{
		Lenient: given.Lenient, SkipPrefix: given.SkipPrefix, Reply: given.Reply,
		MaxRowBytes: given.MaxRowBytes, MaxDepth: given.MaxDepth,
	}}
	switch {
	case f.MaxRowBytes < len("{}"):
		return f, fmt.Errorf("the MaxRowBytes option is %d, which no row fits in", f.MaxRowBytes)
	case f.MaxDepth < 1 || f.MaxDepth > highestMaxDepth:
		return f, fmt.Errorf("the MaxDepth option is %d, and must be from 1 to %d", f.MaxDepth, highestMaxDepth)
	case given.At == "" || given.At == ".":
		return f, nil
	}
	var err error
	if _, err = expr.ParsePath(given.At); err != nil {
		return f, fmt.Errorf("the path for At: %w", err)
	}
	f.at, err = expr.Parse(given.At)
	return f, err
}
