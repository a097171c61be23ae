package ruleindex

import (
	"slices"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// A table maps the values of one field to the nodes whose terms they may match.
type table struct {
	chain int
	all   []*node

	strings, folded, others map[string]*node
	hasContainers           bool // some key in others is an array or object
	needles                 []*needles
	foldsNeedles            bool
	numbers, times          intervals[float64]
	texts                   intervals[string]
	hasRanges               bool
	present                 *node
}

func (t *table) add(c *term, n *node) {
	t.all = append(t.all, n)
	switch {
	case c.kind == equalString && c.folded:
		insert(&t.folded, c.text, n)
	case c.kind == equalString:
		insert(&t.strings, c.text, n)
	case c.kind == equalOther || c.kind == equalContainer:
		insert(&t.others, c.text, n)
		t.hasContainers = t.hasContainers || c.kind == equalContainer
	case c.kind == numberRange:
		t.numbers = append(t.numbers, branch[float64]{interval: c.numbers, node: n})
	case c.kind == timeRange:
		t.times = append(t.times, branch[float64]{interval: c.numbers, node: n})
	case c.kind == textRange:
		t.texts = append(t.texts, branch[string]{interval: c.texts, node: n})
	case c.kind == presence:
		t.present = n
	default:
		i := slices.IndexFunc(t.needles, func(like *needles) bool { return like.kind == c.kind && like.folded == c.folded })
		if i < 0 {
			i = len(t.needles)
			t.needles = append(t.needles, &needles{kind: c.kind, folded: c.folded})
		}
		t.needles[i].all = append(t.needles[i].all, needle{c.text, n})
		t.foldsNeedles = t.foldsNeedles || c.folded
	}
}

func insert(m *map[string]*node, key string, n *node) {
	if *m == nil {
		*m = map[string]*node{}
	}
	(*m)[key] = n
}

func (t *table) seal(x *Index) {
	t.hasRanges = t.numbers != nil || t.times != nil || t.texts != nil
	t.numbers.seal()
	t.times.seal()
	t.texts.seal()
	for _, n := range t.needles {
		n.seal(x)
	}
}

func (t *table) find(candidates []semantics.Value, l *Lookup) {
	if t.present != nil && slices.ContainsFunc(candidates, func(v semantics.Value) bool { return v.Kind() != semantics.KindMissing }) {
		l.visit(t.present)
	}
	ok := !t.hasRanges || t.findRanges(candidates, l)
	for i := 0; i < len(candidates) && ok; i++ {
		if v := &candidates[i]; v.Kind() == semantics.KindString {
			t.findString(*v, l)
		} else {
			ok = t.findEqual(*v, l)
		}
	}
	for i := 0; i < len(t.all) && !ok; i++ {
		l.visit(t.all[i])
	}
}

// findRanges visits the ranges that the values may fall in. It reports false if a comparison may be bad, in
// which case nothing can be ruled out. A field that is compared with times has already been converted to them.
func (t *table) findRanges(candidates []semantics.Value, l *Lookup) (ok bool) {
	var numbers, times hull[float64]
	var texts hull[string]
	for _, v := range candidates {
		switch kind := v.Kind(); {
		case t.texts != nil && v.MayBeUnordered(semantics.KindString):
			return false
		case kind == semantics.KindNumber && !v.IsNaN():
			f, _ := v.Float()
			numbers.add(f)
		case t.numbers != nil && v.MayBeUnordered(semantics.KindNumber):
			return false
		case kind == semantics.KindTime:
			times.add(timeKey(v))
		case kind == semantics.KindString:
			texts.add(textKey(v.Str()))
		}
	}
	if numbers.filled {
		t.numbers.find(numbers.interval, l)
	}
	if times.filled {
		t.times.find(times.interval, l)
	}
	if texts.filled {
		t.texts.find(texts.interval, l)
	}
	return true
}

// findEqual looks up a value that is not a string. It reports false if the value may make any test bad.
func (t *table) findEqual(v semantics.Value, l *Lookup) (ok bool) {
	switch {
	case t.others == nil:
	case v.IsNull():
		return t.findOther(semantics.Null(), l)
	case v.IsScalar():
		return t.findOther(v, l)
	default:
		t.findLookAlike(v, l)
		if t.hasContainers {
			return t.findOther(v, l)
		}
	}
	return v.Kind() != semantics.KindBad
}

func (t *table) findLookAlike(v semantics.Value, l *Lookup) {
	if alike, ok := v.LookAlike(true); ok {
		t.findOther(alike, l)
	}
}

func (t *table) findOther(v semantics.Value, l *Lookup) (ok bool) {
	const maxKeyBytes = 64 << 10 // for a larger value, every rule is evaluated instead
	key, fault := v.AppendKeyWithin(l.buffer[:0], semantics.Limit{Bytes: maxKeyBytes})
	l.buffer = key
	l.visit(t.others[string(key)])
	return fault == nil
}

// findString looks up a string, both whole and by its substrings.
func (t *table) findString(v semantics.Value, l *Lookup) {
	if t.others != nil {
		t.findLookAlike(v, l)
	}
	s := v.Str()
	l.visit(t.strings[s])
	if t.folded != nil || t.foldsNeedles {
		l.buffer = casefold.Append(l.buffer[:0], s)
		l.visit(t.folded[string(l.buffer)])
	}
	for _, n := range t.needles {
		if n.folded {
			n.find(jsontext.AsString(l.buffer), l)
		} else {
			n.find(s, l)
		}
	}
}
