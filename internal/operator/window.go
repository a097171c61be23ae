package operator

import (
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/window"
)

func compileWindows(c *Compiler, step *check.Step, scope eval.Scope) pipeline.Operator {
	w := &windows{run: c.Run, step: step, panes: window.New(step), sender: newSender(step)}
	switch {
	case c.Endless:
		return newLiveWindows(newSerialWindows(w, scope))
	case window.NeedsOrder(step):
		return newSerialWindows(w, scope)
	}
	w.recent = hashagg.NewTable(step, scope, c.Run.MaxHeldBytes > 0)
	return &parallelWindows{w, w.recent.Empty()}
}

// windows is a stats step with a window for a key. Rows are grouped by pane as in any stats, and the groups then move to the panes.
type windows struct {
	pipeline.Link
	run   *pipeline.Run
	step  *check.Step
	panes *window.Panes

	recent *hashagg.Table // the groups that have not moved yet
	held   int64          // by those

	sender  groupSender
	emitted int
	isDone  bool // later steps want no more rows
}

// manyGroups is how many the recent table may have before they move.
const manyGroups = 4096

func (w *windows) Push(r *row.Row) error {
	before := r.Held
	err := w.recent.Push(r)
	w.held += r.Held - before
	if err == nil && w.recent.Len() >= manyGroups {
		return w.moveRecent()
	}
	return err
}

func (w *windows) moveRecent() error {
	w.run.Row.Held -= w.held
	w.held = 0
	groups := w.recent.Len()
	err := w.add(w.recent)
	if groups > manyGroups/4 {
		w.recent = w.recent.Empty() // or every later move would clear a large table
	} else if groups > 0 {
		w.recent.Reset()
	}
	return err
}

func (w *windows) add(groups *hashagg.Table) error {
	for i := range groups.Len() {
		if err := w.panes.Add(groups.Group(i), &w.run.Row); err != nil {
			return err
		}
	}
	return nil
}

func (*windows) EndBatch() error { return nil }

func (w *windows) Close() { w.panes, w.recent = nil, nil }

func (w *windows) Finish() error {
	return w.closeWhile(func(time.Time) bool { return true })
}

// closeWhile gives the rows of one window after another, for as long as its start is due.
func (w *windows) closeWhile(isDue func(start time.Time) bool) error {
	if w.isDone {
		return pipeline.ErrEnough
	}
	err, level := w.moveRecent(), w.run.Row.Arena.Level()
	emit := func(groups window.Window) error { return w.emit(groups, level) }
	for err == nil {
		start, ok := w.panes.Next()
		if !ok || !isDue(start) {
			return nil
		}
		err = w.panes.Close(&w.run.Row, emit)
	}
	w.isDone = true
	return err
}

func (w *windows) emit(groups window.Window, level arena.Level) error {
	return w.run.EmitAmid(level, groups.Len(), func(group int, r *row.Row) error {
		w.sender.columns = groups.AppendColumns(w.sender.columns[:0], group)
		w.emitted++
		if bad := w.sender.set(r, w.emitted-1, w.sender.columns); bad != nil {
			return bad
		}
		return w.Next(r)
	})
}

// parallelWindows has workers group their batches.
type parallelWindows struct {
	*windows
	empty *hashagg.Table // never changes, so workers may read it
}

func (w *parallelWindows) NewPartial() pipeline.Partial {
	return &partialWindows{w.empty.Empty(), w.windows}
}

type partialWindows struct {
	*hashagg.Table
	whole *windows
}

func (*partialWindows) EndBatch() {}

func (p *partialWindows) Merge(int) error {
	if err := p.whole.moveRecent(); err != nil {
		return err
	}
	return p.whole.add(p.Table)
}
