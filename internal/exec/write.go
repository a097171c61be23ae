package exec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// WriteJSON runs q and writes its rows as JSON Lines. If the run fails, the rows before that are written.
func WriteJSON(ctx context.Context, q Query, to io.Writer, withTags bool) error {
	w := &writer{encoder: encoder{withTags: withTags}, to: to}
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
	run      *run
	withTags bool
	lines    []byte
}

func (e *encoder) push(r *row) error {
	start := len(e.lines)
	err := e.appendLine(r)
	if err == nil && e.withTags {
		e.addTags(start, r.marks.value(field.Tags))
	}
	return err
}

// addTags makes the tags the last member of the last line, in the place of any of their name.
func (e *encoder) addTags(start int, tags semantics.Value) {
	line := jsontext.AsString(e.lines[start : len(e.lines)-len("\n")])
	if strings.IndexByte(line, '$') >= 0 || strings.Contains(line, `\u0024`) {
		line = jsontext.Without(line, string(field.Tags))
	}
	if e.lines = append(e.lines[:start], strings.TrimRight(line[:len(line)-1], " \t\r")...); len(e.lines) > start+1 {
		e.lines = append(e.lines, ',')
	}
	e.lines, _ = tags.AppendJSON(append(e.lines, `"`+field.Tags+`":`...), false) // strings always have a JSON form
	e.lines = append(e.lines, "}\n"...)
}

func (e *encoder) appendLine(r *row) error {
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

func (w *writer) share() share {
	return &writerShare{encoder: encoder{run: w.run, withTags: w.withTags}, whole: w}
}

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
