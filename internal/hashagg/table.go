package hashagg

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A Table keeps accumulators for each group, and no rows.
type Table struct {
	Grouper
	step          *check.Step
	arguments     []eval.Getter           // one for each aggregate; that of count() has no Expr
	accumulators  []aggregate.Accumulator // of each group, one for each aggregate
	results       []field.Result          // of the arguments, in the row at hand
	routes        func() routes           // nil unless a key and an aggregate may go through one array
	takesNumbers  bool                    // every aggregate does
	isBounded     bool                    // so it is worth asking how much each item adds
	weighsNumbers bool                    // even if it is a number
}

// NewTable returns the empty state of a stats step.
func NewTable(step *check.Step, scope eval.Scope, isBounded bool) *Table {
	t := &Table{step: step, arguments: make([]eval.Getter, len(step.Aggregates)), routes: lazyRoutes(step), isBounded: isBounded, weighsNumbers: true}
	for i, a := range step.Aggregates {
		t.arguments[i] = eval.NewGetter(a.Of, scope)
	}
	return t.init(eval.NewGetters(step.Fields, scope))
}

// Empty returns another table for the same step. Any goroutine may call it.
func (t *Table) Empty() *Table {
	return (&Table{step: t.step, arguments: t.arguments, routes: t.routes, isBounded: t.isBounded, weighsNumbers: true}).init(t.by)
}

// ForBatch is Empty for a worker. A batch has only so many numbers, and its table is weighed when it is merged.
func (t *Table) ForBatch() *Table {
	batch := t.Empty()
	batch.weighsNumbers = t.Grows()
	return batch
}

// Grows reports whether some aggregate keeps something of each item.
func (t *Table) Grows() bool { return t.step.Grows() }

func (t *Table) init(by []eval.Getter) *Table {
	t.Grouper = NewGrouper(by)
	t.takesNumbers = !slices.ContainsFunc(t.step.Aggregates, func(a check.Aggregate) bool { return !a.Takes.Has(semantics.KindNumber) })
	t.results = mem.Padded[field.Result](len(t.arguments))
	for i := range t.results {
		t.results[i].Value = semantics.Bool(true) // stands for the row, where an aggregate has no field
	}
	t.Reset()
	return t
}

// Reset forgets the groups.
func (t *Table) Reset() {
	t.Grouper.Reset()
	t.accumulators = t.accumulators[:0]
	if len(t.by) == 0 { // with no keys there is one group, even of no rows
		t.keys.Number("")
		t.add(nil, 0)
		t.addAccumulators()
	}
}

// addAccumulators adds those of one group, and returns their size.
func (t *Table) addAccumulators() int {
	start := len(t.accumulators)
	t.accumulators = appendAccumulators(t.accumulators, t.step)
	return sizeOf(t.accumulators[start:])
}

func (t *Table) accumulatorsOf(group int) []aggregate.Accumulator {
	return t.accumulators[group*len(t.arguments):][:len(t.arguments)]
}

// Group returns a view of one group.
func (t *Table) Group(group int) Group { return Group{t.Values(group), t.accumulatorsOf(group)} }

// KeySize returns roughly how many bytes the keys of a group take.
func (t *Table) KeySize(group int) int { return t.sizes[group] }

// AccumulatorSize returns roughly how many bytes all the accumulators take.
func (t *Table) AccumulatorSize() int { return sizeOf(t.accumulators) }

// Merge takes the groups of a later batch, and charges the payer's budget for them. It may use so many goroutines.
func (t *Table) Merge(later *Table, payer *row.Row, workers int) error {
	for i := range later.sizes {
		group, grown := later.Group(i), 0
		if same, isNew := t.keys.Number(later.keys.At(i)); isNew {
			t.add(group.Keys, later.sizes[i])
			t.accumulators = append(mem.Grow(t.accumulators, len(group.Accumulators)), group.Accumulators...)
			grown = later.sizes[i] + sizeOf(group.Accumulators)
		} else {
			own := t.Group(same)
			grown = own.Merge(group) + own.Settle(workers, false)
		}
		if err := payer.Hold(grown, overBudget); err != nil {
			return err
		}
	}
	return nil
}

