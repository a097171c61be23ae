// Package operator runs the steps. Each kind has a file here, which defines how to compile it.
package operator

import (
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/index"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/plan"
)

// A definition is how one kind of step runs.
type definition struct {
	// compile returns the stage for rows of a scope. It must get its expressions from the node.
	compile func(c *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage

	// newKeyer is for a step that sets the order. What it returns makes a keyer for one goroutine.
	newKeyer func(c *Compiler, n *optimize.Node, scope eval.Scope) func() Keyer

	// The two halves of a step that can work by key on many machines. Without them, Beam refuses a step that has state.
	newShuffler func(c *Compiler, s *check.Step, scope eval.Scope, emit func(key, state []byte)) Shuffler
	newMerger   func(*check.Step) Merger
}

// definitions has one for each keyword. A test holds it to the list of steps in package plan.
var definitions = map[string]definition{}

// define is for the init function in the file of a step.
func define(example plan.Operation, d definition) {
	definitions[plan.Step{Operation: example}.Keyword()] = d
}

func definitionOf(s *check.Step) definition {
	d, ok := definitions[s.Plan.Keyword()]
	if !ok {
		panic("no file in package operator calls define for the step " + s.Plan.Keyword())
	}
	return d
}

// A Compiler compiles the steps of one run, in order.
type Compiler struct {
	Run     *pipeline.Run
	Index   *index.Scan // nil without one
	Slice   input.Slice // the input, if it is one
	IsShort bool        // it is a short one, and nothing spills
	Locates bool        // a search notes where it matched
	Endless bool        // the rows of the step at hand may never end

	// Leading is set to the condition of a leading where over a slice, for the slice to put to a batch filter.
	Leading *expr.Cond

	tags *eval.TagList // of the tag steps so far
}

// Compile returns the stage of a node, and the scope of the rows that come out of it.
func (c *Compiler) Compile(n *optimize.Node, scope eval.Scope) (pipeline.Stage, eval.Scope) {
	scope = scopeOf(n, scope)
	scope.AsScanned = scope.AsScanned && n.Cond != nil // a step may compile others inside it
	stage := definitionOf(n.Step).compile(c, n, scope)
	stage.CallsFunc = n.CallsFunc()
	for _, s := range n.Steps {
		stage.Reads = append(stage.Reads, s.Reads()...)
	}
	if isGuarded(n) {
		stage.Reads = nil // they would be prefetched from rows that may yet be dropped
	}
	if n.Cardinality == plan.MergesRows {
		c.tags = nil
	}
	c.Endless = c.Endless && n.Cardinality != plan.LimitsRows
	return stage, scopeAfter(n, scope)
}

// isGuarded leaves out a where, whose condition says which of its parts are.
func isGuarded(n *optimize.Node) bool {
	return n.Cond == nil && slices.ContainsFunc(n.Steps, func(s *check.Step) bool { return s.Guarded })
}

func scopeOf(n *optimize.Node, rows eval.Scope) eval.Scope {
	if isGuarded(n) {
		return rows.Guarded()
	}
	return rows
}

func scopeAfter(n *optimize.Node, scope eval.Scope) eval.Scope {
	scope = scopeOf(n, scope)
	scope.InBatches = scope.InBatches && n.Cond != nil
	scope.AsScanned = false
	if n.Flow == plan.Blocking {
		scope.Keys = nil // the field offsets of a row are not kept with it
	}
	scope = scope.After(n.Step)
	for i := range n.Ahead {
		scope = scopeAfter(&n.Ahead[i], scope)
	}
	return scope
}

// Transforms compiles stateless nodes.
func (c *Compiler) Transforms(nodes []optimize.Node, scope eval.Scope) (transforms []pipeline.Transform) {
	for i := range nodes {
		var stage pipeline.Stage
		stage, scope = c.Compile(&nodes[i], scope)
		transforms = append(transforms, stage.Transform)
	}
	return transforms
}

// readsColumns reports whether a step may take its rows straight from an index.
func readsColumns(scope eval.Scope) bool { return scope.InBatches && scope.Index != nil }

// keepsColumns is readsColumns for a step that would then hold what cannot spill.
func (c *Compiler) keepsColumns(scope eval.Scope) bool {
	return readsColumns(scope) && c.Run.Space == nil
}
