package exec

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

type measure struct {
	aggregate.Spec
	of getter // has no Field for count()
}

// A tally keeps accumulators for each group, and no rows.
type tally struct {
	grouping
	measures     []measure
	bounded      bool                    // so it is worth asking how much each item adds
	accumulators []aggregate.Accumulator // of each group, one for each measure
	results      []field.Result          // of the row at hand
	routes       func() routes           // nil unless a key and an aggregate may go through one array
}

func newTally(by []getter, measures []measure, routes func() routes, bounded bool) tally {
	t := tally{grouping: newGrouping(by), measures: measures, routes: routes, bounded: bounded, results: private[field.Result](len(measures))}
	for i := range t.results {
		t.results[i].Value = semantics.Bool(true) // stands for the row, where a measure has no field
	}
	t.begin()
	return t
}

func (t *tally) begin() {
	t.reset()
	if t.accumulators = t.accumulators[:0]; len(t.by) == 0 {
		t.keys.Number("")
		t.add(nil, 0) // with no keys there is one group, even of no rows
		t.addAccumulators()
	}
}

// addAccumulators adds those of one group, and returns their size.
func (t *tally) addAccumulators() int {
	for i := range t.measures {
		t.accumulators = append(t.accumulators, t.measures[i].New())
	}
	return sizeOf(t.accumulators[len(t.accumulators)-len(t.measures):])
}

func sizeOf(accumulators []aggregate.Accumulator) (size int) {
	for _, a := range accumulators {
		size += int(unsafe.Sizeof(a)) + a.Size()
	}
	return size
}

// merge is Merge, at the cost of a budget.
func merge(payer *row, into, later aggregate.Accumulator) error {
	before := into.Size()
	into.Merge(later)
	return payer.hold(into.Size()-before, overInGroups)
}

func (t *tally) accumulatorsOf(group int) []aggregate.Accumulator {
	return t.accumulators[group*len(t.measures):][:len(t.measures)]
}

// push reads everything before it adds anything, so that a bad row counts nowhere.
func (t *tally) push(r *row) error {
	level := r.scratch.Level()
	for i := range t.measures {
		if m := &t.measures[i]; m.of.Expr != nil {
			v, many := m.of.get(r)
			t.results[i] = field.Result{Value: v, Many: many}
			if v.Kind() != semantics.KindNumber {
				if fault := m.admitAll(r, t.results[i]); fault != nil {
					return badField(m.of.Expr, fault)
				}
			}
			if err := r.afford(0, overInGroups); err != nil {
				return err
			}
		}
	}
	groups, err := t.groupsOf(r)
	if err != nil {
		return err
	}
	for i, width := 0, len(t.measures); i < width; i++ {
		if v := t.results[i].Value; !v.IsScalar() || t.bounded || len(groups) > 1 {
			if err := t.addItemsTo(r, groups, i); err != nil {
				return err
			}
		} else if !v.IsNull() {
			t.accumulators[groups[0]*width+i].Add(v)
		}
	}
	r.scratch.Release(level)
	return nil
}

var theOnlyGroup = []int{0}

// groupsOf is join, and gives new groups their accumulators.
func (t *tally) groupsOf(r *row) ([]int, error) {
	if len(t.by) == 0 {
		return theOnlyGroup, nil
	}
	groups, err := t.join(r, t)
	for err == nil && len(t.accumulators) < t.keys.Len()*len(t.measures) {
		err = r.hold(t.addAccumulators(), overInGroups)
	}
	return groups, err
}

func (m *measure) admitAll(r *row, result field.Result) (fault *semantics.Fault) {
	for v := range result.Items {
		if r.isHalted() {
			break
		}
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
func (t *tally) addItemsTo(r *row, groups []int, measure int) error {
	if len(groups) == 1 {
		only := t.accumulatorsOf(groups[0])[measure]
		added, err := addItems(r, only, t.results[measure])
		return cmp.Or(err, r.hold(added, overInGroups))
	}
	items := t.measures[measure].New()
	if _, err := addItems(r, items, t.results[measure]); err != nil {
		return err
	}
	for _, group := range groups {
		if err := merge(r, t.accumulatorsOf(group)[measure], items); err != nil {
			return err
		}
	}
	return nil
}

// addItems returns by how much the accumulator has grown.
func addItems(r *row, to aggregate.Accumulator, result field.Result) (added int, err error) {
	before := to.Size()
	for v := range result.Items {
		switch {
		case v.IsNull():
		case v.IsScalar():
			to.Add(v)
		default:
			addContainer(r, to, v)
		}
		added = to.Size() - before
		if err = r.afford(added, overInGroups); err != nil {
			break
		}
	}
	return added, err
}

// addContainer keeps the key of an array or object within the row's bounds.
func addContainer(r *row, to aggregate.Accumulator, v semantics.Value) {
	set, ok := to.(aggregate.Set)
	if !ok {
		to.Add(v)
		return
	}
	if key, fault := r.scratch.AppendKey(nil, v); fault == nil {
		set.AddKey(key)
	}
}

// stats is the stats step.
type stats struct {
	tally
	run  *run
	step *check.Step
	next push
}

func newStats(r *run, step *check.Step, rows layout) *stats {
	measures := make([]measure, len(step.Aggregates))
	for i, a := range step.Aggregates {
		measures[i] = measure{aggregate.Spec{Func: a.Func, Percent: a.Percent}, newGetter(a.Of, rows)}
	}
	return &stats{tally: newTally(newGetters(step.Fields, rows), measures, lazyRoutes(step), r.MaxHeldBytes > 0), run: r, step: step}
}

func (s *stats) pause() error { return nil }

var statsResult = &input{name: "the stats result"}

func (s *stats) finish() error {
	pairs := namedPairs(s.step.Names)
	return s.run.emit(s.keys.Len(), func(group int, r *row) error {
		for i, key := range s.shownBy(group) {
			pairs[2*i+1] = key
		}
		for i, accumulator := range s.accumulatorsOf(group) {
			pairs[2*(len(s.by)+i)+1] = accumulator.Result()
		}
		r.set(madeRow(r.scratch.Keep(pairs), len(pairs)*semantics.ValueSize+s.sizes[group], item{origin: origin{input: statsResult, line: group + 1}}))
		if bad := badResult(s.step, r.value); bad != nil {
			return bad
		}
		return s.next(r)
	})
}

// badResult refuses a row of a stats step if one of its aggregates has no answer.
func badResult(step *check.Step, row semantics.Value) *badRow {
	for i := range step.Aggregates {
		if fault := row.Column(len(step.Fields) + i).Fault(); fault != nil {
			return badField(step.Aggregates[i].Of, fault)
		}
	}
	return nil
}

func (s *stats) share() share { return &statsShare{newTally(s.by, s.measures, s.routes, s.bounded), s} }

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
	for group := range s.sizes {
		if err := s.handOverGroup(group); err != nil {
			return err
		}
	}
	return nil
}

func (s *statsShare) handOverGroup(group int) error {
	whole, payer, own := s.whole, &s.whole.run.row, s.accumulatorsOf(group)
	same, isNew := whole.keys.Number(s.keys.At(group))
	if isNew {
		whole.add(s.shownBy(group), s.sizes[group])
		whole.accumulators = append(grown(whole.accumulators, len(own)), own...)
		return payer.hold(s.sizes[group]+sizeOf(own), overInGroups)
	}
	for i, later := range own {
		if err := merge(payer, whole.accumulatorsOf(same)[i], later); err != nil {
			return err
		}
	}
	return nil
}
