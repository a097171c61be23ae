package winnow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// Row is a decoded JSON object.
type Row = map[string]any

// A Query is an input and the steps to take its rows through, in call order.
//
// Every call returns a new Query and leaves its receiver usable, from any
// goroutine. A mistake is recorded by the call that made it: [Query.Err] shows
// it at once, and every terminal returns it before reading a row.
type Query struct {
	run exec.Query
	err error
}

// Err returns the first mistake made in building the query. With a schema, it
// also has every mistake of type in the steps before that. A mistake in a step
// is a [*QueryError]; one in the input or a setting is not.
func (q Query) Err() error {
	if q.err == nil && q.run.Input == nil {
		return errors.New("the query has no input: start with From, FromBytes, FromJSON or FromSource")
	}
	if q.err == nil && q.run.SpillDir != "" && q.run.MaxHeldBytes == 0 {
		return errors.New("SpillTo needs MaxHeldBytes, which says when to spill")
	}
	return cmp.Or(q.mistakes(), refusal(q.run.Ends()))
}

// fail records a mistake in a step, if err is one.
func (q Query) fail(err error) Query { return q.misconfigure(refusal(err)) }

// misconfigure records a mistake in the input or a setting, which no user's query can cause.
func (q Query) misconfigure(err error) Query {
	if q.err == nil {
		q.err = err
	}
	return q
}

func (q Query) add(operation plan.Operation) Query {
	return q.addSteps(plan.Step{Operation: operation})
}

func (q Query) addSteps(steps ...plan.Step) Query {
	if q.err != nil {
		return q
	}
	q.run.Pipeline, q.err = q.run.Pipeline.Add(steps...)
	q.err = refusal(q.err)
	return q
}

// Where keeps the rows that meet all the conditions.
func (q Query) Where(conds ...Cond) Query {
	all := And(conds...)
	return q.fail(all.err).add(plan.Where{Cond: all.node})
}

// A SortOption changes the order of [Query.Sort].
type SortOption uint8

// By default a sort is ascending. Nulls and missing fields come last in both directions.
const (
	Asc SortOption = iota
	Desc
	NullsFirst
	NullsLast
	Natural // runs of digits are ordered by value, as in "v9" before "v10"
	IgnoreCase
)

// Sort orders the rows by a field, and keeps ties in their order. Consecutive
// sorts are one ordering, the first one primary.
func (q Query) Sort(field string, options ...SortOption) Query {
	key, err := parseField(field)
	if err != nil {
		return q.fail(err)
	}
	step := plan.Sort{Key: key}
	for _, option := range options {
		switch option {
		case Asc, Desc:
			step.Order.Descending = option == Desc
		case NullsFirst, NullsLast:
			step.Order.NullsFirst = option == NullsFirst
		case Natural:
			step.Order.Natural = true
		case IgnoreCase:
			step.Order.IgnoreCase = true
		default:
			return q.fail(fmt.Errorf("%s: unknown option %d", plan.Step{Operation: step}, option))
		}
	}
	return q.add(step)
}

// Limit keeps the first n rows, and reads no input past them.
func (q Query) Limit(n int) Query { return q.add(plan.Limit{Count: n}) }

// LimitBy keeps the first n rows for each combination of the fields' values. After a sort, it holds only about that many.
func (q Query) LimitBy(n int, fields ...string) Query {
	parsed, err := syntax.ParseEach(fields, parseField)
	return q.fail(err).add(plan.LimitBy{Count: n, Fields: parsed})
}

// Offset drops the first n rows.
func (q Query) Offset(n int) Query { return q.add(plan.Offset{Count: n}) }

// Tail keeps the last n rows. It reads all of its input, and holds only those.
func (q Query) Tail(n int) Query { return q.add(plan.Tail{Count: n}) }

// Select makes a new flat row with one key for each column. A column is a
// field, with an optional trailing " as name".
func (q Query) Select(columns ...string) Query {
	parsed, err := syntax.ParseEach(columns, parseColumn)
	return q.fail(err).add(plan.Select{Columns: parsed})
}

// Distinct keeps the first row for each combination of the fields' values.
func (q Query) Distinct(fields ...string) Query {
	parsed, err := syntax.ParseEach(fields, parseField)
	return q.fail(err).add(plan.Distinct{Fields: parsed})
}

// Aggregate reduces all the rows to one, even if there are none.
func (q Query) Aggregate(aggregates ...aggregate.Spec) Query { return q.stats(nil, aggregates) }

func (q Query) stats(by []plan.Column, specs []aggregate.Spec) Query {
	columns, err := syntax.ParseEach(specs, func(spec aggregate.Spec) (plan.Column, error) {
		f, err := parseOptionalField(spec.Field)
		key, keyErr := parseOptionalField(spec.Key)
		return plan.Column{Field: plan.Aggregate{Func: spec.Func, Field: f, Key: key, Percent: spec.Percent}, Name: spec.Name}, cmp.Or(err, keyErr)
	})
	return q.fail(err).add(plan.Stats{Columns: columns, By: by})
}

