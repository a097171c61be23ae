package winnowbeam

import (
	"errors"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/jsontext"
)

func init() {
	register.DoFn4x1[beam.T, func(string), func([]byte, []byte), func(BadRow), error](new(phaseFn))
	register.Emitter1[string]()
	register.Emitter2[[]byte, []byte]()
	register.Emitter1[BadRow]()
	register.Function1x2(emptyPart)
}

// phaseFn takes elements through one phase of a query.
type phaseFn struct {
	Query query
	Phase int
	// CombinesBundles gives a part for each group of a bundle, not for each of an element.
	CombinesBundles bool

	worker  *exec.Worker
	file    string // of the element at hand, if it is a chunk
	offset  int64
	emitBad func(BadRow)
}

func (f *phaseFn) Setup() (err error) {
	if f.worker, err = f.Query.newWorker(f.Phase); err == nil {
		f.worker.OnBad = func(r *exec.Rejected) { f.emitBad(f.badRow(r)) }
	}
	return err
}

func (f *phaseFn) ProcessElement(element beam.T, row func(string), part func(key, part []byte), bad func(BadRow)) error {
	f.worker.OnRow, f.worker.OnPart, f.emitBad = row, part, bad
	err := f.take(element)
	if !f.CombinesBundles {
		f.worker.Flush()
	}
	if err == nil {
		return nil
	}
	if rejected, ok := errors.AsType[*exec.Rejected](err); ok {
		return errors.New(f.badRow(rejected).String())
	}
	return err
}

func (f *phaseFn) FinishBundle(_ func(string), part func(key, part []byte), _ func(BadRow)) {
	if f.worker.OnPart = part; f.CombinesBundles {
		f.worker.Flush()
	}
}

func (f *phaseFn) take(element beam.T) error {
	switch e := element.(type) {
	case chunk:
		f.file, f.offset = e.File, e.Offset
		return f.worker.TakeText(jsontext.AsString(e.Text))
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
	if rejected, ok := err.(*exec.Rejected); ok { //nolint:errorlint // the worker never wraps it
		rejected.Text, rejected.Offset = []byte(line), 0
		f.emitBad(f.badRow(rejected))
		return nil
	}
	return err
}

func (f *phaseFn) badRow(r *exec.Rejected) BadRow {
	return BadRow{Text: r.Text, File: f.file, Offset: f.offset + int64(r.Offset), Column: r.Column, Field: r.Cause.Field, Cause: r.Error()}
}
