package exec

import (
	"context"
	"io"
	"math"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/operator"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// CheckLive returns why a Live cannot show the query over an endless source.
func (q *Query) CheckLive() error {
	nodes, _ := optimize.Plan(q.Pipeline.Steps)
	for _, n := range nodes {
		switch {
		case n.Flow != plan.Blocking || n.Unordered || n.Window != nil:
		case n.Ordering == plan.SetsOrder && n.Limit == math.MaxInt:
			return n.Refuse("the source is endless, and this step would hold all of it; put a limit after it")
		default:
			return nil
		}
	}
	return nil
}

// Live is one run of a query that waits for the end of its input. Meanwhile, it can show what the result would be.
type Live struct {
	usualPlanner
	query    Query
	withTags bool
	watched  atomic.Pointer[watched] // nil until the run has begun
}

// watched is the first operator that holds its rows back.
type watched struct {
	*pipeline.Shared
	node *optimize.Node
}

// NewLive takes a query that has passed CheckLive.
func NewLive(q Query, withTags bool) *Live {
	if q.Now.IsZero() {
		q.Now = time.Now()
	}
	q.SpillDir = "" // each view would have to read it all back
	return &Live{query: q, withTags: withTags}
}

// WriteJSON runs the query.
func (l *Live) WriteJSON(ctx context.Context, to io.Writer) error {
	q := l.query
	q.planner = l
	return WriteJSON(ctx, q, to, l.withTags)
}

func (l *Live) compile(c *operator.Compiler, n *optimize.Node, scope eval.Scope) (pipeline.Stage, eval.Scope) {
	if n.Window != nil {
		c.Endless = l.watched.Load() == nil // the view is then of the windows that have closed
	}
	stage, after := c.Compile(n, scope)
	if inner, ok := stage.Operator.(pipeline.Snapshotter); ok && n.Flow == plan.Blocking && l.watched.Load() == nil {
		w := &watched{node: n}
		stage.Operator, w.Shared = pipeline.Share(inner)
		l.watched.Store(w)
	}
	return stage, after
}

// Snapshot writes the rows that would come out if the input ended now. Any goroutine may call it.
// It reports false if the run has not begun, or is ending.
func (l *Live) Snapshot(ctx context.Context, to io.Writer, onBadRow func(*source.RowError) error) (ok bool, err error) {
	w := l.watched.Load()
	if w == nil {
		return false, nil
	}
	view := pipeline.New(ctx, pipeline.Settings{Now: l.query.Now, OnBadRow: onBadRow})
	view.Lenient = true // a view is for a person, and must not fail on a NaN
	out := output.NewWriter(view, to, l.withTags)
	view.Connect(append(l.stagesAfter(w.node, view), pipeline.Stage{Operator: out}))
	err = view.Do(func() (err error) {
		ok, err = w.Snapshot(view)
		return err
	})
	if err != nil {
		return ok, err
	}
	return ok, out.EndBatch()
}

// stagesAfter compiles the earlier nodes too, since they decide the scope and the tags of the later.
func (l *Live) stagesAfter(watched *optimize.Node, view *pipeline.Run) (stages []pipeline.Stage) {
	nodes, _ := optimize.Plan(l.query.Pipeline.Steps)
	c, scope := &operator.Compiler{Run: view}, eval.Scope{Halted: &view.Halted}
	for i := range nodes {
		var stage pipeline.Stage
		stage, scope = c.Compile(&nodes[i], scope)
		stages = append(stages, stage)
		if nodes[i].Step == watched.Step {
			stages = nil
		}
	}
	return stages
}
