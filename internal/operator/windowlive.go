package operator

import (
	"fmt"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/window"
	"github.com/winnow/winnow/semantics"
)

// serialWindows takes one row at a time, and reads its time before it groups it.
type serialWindows struct {
	*windows
	time       eval.Getter
	pane       semantics.Value // of the latest row
	needsOrder bool
}

func newSerialWindows(w *windows, scope eval.Scope) *serialWindows {
	key := w.step.Fields[w.step.Window.Key]
	s := &serialWindows{windows: w, needsOrder: window.NeedsOrder(w.step)}
	s.time = eval.NewGetter(expr.Over(w.step.Window.Reader(), key.Syntax(), key.Args[0]), scope)

	// The table is told the pane, so that the time is read only once.
	latestPane := &function.Function{Name: "pane", IsVolatile: true, Combine: func([]semantics.Value, *arena.Arena) semantics.Value { return s.pane }}
	step := *w.step
	step.Fields = slices.Clone(step.Fields)
	step.Fields[step.Window.Key] = expr.Over(latestPane, key.Syntax())
	w.recent = hashagg.NewTable(&step, scope, w.run.MaxHeldBytes > 0)
	return s
}

func (s *serialWindows) Push(r *row.Row) error {
	t, _ := s.time.Get(r)
	if fault := t.Fault(); fault != nil {
		return row.BadField(s.time.Expr, fault)
	}
	return s.pushTo(s.step.Window.Pane(t), r)
}

func (s *serialWindows) pushTo(pane semantics.Value, r *row.Row) error {
	if s.needsOrder && !pane.Time().Equal(s.pane.Time()) {
		if err := s.moveRecent(); err != nil {
			return err
		}
	}
	s.pane = pane
	return s.windows.Push(r)
}

// liveWindows is for an endless input. It gives the rows of each window once the watermark has reached its end.
type liveWindows struct {
	*serialWindows
	watermark *window.Watermark
	lateness  time.Duration

	nextEnd time.Time // of the first open window that has rows, if isOpen
	isOpen  bool
}

func newLiveWindows(s *serialWindows) *liveWindows {
	l := &liveWindows{serialWindows: s, lateness: window.DefaultLateness}
	if s.run.Lateness != nil {
		l.lateness = *s.run.Lateness
	}
	l.watermark = window.NewWatermark(l.lateness)
	return l
}

func (l *liveWindows) Push(r *row.Row) error {
	t, _ := l.time.Get(r)
	if fault := t.Fault(); fault != nil {
		return row.BadField(l.time.Expr, fault)
	}
	end := l.step.Window.First(t.Time()).Add(l.step.Window.Size)
	if !end.After(l.watermark.At()) {
		return l.tooLate(t.Time(), end)
	}
	if err := l.pushTo(l.step.Window.Pane(t), r); err != nil {
		return err
	}
	if !l.isOpen || end.Before(l.nextEnd) {
		l.nextEnd, l.isOpen = end, true
	}
	l.watermark.See(t.Time(), r.Input.Name, l.run.Behind, l.run.Waited)
	if l.nextEnd.After(l.watermark.At()) {
		return nil
	}
	return l.closeBy(func(_, end time.Time) bool { return !end.After(l.watermark.At()) })
}

func (l *liveWindows) tooLate(t, end time.Time) *row.Bad {
	return &row.Bad{
		Field: l.time.Expr.String(),
		Err:   fmt.Errorf("the row is too late: its time is %s, and the window that ends at %s has closed", t.Format(time.RFC3339Nano), end.Format(time.RFC3339Nano)),
		Fix:   fmt.Sprintf("to wait longer than %s, raise the Lateness setting", l.lateness),
	}
}

func (l *liveWindows) Tick() error {
	l.watermark.CatchUp()
	isDue := func(start, end time.Time) bool {
		return !end.After(l.watermark.At()) || l.watermark.IsOverdue(start, end, l.run.Waited)
	}
	if !l.isOpen || !isDue(l.nextEnd.Add(-l.step.Window.Size), l.nextEnd) {
		return nil
	}
	return l.closeBy(isDue)
}

func (l *liveWindows) closeBy(isDue func(start, end time.Time) bool) error {
	l.isOpen = false
	return l.closeWhile(func(start time.Time) bool {
		l.nextEnd = start.Add(l.step.Window.Size)
		l.isOpen = !isDue(start, l.nextEnd)
		if !l.isOpen {
			l.watermark.Advance(l.nextEnd)
		}
		return !l.isOpen
	})
}

func (l *liveWindows) EndBatch() error {
	l.watermark.EndBatch()
	return nil
}
