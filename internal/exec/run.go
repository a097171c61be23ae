package exec

import (
	"context"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/operator"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/probe"
)

// An Output makes the last operator of a run, for rows of a scope.
type Output func(*pipeline.Run, eval.Scope) pipeline.Operator

// Run takes the rows of a query to an output.
func Run(ctx context.Context, q Query, last Output) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	q = q.Snapshot()
	slice, isSlice := input.AsSlice(q.Input)
	var kept *program
	if isSlice && q.mayRunAgain(&slice) {
		if spare := q.takeProgram(); spare != nil {
			return spare.runAgain(ctx, &q, &slice, last)
		}
		if q.Prepared.isRepeated() {
			kept = &program{steps: q.Pipeline.Steps, workers: q.Workers, maxHeld: q.MaxHeldBytes}
		}
	}
	return compileAndRun(ctx, q, last, kept)
}

// compileAndRun leaves the stages for later runs in kept, unless that is nil.
func compileAndRun(ctx context.Context, q Query, last Output, kept *program) error {
	probes := probe.Of(q.Source(), q.Pipeline.Steps)
	q.ExposeLate()
	if q.Source() != nil {
		pushed, err := PushDown(ctx, q)
		if err != nil {
			return err
		}
		defer pushed.Close()
		q = pushed.Rest
	}
	run := pipeline.New(ctx, q.Settings)
	c := &operator.Compiler{Run: run, Locates: q.Locates, Endless: q.Hints().Endless}
	if q.planner == nil {
		q.planner = usualPlanner{}
	}
	nodes, needsInput := q.planner.plan(q.Pipeline.Steps)
	slice, isSlice := input.AsSlice(q.Input)
	run.RowsStay, c.Slice, c.IsShort = isSlice, slice, isSlice && q.isShort(&slice)
	scope := eval.Scope{Halted: &run.Halted, InBatches: isSlice && needsInput && !q.CheckRows}
	if q.Input.MayBeRaw() {
		run.Keys = new(jsontext.Keys)
		scope.Keys, scope.AsScanned = run.Keys, !q.CheckRows
		run.ReadsLine, run.ReadsPrefix, run.ReadsEntry = q.reads(field.Line), q.reads(field.Prefix), q.reads(field.Time, field.Stream)
		if q.Pipeline.HasView {
			run.NeedsEveryRow = func() bool { return true } // or the time of a run would show what its hidden fields hold
		}
	}
	if scope.InBatches && q.Index != nil {
		c.Index = q.Index.Open(run, q.Pipeline.Steps, q.readLast)
	}
	if c.Index != nil {
		defer c.Index.Close()
		scope.Index = c.Index
	}
	err := run.Do(func() error {
		stages, lastScope := q.compile(c, nodes, scope, probes, last)
		run.Connect(stages)
		switch {
		case !needsInput:
			return nil
		case isSlice:
			ahead := readAhead(c, stages)
			if kept != nil && canRewind(stages) {
				ahead.Keep()
				kept.run, kept.slice, kept.stages, kept.scope, kept.ahead = run, &c.Slice, stages, lastScope, ahead
			}
			return slice.FeedAhead(run, ahead)
		}
		return q.Input.Feed(run)
	})
	if err == nil && kept != nil && kept.run != nil {
		q.Prepared.leave(kept)
	}
	return err
}

// reads reports whether the query may read one of some marks of raw input.
func (q *Query) reads(marks ...field.Mark) bool {
	return slices.ContainsFunc(q.Pipeline.Steps, func(s *check.Step) bool { return s.ReadsInputMark(marks...) })
}

func (q *Query) compile(c *operator.Compiler, nodes []optimize.Node, inputScope eval.Scope, probes probe.Set, last Output) ([]pipeline.Stage, eval.Scope) {
	stages, scope := make([]pipeline.Stage, 0, len(nodes)+1), inputScope
	if q.CheckRows {
		stages = append(stages, pipeline.Stage{Transform: operator.Filter(eval.Always.Within(q.RowType))})
	}
	for i := range nodes {
		stage, after := q.planner.compile(c, &nodes[i], scope)
		stages = append(stages, probes.Before(nodes[i].Steps, scope)...)
		stages = append(stages, stage)
		scope = after
	}
	stages = append(stages, pipeline.Stage{Operator: last(c.Run, scope), Reads: q.readLast})
	return slices.Insert(stages, 0, probes.OfInput(c.Run, inputScope)...), scope
}

// readAhead has a slice test the leading where, and prefetch the fields of the first stage that every row left will reach.
func readAhead(c *operator.Compiler, stages []pipeline.Stage) input.ReadAhead {
	ahead := input.ReadAhead{Filter: c.Leading}
	if c.Leading == nil {
		ahead.Fields = stages[0].Reads
	} else if !stages[0].CallsFunc {
		ahead.Fields = stages[1].Reads
	}
	if c.Index != nil {
		return c.Index.ReadAhead(ahead)
	}
	return ahead
}
