package winnowbeam

import (
	"errors"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/winnow/winnow/internal/distributed"
	"github.com/winnow/winnow/internal/jsontext"
)

func init() {
	register.DoFn5x1[beam.EventTime, beam.T, func(string), func(beam.EventTime, []byte, []byte), func(BadRow), error](new(phaseFn))
	register.Emitter1[string]()
	register.Emitter3[beam.EventTime, []byte, []byte]()
	register.Emitter1[BadRow]()
}

// phaseFn takes elements through one phase of a query.
type phaseFn struct {
	Query query
	Phase int
	Reach reach

	worker  *distributed.Worker
	holding bool // the worker has taken elements since it was flushed

	// Of the latest element.
	timestamp beam.EventTime
	file      string // if it is a chunk
	offset    int64
	emitPart  func(beam.EventTime, []byte, []byte)
	emitBad   func(BadRow)
}

func (f *phaseFn) Setup() (err error) {
	if f.worker, err = f.Query.newWorker(f.Phase); err == nil {
		f.worker.OnPart = func(key, part []byte) { f.emitPart(f.timestamp, key, part) }
		f.worker.OnBad = func(r *distributed.Rejected) { f.emitBad(f.badRow(r)) }
	}
	return err
}

func (f *phaseFn) ProcessElement(at beam.EventTime, element beam.T, row func(string), part func(beam.EventTime, []byte, []byte), bad func(BadRow)) error {
	f.worker.OnRow, f.emitPart, f.emitBad = row, part, bad
	if f.Reach == oneTimestamp && at != f.timestamp {
		f.flush()
	}
	f.timestamp, f.holding = at, true
	if err := f.take(element); err != nil {
		if rejected, ok := errors.AsType[*distributed.Rejected](err); ok {
			return errors.New(f.badRow(rejected).String())
		}
		return err
	}
	if f.Reach == oneElement {
		f.flush()
	}
	return nil
}

func (f *phaseFn) FinishBundle(_ func(string), part func(beam.EventTime, []byte, []byte), _ func(BadRow)) {
	f.emitPart = part
	f.flush()
}

func (f *phaseFn) flush() {
	if f.holding {
		f.worker.Flush()
	}
	f.holding = false
}

func (f *phaseFn) take(element beam.T) error {
	switch e := element.(type) {
	case chunk:
		f.file, f.offset = e.File, e.Offset
		return f.worker.TakeLines(jsontext.AsString(e.Text), e.From, e.To)
	case []byte:
		if f.Phase > 0 {
			return f.worker.TakeRows(e)
		}
		return f.takeLine(jsontext.AsString(e))
	}
	return f.takeLine(element.(string))
}

// takeLine lets a broken array spoil only its own line, since failing would stall a stream for ever.
func (f *phaseFn) takeLine(line string) error {
	err := f.worker.TakeText(line)
	if rejected, ok := err.(*distributed.Rejected); ok { //nolint:errorlint // the worker never wraps it
		rejected.Text, rejected.Offset = []byte(line), 0
		f.emitBad(f.badRow(rejected))
		return nil
	}
	return err
}

func (f *phaseFn) badRow(r *distributed.Rejected) BadRow {
	return BadRow{Text: r.Text, File: f.file, Offset: f.offset + int64(r.Offset), Column: r.Column, Field: r.Cause.Field, Cause: r.Error()}
}
