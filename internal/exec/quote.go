package exec

import (
	"cmp"
	"io"

	"github.com/winnow/winnow/source"
)

// QuoteLines returns a run's sink with one change: the error for a line that is not JSON shows the line's start.
// It is for the command alone, since the library's errors must not show fields that a query may not read.
func QuoteLines(to source.Sink) source.Sink {
	own, isOwn := to.(*sink)
	if !isOwn {
		return to
	}
	return quotingSink{own}
}

type quotingSink struct{ *sink }

func (k quotingSink) JSON(name string, r io.Reader, options ...source.Option) error {
	format, err := NewFormat(options)
	format.QuoteLines = true
	k.err = cmp.Or(k.err, err)
	if k.err == nil {
		k.err = k.run.feedRaw(name, newReader(r), format)
	}
	return k.err
}