func parseOptionalField(text string) (plan.Expr, error) {
	if text == "" {
		return nil, nil
	}
	return parseField(text)
}

// Apply adds the steps of a plan, from [Parse], [Query.Explain] or storage. A stored plan has the
// values of its parameters, and not its functions: [Params] and [Function] replace those of their names.
// With [Allow], the plan is treated as text that was parsed under it.
func (q Query) Apply(p plan.Plan, options ...ParseOption) Query {
	if len(options) > 0 {
		rebound, err := newParseOptions(options).rebind(p)
		return q.fail(err).addSteps(rebound...)
	}
	// Only a checked plan is known to be of a size that can be copied.
	applied := q.addSteps(p...)
	for _, step := range applied.run.Pipeline.Steps[len(q.run.Pipeline.Steps):] {
		step.Plan = step.Plan.Clone()
	}
	return applied
}

// Explain returns one entry for each step, in call order. encoding/json writes
// the entries as an array. As a [plan.Plan] they print as text, and are stored
// with a format version.
func (q Query) Explain() []plan.Step {
	steps := make([]plan.Step, 0, len(q.run.Pipeline.Steps))
	for _, step := range q.run.Pipeline.Steps {
		if !step.IsDerived {
			steps = append(steps, step.Plan.Clone())
		}
	}
	return steps
}

// Columns returns the keys that the last [Query.Select] or Aggregate gives its
// rows, in order, as later steps leave them. It is nil if no step reshapes the rows.
func (q Query) Columns() []string { return slices.Clone(q.run.Pipeline.Columns) }

// OnBadRow has handle called for each bad row, in order and on the goroutine of
// the terminal. If it returns nil the row is dropped and the run goes on; an
// error ends the run. Without a handler, the first bad row ends the run.
func (q Query) OnBadRow(handle func(*RowError) error) Query {
	q.run.OnBadRow, q.run.SkipsBadRows = handle, false
	return q
}

// SkipBadRows drops bad rows without a report. That also lets a run pass over the
// lines of raw JSON that lack a string or an integer which its first filter needs.
func (q Query) SkipBadRows() Query {
	q.run.OnBadRow, q.run.SkipsBadRows = func(*RowError) error { return nil }, true
	return q
}

// MaxHeldBytes bounds what a run may hold in memory: the rows of a sort or a pager, groups
// and their aggregates, distinct values, and any one row that a step makes.
// Past it the run fails with an error that wraps [ErrMaxHeldBytes], even if bad
// rows are skipped. By default there is no bound.
//
// The count is an estimate. It leaves out the input, buffers of a fixed size,
// and the result of [Query.Rows] or [Collect], which a [Query.Limit] bounds.
func (q Query) MaxHeldBytes(n int) Query {
	if n < 1 {
		return q.misconfigure(fmt.Errorf("MaxHeldBytes must be above zero, not %d", n))
	}
	q.run.MaxHeldBytes = n
	return q
}

// SpillTo lets sorts, groups, distinct values and the keys of LimitBy that pass [Query.MaxHeldBytes] go on in temporary files in a
// folder, with the same result. The files have no names, no other user can read them, and they end with the run.
// It needs MaxHeldBytes, which still bounds what cannot spill, such as the rows of a tail, and any one row.
func (q Query) SpillTo(dir string) Query {
	if dir == "" {
		return q.misconfigure(errors.New("SpillTo needs a folder, such as os.TempDir()"))
	}
	q.run.SpillDir, q.run.MaxSpillBytes = dir, cmp.Or(q.run.MaxSpillBytes, defaultMaxSpillBytes)
	return q
}

const defaultMaxSpillBytes = 16 << 30

// MaxSpillBytes bounds what one run has in the files of [Query.SpillTo] at a time. The default is 16 GiB.
// Past it the run fails with an error that wraps [ErrMaxSpillBytes].
func (q Query) MaxSpillBytes(n int64) Query {
	if n < 1 {
		return q.misconfigure(fmt.Errorf("MaxSpillBytes must be above zero, not %d", n))
	}
	q.run.MaxSpillBytes = n
	return q
}

const maxWorkers = 1024

// Workers sets how many goroutines share the work, which never changes the
// answer. By default a large input gets one for each core, up to 16.
//
// With more than one, a [Func] runs on them too: concurrently, out of order,
// and at times on a row whose result is then discarded.
func (q Query) Workers(n int) Query {
	if n < 1 || n > maxWorkers {
		return q.misconfigure(fmt.Errorf("the number of workers must be from 1 to %d, not %d", maxWorkers, n))
	}
	q.run.Workers = n
	return q
}
