package distributed

import (
	"cmp"
	"context"
	"time"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/operator"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/topk"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A Worker takes some of the rows of a query through one Phase, on one goroutine.
type Worker struct {
	// The outputs, which may keep what they are given.
	OnRow  func(json string)
	OnPart func(key, state []byte)
	OnBad  func(*Rejected)

	phase    optimize.Phase
	run      *pipeline.Run
	texts    *input.Texts
	shuffler operator.Shuffler // nil in the last phase
	taken    int               // bytes of input since the shuffler was last measured

	entered  semantics.Value // the row at hand, as it came into the phase
	key      []byte          // its sort keys so far, the latest first
	rejected rejecter
}

// A worker flushes when it holds more than maxHeld. Measuring that takes time, so it is seldom done.
const maxHeld, measureEvery = 64 << 20, 4 << 20

// NewWorker compiles the phase. All the workers of a query must be given the same format and time.
func (p Phase) NewWorker(f format.Format, now time.Time) *Worker {
	w := &Worker{phase: p.cut}
	w.run = pipeline.New(context.Background(), pipeline.Settings{Now: now, Workers: 1, OnBadRow: func(bad *source.RowError) error {
		w.OnBad(w.rejected.describe(bad))
		return nil
	}})
	w.run.Lenient = f.Lenient
	if !w.phase.InOrder {
		w.run.Keys = new(jsontext.Keys)
		w.run.Connect(w.compile())
		w.texts = input.NewTexts(w.run, f)
	}
	return w
}

func (w *Worker) compile() []pipeline.Stage {
	c, scope := &operator.Compiler{Run: w.run}, eval.Scope{Halted: &w.run.Halted, Keys: w.run.Keys}
	stages := []pipeline.Stage{{Transform: w.enter}}
	for _, n := range optimize.MergeAdjacent(w.phase.Steps) {
		var stage pipeline.Stage
		if n.Ordering == plan.SetsOrder {
			var keyer operator.Keyer
			keyer, scope = c.NewKeyer(&n, scope)
			stage.Transform = w.addKey(keyer)
		} else {
			stage, scope = c.Compile(&n, scope)
		}
		stages = append(stages, stage)
		if n.Cardinality == plan.AddsRows {
			stages = append(stages, pipeline.Stage{Transform: w.enter})
		}
	}
	switch {
	case w.phase.TopK:
		topK := &topKShuffler{worker: w, rows: topk.New(w.phase.Limit, &w.run.Halted)}
		topK.trial.Start(c.Transforms(optimize.MergeAdjacent(w.phase.Ahead), scope))
		w.shuffler = topK
	case w.phase.Shuffled != nil:
		w.shuffler = c.NewShuffler(w.phase.Shuffled, scope, func(key, state []byte) { w.OnPart(key, state) })
	default:
		return append(stages, pipeline.Stage{Operator: w.newOutput(w.run, scope)})
	}
	return append(stages, pipeline.Stage{Operator: w.shuffler})
}

func (w *Worker) newOutput(run *pipeline.Run, _ eval.Scope) pipeline.Operator {
	run.Lenient = w.run.Lenient
	return output.Lines(run, func(json string) { w.OnRow(json) })
}

// enter remembers each row as it came into the phase, or out of an unnest.
func (w *Worker) enter(next pipeline.Push) pipeline.Push {
	return func(r *row.Row) error {
		entered := r.Value
		w.entered, w.key = entered, w.key[:0]
		err := next(r)
		if err != nil {
			w.rejected.row = entered
		}
		return err
	}
}

// addKey puts a row's key before those of earlier orderings, which break its ties as sorts are stable.
func (w *Worker) addKey(keyer operator.Keyer) pipeline.Transform {
	return func(next pipeline.Push) pipeline.Push {
		var spare []byte
		return func(r *row.Row) error {
			key, kept, err := keyer.AppendKey(r, spare[:0])
			if err != nil || !kept {
				return err
			}
			w.key, spare = append(key, w.key...), w.key
			keyer.Taken(r)
			return next(r)
		}
	}
}

// TakeText takes raw JSON into the first phase, as an input of its own. The error is a *Rejected.
func (w *Worker) TakeText(text string) error { return w.TakeLines(text, 0, len(text)) }

// TakeLines is TakeText for the whole lines between two positions. The text around them only helps to recover from damage.
func (w *Worker) TakeLines(text string, from, to int) error {
	if w.phase.TopK && w.phase.Limit == 0 {
		return nil
	}
	w.rejected = rejecter{text: text}
	return w.took(len(text), w.texts.Send(text, from, to))
}

// TakeRows takes the Rows of a Merger into the phase after that merger's.
func (w *Worker) TakeRows(packed []byte) error {
	var rows []semantics.Value
	from := pack.NewUnpacker(packed)
	for from.More() {
		if next := from.NextOf(semantics.KindObject); !w.rejectsResult(next) {
			rows = append(rows, next)
		}
	}
	if !from.Whole() {
		return operator.ErrDamaged
	}
	w.rejected = rejecter{}
	if w.phase.InOrder {
		return w.runInOrder(rows)
	}
	var err error
	for caller := w.run.Caller(); len(rows) > 0 && err == nil; rows = rows[1:] {
		caller.Row.Set(row.Item{Value: rows[0], Origin: row.Origin{Input: row.Unnamed}})
		err = caller.Send()
	}
	return w.took(len(packed), err)
}

// rejectsResult reports a group in which an aggregate has no answer.
func (w *Worker) rejectsResult(result semantics.Value) bool {
	for name, v := range result.Members {
		if fault := v.Fault(); fault != nil {
			w.OnBad(&Rejected{Cause: source.RowError{Field: name, Err: fault.Err, Fix: "read them with " + fault.Function}})
			return true
		}
	}
	return false
}

func (w *Worker) runInOrder(rows []semantics.Value) error {
	q := exec.Query{Input: input.Slice{Rows: semantics.List(rows)}, Pipeline: check.Pipeline{Steps: w.phase.Steps}, Settings: w.run.Settings}
	w.rejected.rows = rows
	return w.rejected.fatal(exec.Run(w.run.Ctx, q, w.newOutput))
}

// took ends an input of a size.
func (w *Worker) took(size int, err error) error {
	err = cmp.Or(err, w.run.EndBatch())
	w.taken += size
	if w.taken > measureEvery {
		w.taken = 0
		if w.shuffler != nil && w.shuffler.Size() > maxHeld {
			w.Flush()
		}
	}
	return w.rejected.fatal(err)
}

// Flush hands on the partial states of the rows taken since it was last called.
func (w *Worker) Flush() {
	if w.shuffler != nil {
		w.shuffler.Flush()
		w.run.Row.Held = 0
	}
}
