package exec

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A Worker takes some of the rows of a query through one Phase, on one goroutine.
type Worker struct {
	// The outputs, which may keep what they are given.
	OnRow  func(json string)
	OnPart func(key, part []byte)
	OnBad  func(*Rejected)

	phase  Phase
	run    *run
	raw    *rawFeed
	holder holder // nil in the last phase
	taken  int    // bytes of input since the holder was last measured

	entered  semantics.Value // the row at hand, as it came into the phase
	place    []byte          // its sort keys so far, the latest first
	rejected rejecter
}

// A holder ends a phase that shuffles, and combines rows until it is flushed.
type holder interface {
	stage
	size() int
	flush()
}

// A worker hands on what it holds past holderRoom. Measuring that takes time, so it is seldom done.
const holderRoom, measureEvery = 64 << 20, 4 << 20

// NewWorker compiles the phase. All the workers of a query must be given the same format and time.
func (p Phase) NewWorker(format Format, now time.Time) *Worker {
	r := &run{Query: Query{now: now, Workers: 1}, ctx: context.Background(), lenient: format.Lenient, keys: new(jsontext.Keys)}
	w := &Worker{phase: p, run: r}
	r.OnBadRow = func(bad *source.RowError) error {
		w.OnBad(w.rejected.describe(bad))
		return nil
	}
	if p.inOrder {
		return w
	}
	r.equip(&r.row, math.MaxInt64)
	steps, rows := w.compile(p.steps, layout{keys: r.keys})
	var last stage = w.newLiner(r)
	if w.holder = w.newHolder(rows); w.holder != nil {
		last = w.holder
	}
	r.stages, r.entry = []stage{last}, w.enter(chain(steps, last.push))
	w.raw = r.newRawFeed("", new(memory), format, newEnvelope(format))
	return w
}

func (w *Worker) newHolder(rows layout) holder {
	switch p := w.phase; {
	case p.ranks:
		return w.newRanker(rows)
	case p.groups == nil:
		return nil
	case p.groups.Plan.Keyword() == "distinct":
		return &deduper{worker: w}
	}
	return &tallier{stats: newStats(w.run, w.phase.groups, rows), worker: w}
}

// compile takes steps that need no other row. A sort or search only works out the row's place.
func (w *Worker) compile(steps []*check.Step, rows layout) (compiled []func(next push) push, _ layout) {
	for len(steps) > 0 {
		if !orders(steps[0]) {
			var l link
			l, steps, rows = w.run.compileFirst(steps, rows)
			compiled = append(compiled, l.stateless)
			continue
		}
		n := 1
		for n < len(steps) && steps[0].Plan.Keyword() == "sort" && steps[n].Plan.Keyword() == "sort" {
			n++
		}
		compiled, steps = append(compiled, w.placing(w.run.compileKeyer(steps[:n], rows)())), steps[n:]
	}
	return compiled, rows
}

// placing puts a row's key before those of earlier orderings, which break its ties as sorts are stable.
func (w *Worker) placing(k keyer) func(next push) push {
	return func(next push) push {
		var spare []byte
		return func(r *row) error {
			key, kept, err := k.appendKey(r, spare[:0])
			if err != nil {
				return err
			}
			if w.place, spare = append(key, w.place...), w.place; !kept {
				return nil
			}
			k.taken(r)
			return next(r)
		}
	}
}

func (w *Worker) enter(next push) push {
	return func(r *row) error {
		w.entered, w.place = r.value, w.place[:0]
		err := next(r)
		if err != nil {
			w.rejected.row = w.entered
		}
		return err
	}
}

// TakeText takes raw JSON into the first phase, as an input of its own. The error is a *Rejected.
func (w *Worker) TakeText(text string) error { return w.TakeLines(text, 0, len(text)) }

// TakeLines is TakeText for the whole lines between two positions. The text around them only helps to judge damage.
func (w *Worker) TakeLines(text string, from, to int) error {
	if w.phase.ranks && w.phase.limit == 0 {
		return nil
	}
	whole := segment{text: text, final: true, linesBefore: strings.Count(text[:from], "\n")}
	if to < len(text) {
		whole.lineAfter = whole.linesBefore + strings.Count(text[from:to], "\n") + 1
	}
	w.rejected = rejecter{text: text}
	w.raw.main.splitter.Restart(scan.Layout{}, 0)
	return w.took(len(text), w.raw.main.split(whole, false))
}

var errDamaged = errors.New("the bytes that came through the shuffle are damaged")

// TakeRows takes the Rows of a Part into the phase after that part's.
func (w *Worker) TakeRows(packed []byte) error {
	var rows []semantics.Value
	from := pack.NewUnpacker(packed)
	for from.More() {
		if row := from.NextOf(semantics.KindObject); !w.rejectsResult(row) {
			rows = append(rows, row)
		}
	}
	if !from.Whole() {
		return errDamaged
	}
	if w.rejected = (rejecter{}); w.phase.inOrder {
		return w.runInOrder(rows)
	}
	var err error
	for l := w.raw.main.lane; len(rows) > 0 && err == nil; rows = rows[1:] {
		l.row.set(item{value: rows[0], origin: singleRow})
		err = l.send()
	}
	return w.took(len(packed), err)
}

// rejectsResult reports a group in which an aggregate has no answer.
func (w *Worker) rejectsResult(row semantics.Value) bool {
	for name, v := range row.Members {
		if fault := v.Fault(); fault != nil {
			w.OnBad(&Rejected{Cause: source.RowError{Field: name, Err: fault.Err, Fix: "read them with " + fault.Function}})
			return true
		}
	}
	return false
}

func (w *Worker) runInOrder(rows []semantics.Value) error {
	q := w.run.Query
	q.Input, q.Pipeline.Steps, w.rejected.rows = Slice{Rows: semantics.List(rows)}, w.phase.steps, rows
	return w.rejected.fatal(execute(w.run.ctx, q, func(r *run, _ layout) stage {
		r.lenient = w.run.lenient
		return w.newLiner(r)
	}))
}

// took ends an input of a size.
func (w *Worker) took(size int, err error) error {
	if paused := w.run.pause(); err == nil {
		err = paused
	}
	if w.taken += size; w.taken > measureEvery {
		if w.taken = 0; w.holder != nil && w.holder.size() > holderRoom {
			w.Flush()
		}
	}
	return w.rejected.fatal(err)
}

// Flush hands on the parts of the rows taken since it was last called.
func (w *Worker) Flush() {
	if w.holder != nil {
		w.holder.flush()
		w.run.row.held = 0
	}
}

// A liner ends the last phase.
type liner struct {
	holdsNoRows
	encoder
	worker *Worker
}

func (w *Worker) newLiner(r *run) *liner { return &liner{encoder: encoder{run: r}, worker: w} }

func (l *liner) push(r *row) error {
	l.lines = l.lines[:0]
	err := l.encoder.push(r)
	if err == nil {
		l.worker.OnRow(string(l.lines[:len(l.lines)-len("\n")]))
	}
	return err
}
