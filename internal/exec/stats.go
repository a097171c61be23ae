package exec

import (
	"math"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

type measure struct {
	aggregate.Spec
	of getter // has no Field for count()
}

// A tally keeps accumulators for each group, and no rows.
type tally struct {
	grouping
	run          *run
	measures     []measure
	accumulators []aggregate.Accumulator // of each group, one for each measure
	results      []field.Result          // of the row at hand
}

func newTally(r *run, by []getter, measures []measure) tally {
	t := tally{grouping: newGrouping(by), run: r, measures: measures, results: private[field.Result](len(measures))}
	for i := range t.results {
		t.results[i].Value = semantics.Bool(true) // stands for the row, where a measure has no field
	}
	t.begin()
	return t
}

func (t *tally) begin() {
	t.reset()
	if t.accumulators = t.accumulators[:0]; len(t.by) == 0 {
		t.add("", nil) // with no keys there is one group, even of no rows
		t.addAccumulators()
	}
}

func (t *tally) addAccumulators() {
	for len(t.accumulators) < len(t.keys)*len(t.measures) {
		t.accumulators = append(t.accumulators, t.measures[len(t.accumulators)%len(t.measures)].New())
	}
}

func (t *tally) accumulatorsOf(group int) []aggregate.Accumulator {
	return t.accumulators[group*len(t.measures):][:len(t.measures)]
}

// push reads everything before it adds anything, so that a bad row counts nowhere.
func (t *tally) push(r *row) error {
	level := r.scratch.Level()
	for i := range t.measures {
		if m := &t.measures[i]; m.of.Field != nil {
			v, many := m.of.get(r)
			t.results[i] = field.Result{Value: v, Many: many}
			if v.Kind() == semantics.KindNumber {
				continue
			}
			if fault := m.admitAll(t.results[i]); fault != nil {
				return badField(m.of.Field, fault)
			}
		}
	}
	groups := theOnlyGroup
	if len(t.by) > 0 {
		var bad *badRow
		if groups, bad = t.join(r); bad != nil {
			return bad
		}
		t.addAccumulators()
	}
	for i, width := 0, len(t.measures); i < width; i++ {
		if v := t.results[i].Value; !v.IsScalar() {
			if err := t.addItemsTo(groups, i); err != nil {
				return err
			}
		} else if !v.IsNull() {
			for _, group := range groups {
				t.accumulators[group*width+i].Add(v)
			}
		}
	}
	r.scratch.Release(level)
	return nil
}

var theOnlyGroup = []int{0}

func (m *measure) admitAll(result field.Result) (fault *semantics.Fault) {
	for v := range result.Items {
		if v.IsNull() {
			continue
		}
		if fault = m.Admit(v); fault != nil {
			break
		}
	}
	return fault
}

// addItemsTo reads the items once, however many groups take them.
func (t *tally) addItemsTo(groups []int, measure int) error {
	items := t.accumulatorsOf(groups[0])[measure]
	if len(groups) > 1 {
		items = t.measures[measure].New()
	}
	for v := range t.results[measure].Items {
		if !v.IsNull() {
			items.Add(v)
		}
	}
	for i := 0; i < len(groups) && len(groups) > 1; i++ {
		if t.run.halted.Load() {
			return t.run.whyHalted()
		}
		t.accumulatorsOf(groups[i])[measure].Merge(items)
	}
	return nil
}

// stats is the stats step.
type stats struct {
	tally
	names []string
	next  push
}

func newStats(r *run, step *check.Step, keys *jsontext.Keys) *stats {
	measures := make([]measure, len(step.Aggregates))
	for i, a := range step.Aggregates {
		measures[i] = measure{a.Spec, newGetter(a.Of, keys)}
	}
	return &stats{tally: newTally(r, newGetters(step.Fields, keys), measures), names: step.Names}
}

func (s *stats) pause() error { return nil }

var statsResult = &input{name: "the stats result"}

func (s *stats) finish() error {
	pairs := namedPairs(s.names)
	return s.run.emit(len(s.keys), func(group int, r *row) error {
		for i, key := range s.shownBy(group) {
			pairs[2*i+1] = key
		}
		for i, accumulator := range s.accumulatorsOf(group) {
			pairs[2*(len(s.by)+i)+1] = accumulator.Result()
		}
		r.set(item{value: semantics.Record(r.scratch.Keep(pairs)), origin: origin{input: statsResult, line: group + 1}})
		return s.next(r)
	})
}

func (s *stats) share() share { return &statsShare{newTally(s.run, s.by, s.measures), s} }

type statsShare struct {
	tally
	whole *stats
}

func (s *statsShare) end()       {}
func (s *statsShare) ready() int { return 0 }

func (s *statsShare) handOver(upTo, _ int) error {
	if upTo != math.MaxInt {
		return nil
	}
	whole := s.whole
	for group, key := range s.keys {
		same, ok := whole.numbers[key]
		if !ok {
			whole.add(key, s.shownBy(group))
			whole.accumulators = append(grown(whole.accumulators, len(s.measures)), s.accumulatorsOf(group)...)
			continue
		}
		for i, later := range s.accumulatorsOf(group) {
			whole.accumulatorsOf(same)[i].Merge(later)
		}
	}
	return nil
}
