package operator

import (
	"context"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/semantics"
)

// A groupSender makes the rows of a stats step, for one goroutine.
type groupSender struct {
	step    *check.Step
	pairs   []semantics.Value
	columns []semantics.Value
}

func newSender(step *check.Step) groupSender {
	return groupSender{step: step, pairs: row.Pairs(step.Names)}
}

// set makes r the row of some keys and results. It returns why that is bad, if an aggregate has no answer.
func (s *groupSender) set(r *row.Row, place int, columns []semantics.Value) (bad *row.Bad) {
	size := len(s.pairs) * semantics.ValueSize
	for i, v := range columns {
		s.pairs[2*i+1] = v
		if v.Kind() == semantics.KindNumber {
			continue
		}
		own, fault := v.Size()
		size += own
		if fault != nil && bad == nil {
			bad = row.BadField(s.step.Aggregates[i-len(s.step.Fields)].Of, fault)
		}
	}
	r.Set(row.Made(r.Arena.Keep(s.pairs), size, row.Item{Origin: row.Origin{Input: row.StatsResult, Line: place + 1}}))
	return bad
}

func (s *groupSender) send(w *pipeline.Worker, place int, g hashagg.Group) error {
	s.columns = g.AppendColumns(s.columns[:0])
	return w.SendUnless(s.set(w.Row, place, s.columns))
}

type tableEmitter struct {
	groupSender
	schedule.Range
	of *hashagg.Table
}

func (e *tableEmitter) Send(w *pipeline.Worker) error {
	for place := e.From; place < e.To; place++ {
		if err := e.send(w, place, e.of.Group(place)); err != nil {
			return err
		}
	}
	return nil
}

type spanEmitter struct {
	groupSender
	of   *hashagg.Partitioned
	next func(*hashagg.Span) bool
	span hashagg.Span
}

func (e *spanEmitter) Fetch(context.Context) (more bool) { return e.next(&e.span) }

func (e *spanEmitter) Send(w *pipeline.Worker) error {
	for place, g := range e.of.Groups(&e.span) {
		if err := e.send(w, place, g); err != nil {
			return err
		}
	}
	return nil
}
