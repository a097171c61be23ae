package function

import (
	"errors"
	"fmt"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// Window is the name of the function that only a key of stats may call.
const Window = "window"

const (
	mostOverlap   = 10_000
	longestWindow = 36_500 * 24 * time.Hour // so that two sizes still fit a time.Duration
)

// window gives the pane of a time. The stats step makes windows of those.
var window = &Function{
	Name: Window,
	Help: "as a key of stats, the start of each window that holds a time",
	Params: []Param{
		{Name: "t", Takes: times, Gathers: true},
		{Name: "size", Constant: NumberOrDuration},
		{Name: "step", Constant: NumberOrDuration, Optional: true},
	},
	Gives: semantics.KindTime,
	Cost:  8,
	Bind:  bindWindow,
}

func bindWindow(f *Function, args []Argument) error {
	var lengths []time.Duration
	for i, arg := range args[1:] {
		nanoseconds, _ := arg.Constant.Int64()
		if !arg.Constant.IsDuration() || nanoseconds <= 0 {
			return fmt.Errorf("the %s of a window must be a duration above zero, such as 10s, 5m or 7d", f.Params[i+1].Name)
		}
		lengths = append(lengths, time.Duration(nanoseconds))
	}
	w := &Windows{Size: lengths[0], Step: lengths[len(lengths)-1]}
	switch {
	case w.Size > longestWindow:
		return errors.New("a window cannot be longer than 100 years")
	case w.Step > w.Size:
		return errors.New("the step is longer than the size, so some rows would be in no window: write window(t, size, step)")
	case w.Overlap() > mostOverlap:
		return fmt.Errorf("%d windows would overlap, and at most %d may: take a longer step", w.Overlap(), mostOverlap)
	}
	w.floor, _ = semantics.TimeBucket(w.Step, nil) // the step is above zero
	w.rest = w.Size % w.Step
	f.Windows = w
	f.Apply = func(v semantics.Value, a *arena.Arena) semantics.Value {
		t := w.read(v, a)
		if t.Kind() != semantics.KindTime {
			return t
		}
		return w.Pane(t)
	}
	return nil
}

// Windows are stretches of time of one size, each with its start and without its end. One starts at each
// multiple of the step since 1970. Their starts and ends cut time into panes, of which a step has one or two.
type Windows struct {
	Size, Step time.Duration

	rest  time.Duration // how far into a step a window ends
	floor func(semantics.Value) semantics.Value
}

// Overlap returns how many windows a time may be in.
func (w *Windows) Overlap() int64 { return int64((w.Size-1)/w.Step) + 1 }

// Reader returns the function that gives the time of a row, and refuses the rows that window does.
func (w *Windows) Reader() *Function {
	return &Function{Name: Window, Params: window.Params[:1], Gives: semantics.KindTime, Cost: window.Cost, Apply: w.read}
}

var (
	errNoTime = semantics.Faulty(&semantics.Fault{
		Err: errors.New("the row has no time, so it is in no window"),
		Fix: "keep only the rows where the field is not null",
	})
	errSeveralTimes = semantics.Faulty(&semantics.Fault{
		Err: errors.New("window takes one time, not an array"),
		Fix: "make a row of each element first, with unnest",
	})
	errTooEarly = semantics.Faulty(&semantics.Fault{Err: errors.New("the time is in a window that starts before the year 1")})
)

func (w *Windows) read(v semantics.Value, _ *arena.Arena) semantics.Value {
	if v.Kind() == semantics.KindArray {
		return errSeveralTimes
	}
	const secondCentury = -58_000_000_000 // no window reaches back to the year 1 from these Unix seconds on
	t := semantics.Clock{}.Read(v)
	switch {
	case t.IsNull():
		return errNoTime
	case t.Kind() == semantics.KindTime && t.Unix() < secondCentury && !w.hasStart(t):
		return errTooEarly
	}
	return t
}

func (w *Windows) hasStart(t semantics.Value) bool {
	return w.floor(t).Kind() == semantics.KindTime && !w.First(t.Time()).Before(time.Time{})
}

// Pane returns the start of the pane that holds a time from Reader.
func (w *Windows) Pane(t semantics.Value) semantics.Value {
	start := w.floor(t)
	if w.rest == 0 {
		return start
	}
	if second := start.Time().Add(w.rest); !t.Time().Before(second) {
		return semantics.Time(second)
	}
	return start
}

// Last returns the start of the last window that holds a time from Reader.
func (w *Windows) Last(t time.Time) time.Time { return w.floor(semantics.Time(t)).Time() }

// First returns the start of the first.
func (w *Windows) First(t time.Time) time.Time {
	last := w.Last(t)
	return last.Add(-(w.Size - 1 - t.Sub(last)).Truncate(w.Step))
}
