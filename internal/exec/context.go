package exec

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/operator"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/plan"
)

// contextPlanner has the last filter keep the rows around its matches too.
type contextPlanner struct {
	operator.Context
	filter *check.Step
}

// lastFilter returns the place of the last filter, or -1.
func lastFilter(steps []*check.Step) int {
	for i, s := range slices.Backward(steps) {
		if _, isWhere := s.Plan.Operation.(plan.Where); isWhere {
			return i
		}
	}
	return -1
}

// CheckContext returns why the query cannot give the rows around its matches.
func (q *Query) CheckContext() error {
	at := lastFilter(q.Pipeline.Steps)
	if at < 0 {
		return errors.New(`the query has no filter to match, such as level == "error"`)
	}
	for _, s := range q.Pipeline.Steps[at+1:] {
		_, isLimit := s.Plan.Operation.(plan.Limit)
		if !isLimit && (s.Flow != plan.Stateless || s.Cardinality != plan.KeepsRows) {
			return s.Refuse("this step would take the rows around a match for matches; put it before the last filter, or leave it out")
		}
	}
	return nil
}

// plan lets no rewrite cross the filter. A limit after it counts matches, as grep -m does.
func (p *contextPlanner) plan(steps []*check.Step) ([]optimize.Node, bool) {
	at := lastFilter(steps)
	p.filter, p.Matches = steps[at], math.MaxInt
	p.ByInput = !slices.ContainsFunc(steps[:at], func(s *check.Step) bool { return s.Ordering == plan.SetsOrder })
	var after []*check.Step
	for _, s := range steps[at+1:] {
		if limit, isLimit := s.Plan.Operation.(plan.Limit); isLimit {
			p.Matches = min(p.Matches, limit.Count)
		} else {
			after = append(after, s)
		}
	}
	before, needsInput := optimize.Plan(steps[:at])
	nodes := slices.Concat(before, optimize.MergeAdjacent(steps[at:at+1]), optimize.MergeAdjacent(after))
	return nodes, needsInput && p.Matches > 0
}

func (p *contextPlanner) compile(c *operator.Compiler, n *optimize.Node, scope eval.Scope) (pipeline.Stage, eval.Scope) {
	if n.Step == p.filter {
		return c.CompileContext(n, scope, &p.Context)
	}
	return c.Compile(n, scope)
}

// WriteContext is WriteJSON with so many rows before and after each match. The query must have passed CheckContext.
// If isMarked is set, an empty line stands between rows that were not neighbours, and a space before a row that is no match.
func WriteContext(ctx context.Context, q Query, to io.Writer, rows int, withTags, isMarked bool) error {
	p := &contextPlanner{Context: operator.Context{Rows: rows, Interleaves: q.Hints().Endless}}
	q.planner = p
	var w *output.Writer
	err := Run(ctx, q, func(run *pipeline.Run, _ eval.Scope) pipeline.Operator {
		w = output.NewWriter(run, to, withTags)
		if isMarked {
			return output.Prefixed(w, p.marks)
		}
		return w
	})
	if w == nil {
		return err
	}
	return cmp.Or(err, w.EndBatch())
}

func (p *contextPlanner) marks() string {
	marks := "\n "
	if p.IsMatch {
		marks = "\n"
	}
	if !p.AfterGap {
		marks = marks[1:]
	}
	p.AfterGap = false
	return marks
}
