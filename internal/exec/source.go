package exec

import (
	"cmp"
	"errors"
	"io"

	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// Source is the Input of a source.Source.
type Source struct{ source.Source }

func (Source) mayBeRaw() bool { return true }

func (s Source) feed(r *run) error {
	k := &sink{lane: r.mainLane(), hinter: s.Source}
	err := s.Read(r.ctx, k)
	return cmp.Or(k.err, r.ctx.Err(), err) // the end of ctx may be why the rows ended, or why they failed
}

// A sink remembers its first error, so that a source cannot lose it.
type sink struct {
	*lane
	hinter     source.Source
	batchRows  int // to take between pauses
	position   int
	quoteLines bool
	onFailure  func(error) error
	err        error
}

// take counts a row, which send sends.
func (k *sink) take(send func() error) error {
	if k.err != nil {
		return k.err
	}
	if k.position++; k.position == 1 {
		k.batchRows = 1
		if hints := source.HintsOf(k.hinter); hints.Repeatable && !hints.Endless {
			k.batchRows = 256
		}
	}
	if k.err = send(); k.err == nil && k.position%k.batchRows == 0 {
		k.err = k.run.pause()
	}
	return k.err
}

func (k *sink) Row(row any) error {
	return k.take(func() error {
		k.row.set(item{value: semantics.Of(row), origin: origin{input: sliceInput, line: k.position}, lasting: true})
		return k.sendDecoded(false)
	})
}

func (k *sink) BadRow(bad *source.RowError) error {
	return k.take(func() error {
		if bad == nil {
			return errors.New("the source reported a bad row that is nil")
		}
		return k.run.report(bad)
	})
}

// newFormat is NewFormat with what the command has set on the sink.
func (k *sink) newFormat(options []source.Option) (Format, error) {
	format, err := NewFormat(options)
	format.QuoteLines, format.onFailure = k.quoteLines, k.onFailure
	return format, err
}

func (k *sink) JSON(name string, r io.Reader, options ...source.Option) error {
	format, err := k.newFormat(options)
	if r == nil {
		err = errors.New("the reader is nil")
	}
	if k.err = cmp.Or(k.err, err); k.err == nil {
		k.err = k.run.feedRaw(name, newReader(r), format)
	}
	return k.err
}
