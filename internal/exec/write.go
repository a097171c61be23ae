package exec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/winnow/winnow/semantics"
)

// WriteJSON runs q and writes its rows as JSON Lines. If the run fails, the rows before that are written.
func WriteJSON(ctx context.Context, q Query, to io.Writer) error {
	w := &writer{to: to}
	err := execute(ctx, q, func(r *run, _ layout) stage {
		w.run = r
		return w
	})
	if flushed := w.pause(); err == nil {
		return flushed
	}
	return err
}

// An encoder turns rows into lines.
type encoder struct {
	run   *run
	lines []byte
}

func (e *encoder) push(r *row) error {
	e.lines = grown(e.lines, 1024)
	if raw := r.value.Raw(); raw != "" && strings.IndexByte(raw, '\n') < 0 {
		e.lines = append(append(e.lines, raw...), '\n')
		return nil
	}
	lines, err := r.value.AppendJSON(e.lines, e.run.lenient)
	if err != nil {
		_, nonFinite := errors.AsType[*semantics.NonFiniteError](err)
		return &badRow{err: err, fatal: nonFinite}
	}
	e.lines = append(lines, '\n')
	return nil
}

const writeSize = 32 << 10

type writer struct {
	encoder
	to io.Writer
}

func (w *writer) push(r *row) error {
	if err := w.encoder.push(r); err != nil || len(w.lines) < writeSize {
		return err
	}
	return w.pause()
}

func (w *writer) pause() error {
	if len(w.lines) == 0 {
		return nil
	}
	n, err := w.to.Write(w.lines)
	if err == nil && n < len(w.lines) {
		err = io.ErrShortWrite
	}
	if w.lines = w.lines[:0]; err != nil {
		return fmt.Errorf("writing rows: %w", err)
	}
	return nil
}

func (w *writer) finish() error { return nil }

func (w *writer) share() share { return &writerShare{encoder: encoder{run: w.run}, whole: w} }

// A writerShare counts in bytes, not rows.
type writerShare struct {
	encoder
	whole  *writer
	handed int
	_      padding
}

func (s *writerShare) begin()     { s.lines, s.handed = s.lines[:0], 0 }
func (s *writerShare) end()       {}
func (s *writerShare) ready() int { return len(s.lines) }

func (s *writerShare) push(r *row) error {
	if err := r.afford(len(s.lines), overInBatch); err != nil {
		return err
	}
	return s.encoder.push(r)
}

func (s *writerShare) handOver(upTo, _ int) error {
	upTo = min(upTo, len(s.lines))
	s.whole.lines, s.handed = append(s.whole.lines, s.lines[s.handed:upTo]...), upTo
	return nil
}
