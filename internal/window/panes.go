// Package window is the state of a stats step with a window for a key.
//
// A row is added to one pane, however many windows hold it. The groups of a window are merged from those of its panes.
package window

import (
	"cmp"
	"container/heap"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Panes takes the groups of panes, and gives those of windows, in order.
type Panes struct {
	step       *check.Step
	needsOrder bool
	grows      bool // some aggregate does
	added      int  // groups so far
	key        []byte

	// The cells that no window has taken yet.
	waiting map[cellID]*cell
	byPane  cellHeap

	// The cells of the next window that an earlier one has taken too.
	series  map[string]*series
	ordered []*series
	next    time.Time // the start of that window, if there are any
}

// A cell is one group of one pane.
type cell struct {
	cellID
	state
}

type cellID struct {
	pane   time.Time
	series string // the other keys
}

// New returns empty panes for a step that has a Window.
func New(step *check.Step) *Panes {
	return &Panes{step: step, needsOrder: NeedsOrder(step), grows: step.Grows(), waiting: map[cellID]*cell{}, series: map[string]*series{}}
}

// NeedsOrder reports whether a result depends on the order of rows in different panes.
// Panes must then be given the groups so far whenever a row is in another pane than the one before it.
func NeedsOrder(step *check.Step) bool {
	return step.Window.Overlap() > 1 && slices.ContainsFunc(step.Aggregates, func(a check.Aggregate) bool { return a.NeedsOrder })
}

// appendSeries appends a key that is the same exactly when all the keys of a group but its pane are.
func appendSeries(dst []byte, step *check.Step, keys []semantics.Value) []byte {
	for i, key := range keys {
		if i != step.Window.Key {
			dst, _ = key.AppendKey(dst) // the key of a group has no fault
		}
	}
	return dst
}

// Add takes a copy of a group from later rows, whose window key is its pane, and charges the payer's
// budget for that. No window that holds the pane may have been closed.
func (p *Panes) Add(group hashagg.Group, payer *row.Row) error {
	p.added++
	p.key = appendSeries(p.key[:0], p.step, group.Keys)
	id := cellID{group.Keys[p.step.Window.Key].Time(), jsontext.AsString(p.key)}
	c := p.waiting[id]
	if c == nil {
		id.series = string(p.key)
		c = &cell{cellID: id, state: p.newState()}
		c.setKeys(group.Keys, p.added)
		p.waiting[id] = c
		heap.Push(&p.byPane, c)
	}
	for i, later := range group.Accumulators {
		if own, isOrdered := c.Accumulators[i].(ordered); isOrdered {
			own.mergeAt(later, p.added)
		} else {
			c.Accumulators[i].Merge(later)
		}
	}
	return c.charge(payer)
}

func (c *cell) charge(payer *row.Row) error {
	return c.state.charge(mem.SizeOf[cell]()+row.MapEntrySize+len(c.series)+c.keySize, payer)
}

// Next returns the start of the first window that has rows and has not been closed.
func (p *Panes) Next() (start time.Time, ok bool) {
	switch {
	case len(p.ordered) > 0:
		return p.next, true
	case len(p.byPane) > 0:
		return p.step.Window.First(p.byPane[0].pane), true
	}
	return time.Time{}, false
}

// A Window is the groups of one, in the order first seen.
type Window struct {
	panes *Panes
	start semantics.Value
}

// Len returns how many groups there are.
func (w Window) Len() int { return len(w.panes.ordered) }

// AppendColumns appends the keys and results of a group.
func (w Window) AppendColumns(columns []semantics.Value, group int) []semantics.Value {
	start := len(columns)
	columns = w.panes.ordered[group].appendColumns(w.panes, columns)
	columns[start+w.panes.step.Window.Key] = w.start
	return columns
}

// Close shows use the window that Next has given, and then frees the panes that are in no later one.
func (p *Panes) Close(payer *row.Row, use func(Window) error) error {
	start, _ := p.Next()
	p.takeBefore(start.Add(p.step.Window.Size))
	for _, s := range p.ordered {
		if err := s.prepare(p, payer); err != nil {
			return err
		}
	}
	slices.SortFunc(p.ordered, func(a, b *series) int { return cmp.Compare(a.firstSeen(), b.firstSeen()) })
	if err := use(Window{p, semantics.Time(start)}); err != nil {
		return err
	}
	p.next = start.Add(p.step.Window.Step)
	return payer.Hold(-p.dropBefore(p.next), overBudget)
}

func (p *Panes) takeBefore(end time.Time) {
	for len(p.byPane) > 0 && p.byPane[0].pane.Before(end) {
		c := heap.Pop(&p.byPane).(*cell)
		delete(p.waiting, c.cellID)
		s := p.series[c.series]
		if s == nil {
			s = &series{key: c.series}
			p.series[s.key] = s
			p.ordered = append(p.ordered, s)
		}
		s.cells = append(s.cells, c)
	}
}

func (p *Panes) dropBefore(start time.Time) (freed int) {
	p.ordered = slices.DeleteFunc(p.ordered, func(s *series) bool {
		freed += s.dropBefore(start)
		if len(s.cells) == 0 {
			delete(p.series, s.key)
		}
		return len(s.cells) == 0
	})
	return freed
}

// A cellHeap has a cell of the earliest pane first.
type cellHeap []*cell

func (h cellHeap) Len() int           { return len(h) }
func (h cellHeap) Less(i, j int) bool { return h[i].pane.Before(h[j].pane) }
func (h cellHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cellHeap) Push(c any)        { *h = append(*h, c.(*cell)) }

func (h *cellHeap) Pop() any {
	last := len(*h) - 1
	c := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return c
}
