package input

import "github.com/winnow/winnow/source"

// QuoteLines changes a run's sink, so that the error for a line that is not JSON shows the line's start.
// It is for the command alone, since the library's errors must not show fields that a query may not read.
func QuoteLines(to source.Sink) {
	if own, isOwn := to.(*sink); isOwn {
		own.quoteLines = true
	}
}

// SkipBadRows tells the run of a sink that its handler shows no bad rows, and so need not be given them all.
func SkipBadRows(to source.Sink) {
	if own, isOwn := to.(*sink); isOwn {
		own.caller.Run.SkipsBadRows = true
	}
}

// OnFailure changes a run's sink, so that an input which cannot be read to its end is put to handle.
// If that returns nil, the rows so far count, and so do the inputs that follow.
func OnFailure(to source.Sink, handle func(error) error) {
	if own, isOwn := to.(*sink); isOwn {
		own.onFailure = handle
	}
}
