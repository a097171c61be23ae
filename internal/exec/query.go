// Package exec runs a checked query: it offers the start to the source, optimises
// and compiles the rest, and feeds that the input. It knows nothing of any one step.
package exec

import (
	"errors"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/index"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// A Query is everything that a run needs but its output.
type Query struct {
	Input     input.Input
	Index     *index.Index // of the input, or nil
	Keyed     *index.Keyed // if set, a run takes its Input and Index from this
	Pipeline  check.Pipeline
	Prepared  *Prepared   // by earlier runs of the pipeline, or nil
	RowType   *types.Type // nil without a schema
	CheckRows bool        // a row that breaks RowType is bad
	Locates   bool        // a search notes where it matched
	pipeline.Settings

	readLast []*expr.Expr // by the output, in every row
	planner  planner      // nil for the usual one
}

// Snapshot returns the query over the rows that its keyed index has now, if it has one.
func (q *Query) Snapshot() Query {
	fixed := *q
	if q.Keyed != nil {
		fixed.Index = q.Keyed.Snapshot()
		fixed.Input, fixed.Keyed = fixed.Index.Rows(), nil
	}
	return fixed
}

// Source returns that of the query, or nil if it has another kind of input.
func (q *Query) Source() source.Source {
	from, _ := q.Input.(input.Source)
	return from.Source
}

// Hints returns those of the query's source, if it has one.
func (q *Query) Hints() source.Hints { return source.HintsOf(q.Source()) }

// ExposeLate applies that rewrite, which comes before pushdown. To do so again changes nothing.
func (q *Query) ExposeLate() {
	_, mayPushDown := q.Source().(source.Preparer)
	chargesRows := q.MaxHeldBytes > 0 && q.Input.MayBeRaw() && !mayPushDown
	q.Pipeline.Steps = optimize.ExposeLate(q.Pipeline.Steps, chargesRows)
}

// Ends refuses a query with a step that would wait for the end of an endless source.
func (q *Query) Ends() error {
	for _, s := range q.Pipeline.Steps {
		switch {
		case s.Window != nil: // it gives the rows of each window as that closes
		case s.Flow == plan.Blocking && q.Hints().Endless:
			return s.Refuse("the source is endless, and this step would wait for its end; put a limit before it" + orWindow(s))
		case s.Flow == plan.Blocking || s.Cardinality == plan.LimitsRows:
			return nil
		}
	}
	return nil
}

func orWindow(s *check.Step) string {
	if s.Cardinality != plan.MergesRows {
		return ""
	}
	return ", or group by window(time, 1m)"
}

// Expected returns roughly how many rows come out, or 0, to a caller that waits for them all.
func (q *Query) Expected() (rows int, err error) {
	hints, steps := q.Hints(), q.Pipeline.Steps
	if hints.Endless && !slices.ContainsFunc(steps, func(s *check.Step) bool { return s.Cardinality == plan.LimitsRows }) {
		return 0, errors.New("the source is endless, so its rows cannot all be gathered; add a limit, or take them as they come with Iter or WriteJSON")
	}
	if !q.keepsRows() {
		return 0, nil
	}
	const mostTrusted = 1 << 20
	return min(max(hints.Size, 0), mostTrusted), nil
}

// keepsRows reports whether as many rows come out as go in, bad ones aside.
func (q *Query) keepsRows() bool {
	return !slices.ContainsFunc(q.Pipeline.Steps, func(s *check.Step) bool { return s.Cardinality != plan.KeepsRows })
}
