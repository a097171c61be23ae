package eval

import (
	"slices"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/ruleindex"
	"github.com/winnow/winnow/semantics"
)

// A TagList numbers tags in the order first declared. The tag steps of a query share one.
type TagList struct {
	names   []string
	numbers map[string]int32
}

func (l *TagList) number(name string) int32 {
	n, ok := l.numbers[name]
	if !ok {
		if l.numbers == nil {
			l.numbers = map[string]int32{}
		}
		n = int32(len(l.names))
		l.numbers[name] = n
		l.names = append(l.names, name)
	}
	return n
}

// Rules is those of a tag step, compiled and indexed. Any goroutine may use it.
type Rules struct {
	rules  []rule
	tags   *TagList
	index  *ruleindex.Index
	chains [][]Getter // of the index
}

type rule struct {
	holds func(*row.Row) predicate.Truth
	tag   int32
}

// Rules compiles those of a step, and adds their tags to a list.
func (c *Compiler) Rules(s *check.Step, scope Scope, tags *TagList) *Rules {
	set := &Rules{rules: make([]rule, len(s.Rules)), tags: tags, index: ruleindex.New(s.Rules)}
	for i, when := range s.Rules {
		set.rules[i] = rule{c.Compile(when, scope).Holds, tags.number(s.Tags[i])}
	}
	for _, chain := range set.index.Chains {
		set.chains = append(set.chains, append(NewGetters(chain[:1], scope), NewGetters(chain[1:], scope.OfItems())...))
	}
	return set
}

// FirstFields returns at most n that the index is likely to read in every row.
func (s *Rules) FirstFields(n int) (fields []*expr.Expr) {
	for _, chain := range s.chains[:min(len(s.chains), n)] {
		fields = append(fields, chain[0].Expr)
	}
	return fields
}

// Names returns the tags with some numbers, and nil for none.
func (s *Rules) Names(numbers []int32) (names []string) {
	if len(numbers) > 0 {
		names = make([]string, len(numbers))
	}
	for i, n := range numbers {
		names[i] = s.tags.names[n]
	}
	return names
}

// WithTags returns a copy of some marks, which may be nil, with other tags.
func (s *Rules) WithTags(m *row.Marks, numbers []int32) *row.Marks {
	m = m.Copy()
	m.TagNumbers = slices.Clone(numbers)
	m.Tags = make([]semantics.Value, len(numbers))
	for i, n := range numbers {
		m.Tags[i] = semantics.String(s.tags.names[n])
	}
	return m
}

// A Tagger is the working memory of some Rules on one goroutine.
type Tagger struct {
	*Rules
	lookup     *ruleindex.Lookup
	row        *row.Row
	level      arena.Level
	candidates []semantics.Value
	met        []int32

	_ mem.Padding
}

// NewTagger returns one for the calling goroutine.
func (s *Rules) NewTagger() *Tagger {
	t := &Tagger{Rules: s, candidates: mem.Padded[semantics.Value](0), met: mem.Padded[int32](0)}
	t.lookup = s.index.NewLookup(func(chain int) []semantics.Value {
		t.candidates = t.candidates[:0]
		t.row.Arena.Release(t.level)
		t.addCandidates(s.chains[chain])
		return t.candidates
	})
	return t
}

func (t *Tagger) addCandidates(chain []Getter) {
	r := t.row
	if r.IsHalted() {
		return
	}
	switch v, many := chain[0].Get(r); {
	case len(chain) > 1:
		whole := r.Value
		for item := range (field.Result{Value: v, Many: many}).Quantified {
			if t.isCutShort() {
				break
			}
			r.Value = item
			if item.Fault() != nil {
				t.candidates = append(t.candidates, item)
			} else {
				t.addCandidates(chain[1:])
			}
		}
		r.Value = whole
	case v.IsScalar():
		t.candidates = append(t.candidates, v)
	default:
		for candidate := range (field.Result{Value: v, Many: many}).Candidates {
			if len(t.candidates) == cap(t.candidates) && t.isCutShort() {
				break
			}
			t.candidates = append(mem.Grow(t.candidates, 1), candidate)
		}
	}
}

// isCutShort reports whether the candidates may not be listed further, which fails the run.
func (t *Tagger) isCutShort() bool {
	return t.row.Arena.Exceeded(len(t.candidates)*semantics.ValueSize) != nil
}

// Apply returns the numbers of the tags that a row has or now gets, valid until the next call.
// If rules were bad, it also returns the cause of the first, with the tags of them all.
func (t *Tagger) Apply(r *row.Row) (met []int32, bad *row.Bad) {
	t.row, t.level = r, r.Arena.Level()
	met = t.met[:0]
	if r.Marks != nil {
		met = append(met, r.Marks.TagNumbers...)
	}
	var spoiled []int32
	for _, i := range t.lookup.Rules() {
		switch rule := &t.rules[i]; rule.holds(r) {
		case predicate.True:
			met = append(met, rule.tag)
		case predicate.Bad:
			spoiled = append(spoiled, rule.tag)
			if bad == nil {
				bad = r.Cause.Explain()
			}
		}
	}
	r.Arena.Release(t.level)
	if bad != nil {
		// The rule with the cause comes first.
		others := slices.DeleteFunc(distinctInOrder(spoiled[1:]), func(n int32) bool { return n == spoiled[0] })
		bad.Rules = t.Names(spoiled[:1+len(others)])
	}
	t.met = met
	return distinctInOrder(met), bad
}

func distinctInOrder(numbers []int32) []int32 {
	if len(numbers) < 2 {
		return numbers
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
