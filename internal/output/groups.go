package output

import (
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A Group is the rows that share a key.
type Group[T any] struct {
	Key  []semantics.Value
	Rows []T
}

// GroupBy gathers the rows into groups, in the order first seen.
func GroupBy[T any](run *pipeline.Run, keys []eval.Getter, convert Convert[T], groups *[]Group[T]) pipeline.Operator {
	return &gatherer[T]{run: run, keys: keys, grouper: hashagg.NewGrouper(keys), convert: convert, groups: groups}
}

type gatherer[T any] struct {
	pipeline.HoldsNoRows
	run     *pipeline.Run
	keys    []eval.Getter
	grouper hashagg.Grouper
	convert Convert[T]
	groups  *[]Group[T]
}

// join converts a row, and finds its groups.
func (g *gatherer[T]) join(r *row.Row, grouper *hashagg.Grouper) (converted T, groups []int, err error) {
	converted, err = g.convert(r)
	if err != nil {
		return converted, nil, &row.Bad{Err: err}
	}
	groups, err = grouper.Join(r)
	return converted, groups, err
}

func (g *gatherer[T]) Push(r *row.Row) error {
	converted, joined, err := g.join(r, &g.grouper)
	if err != nil {
		return err
	}
	for _, number := range joined {
		g.add(number, converted)
	}
	return nil
}

func (g *gatherer[T]) add(number int, converted T) {
	if number == len(*g.groups) {
		*g.groups = append(*g.groups, Group[T]{Key: g.grouper.Values(number)})
	}
	group := &(*g.groups)[number]
	if len(group.Rows) == cap(group.Rows) {
		group.Rows = mem.Grow(group.Rows, 1)
	}
	group.Rows = append(group.Rows, converted)
}

func (g *gatherer[T]) NewPartial() pipeline.Partial {
	return &gathered[T]{whole: g, grouper: hashagg.NewGrouper(g.keys)}
}

// gathered is the rows of one batch, in groups that a worker has numbered by itself.
type gathered[T any] struct {
	whole   *gatherer[T]
	grouper hashagg.Grouper
	members []member[T]
	numbers []int // of its groups in the whole

	_ mem.Padding
}

type member[T any] struct {
	row   T
	group int
}

func (p *gathered[T]) EndBatch() {}

func (p *gathered[T]) Reset() {
	p.grouper.Reset()
	p.members = p.members[:0]
}

func (p *gathered[T]) Push(r *row.Row) error {
	converted, joined, err := p.whole.join(r, &p.grouper)
	if err != nil {
		return err
	}
	for _, number := range joined {
		p.members = append(p.members, member[T]{converted, number})
	}
	return r.Hold(r.Size()+len(joined)*mem.SizeOf[member[T]](), row.OverInBatch)
}

func (p *gathered[T]) Merge(int) (err error) {
	p.numbers, err = p.whole.grouper.Adopt(p.numbers[:0], &p.grouper, &p.whole.run.Row)
	if err != nil {
		return err
	}
	for i := range p.members {
		p.whole.add(p.numbers[p.members[i].group], p.members[i].row)
	}
	return nil
}
