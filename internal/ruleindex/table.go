package ruleindex

import (
	"slices"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// A table leads from the candidates of one reach to the nodes whose clues they may meet.
type table struct {
	reach int
	all   []*node

	strings, folded, others map[string]*node
	hasContainers           bool // among others
	needles                 []*needles
	foldsNeedles            bool
	numbers                 intervals[float64]
	texts                   intervals[string]
	present                 *node
}

func (t *table) add(c *clue, n *node) {
	switch t.all = append(t.all, n); {
	case c.kind == equalString && c.folded:
		insert(&t.folded, c.text, n)
	case c.kind == equalString:
		insert(&t.strings, c.text, n)
	case c.kind == equalOther || c.kind == equalContainer:
		insert(&t.others, c.text, n)
		t.hasContainers = t.hasContainers || c.kind == equalContainer
	case c.kind == numberRange:
		t.numbers = append(t.numbers, branch[float64]{interval: c.numbers, node: n})
	case c.kind == textRange:
		t.texts = append(t.texts, branch[string]{interval: c.texts, node: n})
	case c.kind == presence:
		t.present = n
	default:
		i := slices.IndexFunc(t.needles, func(like *needles) bool { return like.kind == c.kind && like.folded == c.folded })
		if i < 0 {
			i, t.needles = len(t.needles), append(t.needles, &needles{kind: c.kind, folded: c.folded})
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
	t.numbers.seal()
	t.texts.seal()
	for _, n := range t.needles {
		n.seal(x)
	}
}

func (t *table) find(candidates []semantics.Value, l *Lookup) {
	var numbers hull[float64]
	var texts hull[string]
	l.keys = l.keys[:0]
	for _, v := range candidates {
		if !t.findEqual(v, l) {
			for _, n := range t.all {
				l.reach(n)
			}
			return
		}
		if t.present != nil && v.Kind() != semantics.KindMissing {
			l.reach(t.present)
		}
		// To order a number against a text may be bad, so each spans all ranges of the other.
		switch kind := v.Kind(); {
		case t.numbers == nil && t.texts == nil:
		case kind == semantics.KindNumber && !v.IsNaN():
			f, _ := v.Float()
			numbers.add(f)
			texts = hull[string]{allTexts, true}
		case kind == semantics.KindString || kind == semantics.KindTime:
			if t.numbers != nil && v.NeedsReading() {
				numbers = hull[float64]{allNumbers, true}
			}
			if t.texts != nil {
				start := len(l.keys)
				l.keys = semantics.Order{}.AppendKey(l.keys, v)
				texts.add(jsontext.AsString(l.keys[start:]))
			}
		}
	}
	if numbers.filled {
		t.numbers.find(numbers.interval, l)
	}
	if texts.filled {
		t.texts.find(texts.interval, l)
	}
}

// findEqual also looks for needles. It reports false for a value that may make any test bad.
func (t *table) findEqual(v semantics.Value, l *Lookup) (ok bool) {
	switch {
	case v.Kind() == semantics.KindString:
		t.findString(v.Str(), l)
	case t.others != nil && (v.IsScalar() || t.hasContainers):
		if v.IsNull() {
			v = semantics.Null()
		}
		var fault *semantics.Fault
		if l.buffer, fault = v.AppendKey(l.buffer[:0]); fault != nil {
			return false
		}
		l.reach(t.others[string(l.buffer)])
	}
	return v.Fault() == nil
}

func (t *table) findString(s string, l *Lookup) {
	if l.reach(t.strings[s]); t.folded != nil || t.foldsNeedles {
		l.buffer = semantics.AppendFolded(l.buffer[:0], s)
		l.reach(t.folded[string(l.buffer)])
	}
	for _, n := range t.needles {
		if n.folded {
			n.find(jsontext.AsString(l.buffer), l)
		} else {
			n.find(s, l)
		}
	}
}
