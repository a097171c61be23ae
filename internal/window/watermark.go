package window

import (
	"iter"
	"time"
)

// DefaultLateness is how long a window stays open past its end, unless the caller says otherwise.
const DefaultLateness = 5 * time.Second

// A Watermark is the time up to which an endless input is taken to be complete. The windows that end by then are closed.
type Watermark struct {
	lateness time.Duration
	at       time.Time
	now      time.Time // the clock, when it was last read

	newest  time.Time     // of the rows that were not ahead of the clock
	quietAt time.Duration // how long the run had waited when the latest of those came

	// With several inputs.
	newestOf map[string]*time.Time
	input    string     // of the latest row
	own      *time.Time // its newest time, or nil at the start of a batch
	slowest  *time.Time // that of the slowest other input that is behind, if there is one
}

// NewWatermark returns one that is before every time.
func NewWatermark(lateness time.Duration) *Watermark {
	return &Watermark{lateness: lateness, newestOf: map[string]*time.Time{}}
}

// At returns the watermark, which never goes back.
func (w *Watermark) At() time.Time { return w.at }

// Advance moves it up to a time.
func (w *Watermark) Advance(to time.Time) { w.at = later(w.at, to) }

// See takes the time of a row, its input, the other inputs that have unread rows, and how long the run has waited so far.
// With one input, behind is nil.
func (w *Watermark) See(t time.Time, input string, behind iter.Seq[string], waited time.Duration) {
	if w.isAhead(t) {
		return
	}
	w.newest, w.quietAt = later(w.newest, t), waited
	if behind != nil {
		t = w.slowestWith(t, input, behind)
	}
	w.Advance(t.Add(-w.lateness))
}

// isAhead reads the clock only if an earlier reading does not settle the matter.
func (w *Watermark) isAhead(t time.Time) bool {
	if t.After(w.now) {
		w.now = time.Now()
		return t.After(w.now.Add(w.lateness))
	}
	return false
}

// slowestWith takes a time of the input being read, and returns that of the slowest input that is catching up.
func (w *Watermark) slowestWith(t time.Time, input string, behind iter.Seq[string]) time.Time {
	if w.own == nil || input != w.input {
		w.turnTo(input, behind)
	}
	*w.own = later(*w.own, t)
	if w.slowest != nil && w.slowest.Before(*w.own) {
		return *w.slowest
	}
	return *w.own
}

func (w *Watermark) turnTo(input string, behind iter.Seq[string]) {
	if w.newestOf[input] == nil {
		w.newestOf[input] = new(time.Time)
	}
	w.input, w.own, w.slowest = input, w.newestOf[input], nil
	for name := range behind {
		newest := w.newestOf[name]
		if newest == nil {
			w.slowest = new(time.Time) // its rows may be of any age
			return
		}
		if w.slowest == nil || newest.Before(*w.slowest) {
			w.slowest = newest
		}
	}
}

// EndBatch says that other inputs may be behind from now on.
func (w *Watermark) EndBatch() { w.own = nil }

// CatchUp says that no input is behind.
func (w *Watermark) CatchUp() { w.Advance(w.newest.Add(-w.lateness)) }

// IsOverdue reports whether an input that has caught up has been quiet for long enough to close a window.
// The watermark moves only if the caller then advances it, so that a pause makes no row late unless a window came out.
func (w *Watermark) IsOverdue(start, end time.Time, waited time.Duration) bool {
	quiet, due := waited-w.quietAt, end.Add(w.lateness)
	if start.After(w.newest) { // all its rows were ahead of the clock
		return quiet >= w.lateness && !due.After(time.Now())
	}
	return !due.After(w.newest.Add(quiet))
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
