package exec

import (
	"cmp"
	"fmt"

	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

func (k *sink) Entries(name string, options ...source.Option) func(source.Entry) error {
	format, err := NewFormat(options)
	if format.at != nil || format.SkipPrefix {
		err = fmt.Errorf("the options At and SkipPrefix are for streams, and %.80q has one row in each entry", name)
	}
	k.err, k.run.lenient = cmp.Or(k.err, err), k.run.lenient || format.Lenient
	s := &store{sink: k, input: input{name: name}, scanner: scan.NewScanner(format.Options, k.run.keys)}
	s.scanner.Shapes = new(scan.Shapes)
	return func(e source.Entry) error { return k.take(func() error { return s.sendEntry(&e) }) }
}

// A store sends the entries of one source.
type store struct {
	*sink
	input   input
	scanner scan.Scanner
	pairs   []semantics.Value
}

func (s *store) sendEntry(e *source.Entry) error {
	r, at := s.row, origin{input: &s.input, line: s.position}
	if e.Key != "" {
		at = origin{input: &input{name: s.input.name, key: e.Key}}
	}
	switch r.set(item{origin: at}); {
	case e.Err != nil:
		return s.settle(&badRow{err: e.Err})
	case len(e.Columns) != len(e.Values):
		return fmt.Errorf("an entry of %.80q has %d columns and %d values", s.input.name, len(e.Columns), len(e.Values))
	case e.Columns == nil:
		text, problem := s.scanner.One(e.JSON)
		if problem != nil {
			return s.settle(badText(problem))
		}
		r.setRaw(text, s.scanner.Notes())
		r.lasting = true
		return s.send()
	}
	size := 0
	s.pairs = s.pairs[:0]
	for i, name := range e.Columns {
		v := semantics.Of(e.Values[i])
		s.pairs, size = append(s.pairs, semantics.String(name), v), size+2*semantics.ValueSize+len(v.Str())
	}
	r.set(madeRow(r.scratch.Keep(s.pairs), size, r.item))
	return s.send()
}
