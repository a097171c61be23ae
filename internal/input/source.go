package input

import (
	"cmp"
	"errors"
	"io"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// Source is the Input of a source.Source.
type Source struct{ source.Source }

// MayBeRaw is true.
func (Source) MayBeRaw() bool { return true }

// Feed has the source read its rows into the run.
func (s Source) Feed(r *pipeline.Run) error {
	k := &sink{caller: r.Caller(), hinter: s.Source}
	var err error
	if r.IsTimed() {
		err = readAside(s.Source, k)
	} else {
		err = s.Read(r.Ctx, k)
	}
	return cmp.Or(k.err, r.Ctx.Err(), err) // the end of ctx may be why the rows ended, or why they failed
}

// A sink remembers its first error, so that a source cannot lose it.
type sink struct {
	caller     *pipeline.Worker
	hinter     source.Source
	batchRows  int // to take before a batch ends
	position   int
	quoteLines bool
	onFailure  func(error) error
	seams      seams
	err        error
}

// take counts a row, which send sends.
func (k *sink) take(send func() error) error {
	if k.err != nil {
		return k.err
	}
	k.position++
	if k.position == 1 {
		k.batchRows = 1
		if hints := source.HintsOf(k.hinter); hints.Repeatable && !hints.Endless {
			k.batchRows = 256
		}
	}
	k.err = send()
	if k.err == nil && k.position%k.batchRows == 0 {
		k.err = k.caller.Run.EndBatch()
	}
	return k.err
}

func (k *sink) Row(decoded any) error {
	return k.take(func() error {
		k.caller.Row.Set(row.Item{Value: semantics.Of(decoded), Origin: row.Origin{Input: row.Unnamed, Line: k.position}, Lasting: true})
		return sendDecoded(k.caller, false)
	})
}

func (k *sink) BadRow(bad *source.RowError) error {
	return k.take(func() error {
		if bad == nil {
			return errors.New("the source reported a bad row that is nil")
		}
		return k.caller.Run.Report(bad)
	})
}

// newFormat is format.New with what the command has set on the sink.
func (k *sink) newFormat(options []source.Option) (format.Format, error) {
	f, err := format.New(options)
	f.QuoteLines, f.OnFailure = k.quoteLines, k.onFailure
	return f, err
}

func (k *sink) JSON(name string, r io.Reader, options ...source.Option) error {
	f, err := k.newFormat(options)
	if r == nil {
		err = errors.New("the reader is nil")
	}
	k.err = cmp.Or(k.err, err)
	if k.err == nil {
		k.err = feedRaw(k.caller.Run, name, newReader(r).timedBy(k.caller.Run), f, k.seams)
	}
	return k.err
}
