package exec

import (
	"errors"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
)

// An envelope finds the rows at a path inside each object of a stream.
type envelope struct {
	path getter
	keys jsontext.Keys
	rows *jsontext.Keys // among those, the path taken a key at a time
}

func newEnvelope(f Format) *envelope {
	if f.at == nil {
		return nil
	}
	e := new(envelope)
	e.path = newGetter(f.at, layout{keys: &e.keys})
	e.rows = &e.keys
	for _, key := range f.at.Path.Keys() {
		e.rows = e.rows.Add(key)
	}
	return e
}

var errNoRows = errors.New("the object has nothing at this path, where the rows should be")

// send takes the object that the lane's splitter has just found.
func (e *envelope) send(l *rawLane) error {
	r, text, held := l.row, l.splitter.Text, l.splitter.Envelope
	l.outer.scratch.Release(arena.Level{})
	l.outer.setRaw(text, l.splitter.Offsets())
	v, many := e.path.get(l.outer)
	if v.Kind() == semantics.KindNull { // how many programs write an empty list
		return nil
	}
	if v.Kind() == semantics.KindMissing && !e.endsInEmptyArray(l.outer) {
		return l.settle(&badRow{field: e.path.String(), err: errNoRows, fatal: l.feed.format.Reply})
	}
	at, passed, lasting := r.origin, 0, r.lasting
	// sendItem takes a value, which has been scanned if it is raw text.
	sendItem := func(v semantics.Value, raw string, problem *scan.Problem) error {
		l.rows++
		if raw != "" {
			offset := jsontext.Offset(text, raw)
			at, passed = at.after(text[passed:offset]), offset
		}
		r.origin, r.lasting = at, lasting
		switch {
		case problem != nil:
			return l.settle(badText(problem))
		case v.Kind() != semantics.KindObject:
			return l.settle(notAnObject(v))
		}
		r.setRaw(raw, held.Inner.Offsets())
		return l.send()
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
func (e *envelope) endsInEmptyArray(r *row) bool {
	for n := 1; n < e.path.OnlyPath().Path.Len(); n++ {
		if v, _ := e.path.OnlyPath().Path.Prefix(n).Walk(r.value, &r.scratch); v.Kind() == semantics.KindArray && v.Len() == 0 {
			return true
		}
	}
	return false
}

// after returns the place at which text that begins at o ends.
func (o origin) after(text string) origin {
	if breaks := strings.Count(text, "\n"); breaks > 0 { // far faster than a search backwards that finds none
		o.line, o.column, text = o.line+breaks, 1, text[strings.LastIndexByte(text, '\n')+1:]
	}
	o.column += len(text)
	return o
}
