package exec

import (
	"cmp"
	"fmt"
	"math"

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
	s := &store{sink: k, name: name, scanner: scan.NewScanner(format.Options, k.run.keys)}
	s.scanner.Shapes = new(scan.Shapes)
	return func(e source.Entry) error { return k.take(func() error { return s.sendEntry(&e) }) }
}

// A store sends the entries of one source.
type store struct {
	*sink
	name    string
	scanner scan.Scanner
}

func (s *store) sendEntry(e *source.Entry) error {
	own := &struct {
		input
		semantics.Columns
	}{input{name: s.name, key: e.Key}, semantics.Columns{Names: e.Columns, Values: e.Values}}
	r, at := s.row, origin{input: &own.input}
	if e.Key == "" {
		at.line = s.position
	}
	switch r.set(item{origin: at, lasting: true}); {
	case e.Err != nil:
		return s.settle(&badRow{err: e.Err})
	case len(e.Columns) != len(e.Values):
		return fmt.Errorf("an entry of %.80q has %d columns and %d values", s.name, len(e.Columns), len(e.Values))
	case e.Columns == nil:
		text, problem := s.scanner.One(e.JSON)
		if problem != nil {
			return s.settle(badText(problem))
		}
		r.setRaw(text, s.scanner.Offsets())
		return s.send()
	}
	r.value, r.made = own.Value(), int32(min(e.Size(), math.MaxInt32))
	return s.send()
}