// Push reads everything before it adds anything, so that a bad row counts nowhere.
func (t *Table) Push(r *row.Row) error {
	level := r.Arena.Level()
	err := t.readArguments(r)
	if err == nil {
		err = t.addRow(r)
	}
	if err == nil {
		r.Arena.Release(level)
	}
	return err
}

// readArguments sets the results.
func (t *Table) readArguments(r *row.Row) error {
	for i := range t.arguments {
		argument := &t.arguments[i]
		if argument.Expr == nil {
			continue
		}
		v, many := argument.Get(r)
		t.results[i] = field.Result{Value: v, Many: many}
		if v.Kind() != semantics.KindNumber || !t.takesNumbers {
			if fault := admitAll(r, t.step.Aggregates[i].Descriptor, t.results[i]); fault != nil {
				return row.BadField(argument.Expr, fault)
			}
		}
		if err := r.Afford(0, overBudget); err != nil {
			return err
		}
	}
	return nil
}

// addRow adds the results to the groups of their row.
func (t *Table) addRow(r *row.Row) error {
	groups, err := t.groupsOf(r)
	if err != nil {
		return err
	}
	for i, width := 0, len(t.arguments); i < width; i++ {
		switch v := t.results[i].Value; {
		case !v.IsScalar() || len(groups) > 1:
			if err := t.addItemsTo(r, groups, i); err != nil {
				return err
			}
		case v.IsNull():
		case t.isBounded && t.arguments[i].Expr != nil && (t.weighsNumbers || v.Kind() != semantics.KindNumber):
			if err := r.Hold(add(t.accumulators[groups[0]*width+i], v), overBudget); err != nil {
				return err
			}
		default:
			t.accumulators[groups[0]*width+i].Add(v)
		}
	}
	return r.Afford(0, overBudget)
}

// add returns by how many bytes an accumulator has grown.
func add(to aggregate.Accumulator, item semantics.Value) int {
	before := to.Size()
	to.Add(item)
	return to.Size() - before
}

var theOnlyGroup = []int{0}

// groupsOf is Join, and gives new groups their accumulators.
func (t *Table) groupsOf(r *row.Row) ([]int, error) {
	if len(t.by) == 0 {
		return theOnlyGroup, nil
	}
	groups, err := t.join(r, t)
	for err == nil && len(t.accumulators) < t.Len()*len(t.arguments) {
		err = r.Hold(t.addAccumulators(), overBudget)
	}
	return groups, err
}

func admitAll(r *row.Row, d *aggregate.Descriptor, result field.Result) (fault *semantics.Fault) {
	for v := range result.Items {
		if !v.IsNull() {
			fault = d.Admit(v)
		}
		if fault != nil || r.IsHalted() {
			break
		}
	}
	return fault
}

// addItemsTo reads the items of an argument once, however many groups take them.
func (t *Table) addItemsTo(r *row.Row, groups []int, argument int) error {
	if len(groups) == 1 {
		added, err := addItems(r, t.accumulatorsOf(groups[0])[argument], t.results[argument])
		return cmp.Or(err, r.Hold(added, overBudget))
	}
	a := &t.step.Aggregates[argument]
	items := a.New(a.Percent)
	if _, err := addItems(r, items, t.results[argument]); err != nil {
		return err
	}
	for _, group := range groups {
		if err := r.Hold(merge(t.accumulatorsOf(group)[argument], items), overBudget); err != nil {
			return err
		}
	}
	return nil
}

// addItems returns by how much the accumulator has grown.
func addItems(r *row.Row, to aggregate.Accumulator, result field.Result) (added int, err error) {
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
		if err = r.Afford(added, overBudget); err != nil {
			break
		}
	}
	return added, err
}

// addContainer keeps the key of an array or object within the row's bounds.
func addContainer(r *row.Row, to aggregate.Accumulator, v semantics.Value) {
	set, ok := to.(aggregate.Set)
	if !ok {
		to.Add(v)
		return
	}
	if key, fault := r.Arena.AppendKey(nil, v); fault == nil {
		set.AddKey(key)
	}
}
