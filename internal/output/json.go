package output

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// An encoder turns rows into lines of JSON.
type encoder struct {
	run      *pipeline.Run
	withTags bool
	lines    []byte
}

// WritesJSON marks a [pipeline.JSONOutput].
func (*encoder) WritesJSON() {}

func (e *encoder) encode(r *row.Row) error {
	start := len(e.lines)
	e.lines = mem.Grow(e.lines, 1024)
	if raw := r.Value.Raw(); raw != "" && strings.IndexByte(raw, '\n') < 0 {
		e.lines = append(append(e.lines, raw...), '\n')
	} else if lines, err := r.Value.AppendJSON(e.lines, e.run.Lenient); err == nil {
		e.lines = append(lines, '\n')
	} else {
		_, nonFinite := errors.AsType[*semantics.NonFiniteError](err)
		return &row.Bad{Err: err, Fatal: nonFinite}
	}
	if e.withTags {
		e.addTags(start, r.Marks.Value(field.Tags))
	}
	return nil
}

// addTags makes the tags the last member of the last line, in the place of any of their name.
func (e *encoder) addTags(start int, tags semantics.Value) {
	line := jsontext.AsString(e.lines[start : len(e.lines)-len("\n")])
	if strings.IndexByte(line, '$') >= 0 || strings.Contains(line, `\u0024`) {
		line = jsontext.Without(line, string(field.Tags))
	}
	e.lines = append(e.lines[:start], strings.TrimRight(line[:len(line)-1], " \t\r")...)
	if len(e.lines) > start+1 {
		e.lines = append(e.lines, ',')
	}
	e.lines, _ = tags.AppendJSON(append(e.lines, `"`+field.Tags+`":`...), false) // strings always have a JSON form
	e.lines = append(e.lines, "}\n"...)
}

// Lines yields the JSON of each row as a new string.
func Lines(run *pipeline.Run, yield func(json string)) pipeline.Operator {
	return &lines{encoder: encoder{run: run}, yield: yield}
}

type lines struct {
	pipeline.HoldsNoRows
	encoder
	yield func(string)
}

func (l *lines) Push(r *row.Row) error {
	l.lines = l.lines[:0]
	err := l.encode(r)
	if err == nil {
		l.yield(string(l.lines[:len(l.lines)-len("\n")]))
	}
	return err
}

// A Writer writes the rows as JSON Lines, many at a time.
type Writer struct {
	pipeline.HoldsNoRows
	encoder
	to io.Writer
}

// NewWriter returns one whose owner must call EndBatch after the run, even one that has failed, to write the last rows.
func NewWriter(run *pipeline.Run, to io.Writer, withTags bool) *Writer {
	return &Writer{encoder: encoder{run: run, withTags: withTags}, to: to}
}

// Push writes once it has enough.
func (w *Writer) Push(r *row.Row) error {
	const enough = 32 << 10
	if err := w.encode(r); err != nil || len(w.lines) < enough {
		return err
	}
	return w.EndBatch()
}

// EndBatch writes the rows so far, since the next may be long in coming.
func (w *Writer) EndBatch() error {
	lines := w.lines
	if len(lines) == 0 {
		return nil
	}
	w.lines = lines[:0]
	n, err := w.to.Write(lines)
	if err == nil && n < len(lines) {
		err = io.ErrShortWrite
	}
	if err != nil {
		return fmt.Errorf("writing rows: %w", err)
	}
	return nil
}

// NewPartial has workers encode the rows.
func (w *Writer) NewPartial() pipeline.Partial {
	return &encoded{encoder: encoder{run: w.run, withTags: w.withTags}, whole: w}
}

// encoded is the lines of one batch. Its length is in bytes.
type encoded struct {
	encoder
	whole  *Writer
	merged int

	_ mem.Padding
}

func (e *encoded) Reset()          { e.lines, e.merged = e.lines[:0], 0 }
func (e *encoded) EndBatch()       {}
func (e *encoded) Len() int        { return len(e.lines) }
func (e *encoded) Merge(int) error { return e.MergeUpTo(e.Len(), 0) }

func (e *encoded) Push(r *row.Row) error {
	if err := r.Afford(len(e.lines), row.OverInBatch); err != nil {
		return err
	}
	return e.encode(r)
}

func (e *encoded) MergeUpTo(length, _ int) error {
	e.whole.lines = append(e.whole.lines, e.lines[e.merged:length]...)
	e.merged = length
	return nil
}
