package exec

import (
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/operator"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
)

// Unwrap takes a winnow.Query, a type that cannot be named here. Package winnow sets
// it, so that the command can run a query in ways that the public API does not have.
var Unwrap func(query any) Query

// WithLongestRow takes and returns a winnow.Query, and sets its LongestRow. Package winnow sets it too.
var WithLongestRow func(query any, bytes int) any

// A planner turns steps into stages. The command has its own for context rows and for a live view.
type planner interface {
	plan([]*check.Step) (nodes []optimize.Node, needsInput bool)
	compile(*operator.Compiler, *optimize.Node, eval.Scope) (pipeline.Stage, eval.Scope)
}

type usualPlanner struct{}

func (usualPlanner) plan(steps []*check.Step) ([]optimize.Node, bool) { return optimize.Plan(steps) }

func (usualPlanner) compile(c *operator.Compiler, n *optimize.Node, scope eval.Scope) (pipeline.Stage, eval.Scope) {
	return c.Compile(n, scope)
}
