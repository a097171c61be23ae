package input

import (
	"cmp"
	"fmt"
	"math"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

func (k *sink) Entries(name string, options ...source.Option) func(source.Entry) error {
	f, err := format.New(options)
	if f.IsForStreams() {
		err = fmt.Errorf("the options At, SkipPrefix, KeepText, Logfmt, CRI and Docker are for streams, and %.80q has one row in each entry", name)
	}
	k.err = cmp.Or(k.err, err)
	run := k.caller.Run
	run.Lenient = run.Lenient || f.Lenient
	s := &store{sink: k, name: name, scanner: scan.NewScanner(f.Options, run.Keys)}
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
		row.Input
		semantics.Columns
	}{row.Input{Name: s.name, Key: e.Key}, semantics.Columns{Names: e.Columns, Values: e.Values}}
	r, at := s.caller.Row, row.Origin{Input: &own.Input}
	if e.Key == "" {
		at.Line = s.position
	}
	r.Set(row.Item{Origin: at, Lasting: true})
	switch {
	case e.Err != nil:
		return s.caller.Settle(&row.Bad{Err: e.Err})
	case len(e.Columns) != len(e.Values):
		return fmt.Errorf("an entry of %.80q has %d columns and %d values", s.name, len(e.Columns), len(e.Values))
	case e.Columns == nil:
		text, problem := s.scanner.One(e.JSON)
		if problem != nil {
			return s.caller.Settle(row.BadText(problem))
		}
		r.SetRaw(text, s.scanner.Offsets())
		return s.caller.Send()
	}
	r.Value, r.MadeSize = own.Value(), int32(min(e.Size(), math.MaxInt32))
	return s.caller.Send()
}
