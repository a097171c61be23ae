package operator

import (
	"cmp"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
)

// A Context has a filter keep the rows around its matches too, as grep -C does.
type Context struct {
	Rows        int  // before and after each match
	Matches     int  // after which the input ends
	ByInput     bool // rows of different inputs are not neighbours
	Interleaves bool // an input may come again after another

	// Of the row that is being passed on.
	IsMatch  bool
	AfterGap bool // it stays set until the output clears it, since a step between may refuse the row
}

// CompileContext is Compile for a filter with a context.
func (c *Compiler) CompileContext(n *optimize.Node, scope eval.Scope, context *Context) (pipeline.Stage, eval.Scope) {
	f := &contextFilter{Context: context, run: c.Run, inputs: map[string]*neighbours{}}
	f.cond = new(eval.Compiler).Compile(check.Conjunction(n.Steps), scope)
	scope = scopeAfter(n, scope)
	scope.Keys = nil // the field offsets of a row are not kept with it
	return pipeline.Stage{Operator: f, CallsFunc: n.CallsFunc()}, scope
}

type contextFilter struct {
	pipeline.Link
	*Context
	run  *pipeline.Run
	cond eval.Condition

	inputs  map[string]*neighbours
	current *neighbours
	shown   *neighbours // whose row was passed on last
}

// neighbours is the state of one input.
type neighbours struct {
	name   string
	before tail // the latest rows that have not been passed on
	after  int  // how many more rows follow the last match
}

func (f *contextFilter) Push(r *row.Row) error {
	if f.current == nil || f.ByInput && f.current.name != r.Input.Name {
		f.turnTo(r.Input.Name)
	}
	in := f.current
	if f.Matches == 0 && in.after == 0 {
		return pipeline.ErrEnough
	}
	outcome := f.cond.Holds(r)
	switch {
	case outcome == predicate.Bad:
		return r.Cause.Explain()
	case outcome == predicate.True && f.Matches > 0:
		f.Matches--
		in.after = f.Rows
		if err := f.sendBefore(r); err != nil {
			return err
		}
	case in.after > 0:
		in.after--
	case f.Rows == 0:
		in.before.pushed++
		return nil
	default:
		return in.before.Push(r)
	}
	err := f.send(r, outcome == predicate.True)
	if f.Matches == 0 && in.after == 0 {
		return cmp.Or(err, pipeline.ErrEnough)
	}
	return err
}

func (f *contextFilter) turnTo(name string) {
	if f.Interleaves && f.current != nil {
		_ = f.EndBatch() // it never fails
	} else {
		f.Close()
	}
	if f.inputs[name] == nil {
		f.inputs[name] = &neighbours{name: name, before: tail{run: f.run, count: f.Rows}}
	}
	f.current = f.inputs[name]
}

// sendBefore passes on the rows before a match, and leaves r as it was.
func (f *contextFilter) sendBefore(r *row.Row) error {
	match, before := r.Item, &f.current.before
	first := before.pushed - len(before.rows)
	f.AfterGap = f.AfterGap || first > 0 && f.shown != nil
	for n := first; n < before.pushed; n++ {
		r.Set(*before.at(n))
		if err := f.send(r, false); err != nil {
			return err
		}
	}
	r.Held -= int64(before.size)
	*before = tail{run: f.run, count: f.Rows, rows: before.rows[:0]}
	r.Set(match)
	return nil
}

func (f *contextFilter) send(r *row.Row, isMatch bool) error {
	f.AfterGap = f.AfterGap || f.shown != nil && f.shown != f.current
	f.shown, f.IsMatch = f.current, isMatch
	err := f.Next(r)
	return f.run.Settle(err, r.Origin)
}

func (f *contextFilter) EndBatch() error {
	if f.current == nil {
		return nil
	}
	return f.current.before.EndBatch()
}

func (*contextFilter) Finish() error { return nil }

func (f *contextFilter) Close() {
	for _, in := range f.inputs {
		in.before.Close()
	}
	clear(f.inputs)
}
