package field

import "github.com/winnow/winnow/semantics"

// A Result is what a field gives for one row.
type Result struct {
	// Value is the value reached, which may be missing or bad. If Many is set
	// it is a list of them, and not empty.
	Value semantics.Value
	Many  bool
}

// Reached iterates over the values reached.
func (r Result) Reached(yield func(semantics.Value) bool) {
	if r.Many {
		r.Value.Elements(yield)
	} else if r.Value.Kind() != semantics.KindMissing {
		yield(r.Value)
	}
}

// Items iterates over the values reached, with each array replaced by its elements.
func (r Result) Items(yield func(semantics.Value) bool) {
	for v := range r.Reached {
		if v.Kind() != semantics.KindArray {
			if !yield(v) {
				return
			}
			continue
		}
		for item := range v.Elements {
			if !yield(item) {
				return
			}
		}
	}
}

// Candidates iterates over the values reached, each array followed by its elements.
func (r Result) Candidates(yield func(semantics.Value) bool) {
	for v := range r.Reached {
		if !yield(v) {
			return
		}
		for element := range v.Elements {
			if !yield(element) {
				return
			}
		}
	}
}

// Quantified iterates over what any, all and none test: the items, less the nulls outside arrays.
func (r Result) Quantified(yield func(semantics.Value) bool) {
	for v := range r.Reached {
		if v.Kind() != semantics.KindArray && !v.IsNull() && !yield(v) {
			return
		}
		for element := range v.Elements {
			if !yield(element) {
				return
			}
		}
	}
}

// Convert applies the field's readings to what its path reached.
func (f *Field) Convert(v semantics.Value, many bool, s *Scratch) (semantics.Value, bool) {
	base := len(s.values)
	for i := range f.readings {
		switch r := &f.readings[i]; {
		case i > 0 && s.Check(0) != nil:
			return semantics.Faulty(semantics.ErrStopped), false
		case !v.IsScalar():
			start := len(s.values)
			if v, many = r.convertAll(Result{v, many}, s); many && start > base {
				s.values = append(s.values[:base], s.values[start:]...) // over the list that it was made from
				v, many = s.listFrom(base, originOf(v))
			}
		case r.name == "json":
			v, many = r.then.Walk(s.json.Read(v), s)
		default:
			v = r.convert(v)
		}
	}
	return v, many
}

func (r *reading) convertAll(in Result, s *Scratch) (semantics.Value, bool) {
	switch {
	case !in.Many && r.name == "len":
		return s.lenOf(in.Value), false
	case !in.Many && in.Value.Kind() != semantics.KindArray && (r.name != "text" || in.Value.Kind() == semantics.KindBad):
		return r.then.Walk(r.convert(in.Value), s)
	}
	start := len(s.values)
	w := walker{Path: r.then, scratch: s, crossedAt: -1}
	inputs, isSparse := 0, false
	convert := func(v semantics.Value) bool {
		before := len(s.values)
		switch {
		case r.name == "len":
			s.add(s.lenOf(v))
		case r.name != "text":
			w.visit(r.convert(v), 0)
		case r.omits == nil || !r.omits(v):
			s.addTexts(v)
		}
		inputs, isSparse = inputs+1, isSparse || len(s.values) == before
		return s.Exceeded(0) == nil
	}
	if r.name == "len" || r.name == "text" {
		in.Reached(convert)
	} else {
		in.Items(convert)
	}
	return s.listFrom(start, originOf(in.Value).then(r.then.Len(), inputs, isSparse, w.origin))
}

func (s *Scratch) addTexts(v semantics.Value) {
	before := len(s.values)
	s.values = semantics.AppendTextsWithin(s.values, v, s.Less(len(s.bytes)))
	if len(s.values) > before {
		s.note(s.values[before].Fault())
	}
}

func (s *Scratch) lenOf(v semantics.Value) semantics.Value {
	length := semantics.ReadLenWithin(v, s.Less(s.Size()))
	s.note(length.Fault())
	return length
}
