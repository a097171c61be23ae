package index

import (
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
)

// A builder makes a column, or the items of one, from what an expression gives for each row.
type builder[B any] interface {
	*B
	Reset()
	Add(field.Result)
	Append(later *B)
	Size() int
	Finish() column.Cached
}

// build makes something for each field, in a run of its own. It returns nil if that is cut short.
func build[B any, P builder[B]](parent *pipeline.Run, rows input.Slice, fields []*expr.Expr, freeBytes int) []column.Cached {
	run := pipeline.New(parent.Ctx, pipeline.Settings{Workers: parent.Workers, MaxHeldBytes: max(freeBytes, 1), BatchSize: parent.BatchSize})
	getters := eval.NewGetters(fields, eval.Scope{Halted: &run.Halted})
	b := &building[B, P]{builders: newBuilders[B, P](getters), freeBytes: freeBytes, built: make([]column.Cached, len(fields))}
	run.Connect([]pipeline.Stage{{Operator: b}})
	feed := func() error { return rows.WithEmptySlots().FeedAhead(run, input.ReadAhead{Fields: fields}) }
	// A marshaler may panic in a row that the query never comes to.
	if run.Ctx.Err() != nil || schedule.Recover(func() error { return run.Do(feed) }) != nil {
		return nil
	}
	for i, each := range b.each {
		if each != nil {
			b.built[i] = each.Finish()
		}
	}
	return b.built
}

type builders[B any, P builder[B]] struct {
	fields []eval.Getter
	each   []P // nil where one has been given up
}

func newBuilders[B any, P builder[B]](fields []eval.Getter) builders[B, P] {
	b := builders[B, P]{fields, make([]P, len(fields))}
	for i := range b.each {
		b.each[i] = &mem.Padded[B](1)[0]
	}
	return b
}

// add returns the size of the builders.
func (b *builders[B, P]) add(r *row.Row) (size int) {
	level := r.Arena.Level()
	for i, each := range b.each {
		if each != nil {
			v, many := b.fields[i].Get(r)
			each.Add(field.Result{Value: v, Many: many})
			r.Arena.Release(level)
			size += each.Size()
		}
	}
	return size
}

// building is the only operator of such a run.
type building[B any, P builder[B]] struct {
	pipeline.HoldsNoRows
	builders[B, P]
	freeBytes int
	built     []column.Cached
}

func (b *building[B, P]) Push(r *row.Row) error { return b.shed(b.add(r)) }

// shed gives up on the largest builders until the rest fit.
func (b *building[B, P]) shed(size int) error {
	for size > b.freeBytes {
		largest, most := 0, 0
		for i, each := range b.each {
			if each != nil && each.Size() > most {
				largest, most = i, each.Size()
			}
		}
		b.each[largest] = nil
		b.built[largest] = column.TooLarge(most)
		size -= most
		if size == 0 {
			return pipeline.ErrEnough
		}
	}
	return nil
}

func (b *building[B, P]) NewPartial() pipeline.Partial {
	return &partial[B, P]{newBuilders[B, P](b.fields), b}
}

type partial[B any, P builder[B]] struct {
	builders[B, P]
	whole *building[B, P]
}

func (p *partial[B, P]) Push(r *row.Row) error { return r.Afford(p.add(r), row.OverInBatch) }
func (p *partial[B, P]) EndBatch()             {}

func (p *partial[B, P]) Reset() {
	for _, each := range p.each {
		each.Reset()
	}
}

func (p *partial[B, P]) Merge(int) error {
	size := 0
	for i, each := range p.whole.each {
		if each != nil {
			each.Append(p.each[i])
			size += each.Size()
		}
	}
	return p.whole.shed(size)
}
