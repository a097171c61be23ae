package input

import (
	"errors"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
)

// An envelope finds the rows at a path inside each object of a stream.
type envelope struct {
	path eval.Getter
	keys jsontext.Keys
	rows *jsontext.Keys // among those, the path taken a key at a time
}

func newEnvelope(f format.Format) *envelope {
	if f.At == nil {
		return nil
	}
	e := new(envelope)
	e.path = eval.NewGetter(f.At, eval.Scope{Keys: &e.keys})
	e.rows = &e.keys
	for _, key := range f.At.Path.Keys() {
		e.rows = e.rows.Add(key)
	}
	return e
}

var errNoRows = errors.New("the object has nothing at this path, where the rows should be")

// send takes the object that the worker's splitter has just found.
func (e *envelope) send(w *rawWorker) error {
	r, text, held := w.Row, w.splitter.Text, w.splitter.Envelope
	w.outer.Arena.Release(arena.Level{})
	w.outer.SetRaw(text, w.splitter.Offsets())
	v, many := e.path.Get(w.outer)
	if v.Kind() == semantics.KindNull { // how many programs write an empty list
		return nil
	}
	if v.Kind() == semantics.KindMissing && !e.endsInEmptyArray(w.outer) {
		return w.Settle(&row.Bad{Field: e.path.Expr.String(), Err: errNoRows, Fatal: w.feed.format.Reply})
	}
	at, passed, lasting := r.Origin, 0, r.Lasting
	// sendItem takes a value, which has been scanned if it is raw text.
	sendItem := func(v semantics.Value, raw string, problem *scan.Problem) error {
		w.rows++
		if raw != "" {
			offset := jsontext.Offset(text, raw)
			at = after(at, text[passed:offset])
			passed = offset
		}
		r.Origin, r.Lasting = at, lasting
		switch {
		case problem != nil:
			return w.Settle(row.BadText(problem))
		case v.Kind() != semantics.KindObject:
			return w.Settle(row.NotAnObject(v))
		}
		r.SetRaw(raw, held.Inner.Offsets())
		w.markPrefix(w.splitter.Prefix)
		return w.Send()
	}
	for v := range (field.Result{Value: v, Many: many}).Reached {
		raw := v.Raw()
		if v.Kind() != semantics.KindArray {
			var problem *scan.Problem
			if v.Kind() == semantics.KindObject {
				_, problem = held.Rescan(raw)
			}
			if err := sendItem(v, raw, problem); err != nil {
				return err
			}
			continue
		}
		for i, more := jsontext.Next(raw, 1); more; i, more = jsontext.Next(raw, i) {
			element, problem := held.Rescan(raw[i:])
			if err := sendItem(semantics.Raw(element), element, problem); err != nil {
				return err
			}
			i += len(element)
		}
	}
	return nil
}

// endsInEmptyArray tells a path through an empty list, which has no rows, from one that is wrong.
func (e *envelope) endsInEmptyArray(r *row.Row) bool {
	for n := 1; n < e.path.Expr.Path.Len(); n++ {
		if v, _ := e.path.Expr.Path.Prefix(n).Walk(r.Value, &r.Arena); v.Kind() == semantics.KindArray && v.Len() == 0 {
			return true
		}
	}
	return false
}

// after returns the place at which text that begins at o ends.
func after(o row.Origin, text string) row.Origin {
	if breaks := strings.Count(text, "\n"); breaks > 0 { // far faster than a search backwards that finds none
		o.Line, o.Column = o.Line+breaks, 1
		text = text[strings.LastIndexByte(text, '\n')+1:]
	}
	o.Column += len(text)
	return o
}
