package exec

import (
	"slices"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/ruleindex"
	"github.com/winnow/winnow/semantics"
)

// tagList numbers tags in the order first declared. The tag steps of a query share one.
type tagList struct {
	names   []string
	numbers map[string]int32
}

func (l *tagList) number(name string) int32 {
	n, ok := l.numbers[name]
	if !ok {
		if l.numbers == nil {
			l.numbers = map[string]int32{}
		}
		n = int32(len(l.names))
		l.numbers[name], l.names = n, append(l.names, name)
	}
	return n
}

// A ruleSet is a compiled tag step.
type ruleSet struct {
	rules     []rule
	tags      *tagList
	index     *ruleindex.Index
	reaches   [][]getter
	callsFunc bool
}

type rule struct {
	holds func(*row) predicate.Truth
	tag   int32
}

func (c *compiler) rules(s *check.Step, rows layout, tags *tagList) *ruleSet {
	set := &ruleSet{rules: make([]rule, len(s.Rules)), tags: tags, index: ruleindex.New(s.Rules)}
	for i, when := range s.Rules {
		compiled := c.cond(when, rows)
		set.rules[i] = rule{compiled.holds, tags.number(s.Tags[i])}
		set.callsFunc = set.callsFunc || compiled.cost == costOfFunc
	}
	for _, reach := range set.index.Reaches {
		set.reaches = append(set.reaches, append(newGetters(reach[:1], rows), newGetters(reach[1:], layout{})...))
	}
	return set
}

// A tagger is the working memory of a ruleSet on one goroutine.
type tagger struct {
	*ruleSet
	lookup *ruleindex.Lookup
	row    *row
	level  arena.Level
	values []semantics.Value
	met    []int32
	_      padding
}

func (s *ruleSet) newTagger() *tagger {
	t := &tagger{ruleSet: s, values: private[semantics.Value](0), met: private[int32](0)}
	t.lookup = s.index.NewLookup(func(reach int) []semantics.Value {
		t.values = t.values[:0]
		t.row.scratch.Release(t.level)
		t.addCandidates(s.reaches[reach])
		return t.values
	})
	return t
}

func (t *tagger) addCandidates(reach []getter) {
	r := t.row
	if r.isHalted() {
		return
	}
	switch v, many := reach[0].get(r); {
	case len(reach) > 1:
		whole := r.value
		for item := range (field.Result{Value: v, Many: many}).Quantified {
			if t.isCutShort() {
				break
			}
			if r.value = item; item.Fault() != nil {
				t.values = append(t.values, item)
			} else {
				t.addCandidates(reach[1:])
			}
		}
		r.value = whole
	case v.IsScalar():
		t.values = append(t.values, v)
	default:
		for candidate := range (field.Result{Value: v, Many: many}).Candidates {
			if len(t.values) == cap(t.values) {
				if t.isCutShort() {
					break
				}
				t.values = grown(t.values, 1)
			}
			t.values = append(t.values, candidate)
		}
	}
}

// isCutShort reports whether the candidates may not be listed further, which fails the run.
func (t *tagger) isCutShort() bool {
	return t.row.scratch.Exceeded(len(t.values)*semantics.ValueSize) != nil
}

// apply returns the numbers of the tags that a row has or now gets, valid until the next call.
// If rules were bad, it also returns the cause of the first, with the tags of them all.
func (t *tagger) apply(r *row) (met []int32, bad *badRow) {
	t.row, t.level, met = r, r.scratch.Level(), t.met[:0]
	if r.marks != nil {
		met = append(met, r.marks.numbers...)
	}
	var spoiled []int32
	for _, i := range t.lookup.Rules() {
		switch rule := &t.rules[i]; rule.holds(r) {
		case predicate.True:
			met = append(met, rule.tag)
		case predicate.Bad:
			if spoiled = append(spoiled, rule.tag); bad == nil {
				bad = r.cause.explain()
			}
		}
	}
	if r.scratch.Release(t.level); bad != nil {
		// The rule with the cause comes first.
		others := slices.DeleteFunc(distinctInOrder(spoiled[1:]), func(n int32) bool { return n == spoiled[0] })
		bad.rules = t.names(spoiled[:1+len(others)])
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

// names returns nil for no numbers.
func (s *ruleSet) names(numbers []int32) (names []string) {
	if len(numbers) > 0 {
		names = make([]string, len(numbers))
	}
	for i, n := range numbers {
		names[i] = s.tags.names[n]
	}
	return names
}

// tag is the tag step.
func (s *ruleSet) tag(next push) push {
	t := s.newTagger()
	recent := private[*marks](64) // which rows with no other marks can share
	return func(r *row) error {
		met, bad := t.apply(r)
		if bad != nil {
			return bad
		}
		if err := r.afford(0, overInRow); err != nil { // the look-up may have been cut short
			return err
		}
		if r.marks != nil {
			r.marks = s.withTags(r.marks, met)
			return next(r)
		}
		var hash uint32
		for _, n := range met {
			hash = hash*31 + uint32(n) + 1
		}
		same := &recent[hash%64]
		if *same == nil || !slices.Equal((*same).numbers, met) {
			*same = s.withTags(nil, met)
		}
		r.marks = *same
		return next(r)
	}
}

func (s *ruleSet) withTags(m *marks, numbers []int32) *marks {
	m = copyOf(m)
	m.numbers, m.tags = slices.Clone(numbers), make([]semantics.Value, len(numbers))
	for i, n := range numbers {
		m.tags[i] = semantics.String(s.tags.names[n])
	}
	return m
}
