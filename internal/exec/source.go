package exec

import (
	"errors"
	"io"

	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// Source is the Input of a source.Source.
type Source struct{ source.Source }

func (Source) mayBeRaw() bool { return true }

func (s Source) feed(r *run) error {
	k := &sink{lane: r.mainLane()}
	if err := s.Read(r.ctx, k); k.err == nil {
		return err
	}
	return k.err
}

// A sink remembers its first error, so that a source cannot lose it.
type sink struct {
	*lane
	position int
	err      error
}

func (k *sink) take(f func() error) error {
	if k.err == nil {
		k.err = f()
	}
	return k.err
}

func (k *sink) Row(row any) error {
	return k.take(func() error {
		k.position++
		k.row.set(item{value: semantics.Of(row), origin: origin{input: sliceInput, line: k.position}, lasting: true})
		if err := k.sendDecoded(); err != nil {
			return err
		}
		return k.run.pause()
	})
}

func (k *sink) JSON(name string, r io.Reader, options ...source.Option) error {
	return k.take(func() error {
		format, err := NewFormat(options)
		if err != nil {
			return err
		}
		if r == nil {
			return errors.New("the reader is nil")
		}
		return k.run.feedRaw(name, newReader(r), format)
	})
}

func (k *sink) BadRow(bad *source.RowError) error {
	return k.take(func() error {
		k.position++
		return k.run.report(bad)
	})
}
