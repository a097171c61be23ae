package distributed

import (
	"errors"
	"strings"

	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A Rejected is a bad row of a Worker. With no line numbers to go by, it is known by its text.
type Rejected struct {
	// Text is the row as it came into the phase or, if it is no row, its line.
	Text []byte
	// Offset is that of the line in what TakeText was given. Column counts from 1, and is 0 after a shuffle.
	Offset, Column int
	// Cause names no place.
	Cause source.RowError
}

func (r *Rejected) Error() string { return r.Cause.Error() }

// A rejecter finds the text of the bad rows of one input, which come in order.
type rejecter struct {
	text string
	rows []semantics.Value // instead of text, by their positions
	row  semantics.Value   // that a step has just refused, if one has

	breaks, lineStart int
	lineShown         bool
}

func (j *rejecter) describe(bad *source.RowError) *Rejected {
	r := &Rejected{Column: bad.Column, Cause: source.RowError{Rules: bad.Rules, Field: bad.Field, Err: bad.Err, Fix: bad.Fix}}
	for ; j.breaks+1 < bad.Line; j.breaks++ {
		j.lineStart += strings.IndexByte(j.text[j.lineStart:], '\n') + 1
		j.lineShown = false
	}
	if j.rows != nil && bad.Source == "" {
		j.row = j.rows[bad.Position-1]
	}
	r.Offset = j.lineStart
	if j.row.Kind() == semantics.KindObject {
		r.Text, j.row = []byte(textOf(j.row)), semantics.Value{}
	} else if !j.lineShown { // or else a long line of bad rows would be copied for each
		line, _, _ := strings.Cut(j.text[j.lineStart:], "\n")
		r.Text, j.lineShown = []byte(line), true
	}
	return r
}

// fatal turns a bad row that ended the input into a *Rejected.
func (j *rejecter) fatal(err error) error {
	if bad, ok := errors.AsType[*source.RowError](err); ok {
		return j.describe(bad)
	}
	return err
}

// textOf returns a row as JSON: raw text as it is.
func textOf(row semantics.Value) string {
	if raw := row.Raw(); raw != "" {
		return raw
	}
	text, _ := row.AppendJSON(nil, true) // a step made it, so it has a JSON form
	return string(text)
}
