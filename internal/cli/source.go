package cli

import (
	"io"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/sources"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/source"
)

// jsonInput is the word of --format for source.JSON.
const jsonInput source.Syntax = "json"

func (o *options) inputOptions() []source.Option {
	options := []source.Option{winnow.At(o.at), winnow.MaxRowBytes(o.maxRowBytes), winnow.MaxDepth(o.maxDepth)}
	if o.format != jsonInput {
		options = append(options, func(f *source.Format) { f.Syntax = o.format })
	}
	if o.policy == keep {
		options = append(options, winnow.KeepText())
	}
	if o.skipPrefix {
		options = append(options, winnow.SkipPrefix())
	}
	if !o.strict {
		options = append(options, winnow.Lenient())
	}
	return options
}

// inputMarks returns those that the flags make the input give.
func (o *options) inputMarks() []field.Mark {
	marks := []field.Mark{field.File, field.Line}
	if o.skipPrefix {
		marks = append(marks, field.Prefix)
	}
	if o.format == source.CRI || o.format == source.Docker {
		marks = append(marks, field.Time, field.Stream)
	}
	return marks
}

func (o *options) inputs(stdin io.Reader) (*sources.Set, error) {
	// A source would leave mistakes in the options until the run.
	if err := winnow.FromBytes(nil, o.inputOptions()...).Err(); err != nil {
		return nil, inFlags(err)
	}
	web, err := o.webOptions()
	return sources.New(o.files, sources.Options{Stdin: stdin, Format: o.inputOptions(), Web: web, IsFollowed: o.follow, SkipsBadRows: o.policy == skip}), err
}
