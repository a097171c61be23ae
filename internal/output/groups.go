package output

import (
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/hashagg"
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
func GroupBy[T any](keys []eval.Getter, convert Convert[T], groups *[]Group[T]) pipeline.Operator {
	return &gatherer[T]{grouper: hashagg.NewGrouper(keys), convert: convert, groups: groups}
}

type gatherer[T any] struct {
	pipeline.HoldsNoRows
	grouper hashagg.Grouper
	convert Convert[T]
	groups  *[]Group[T]
}

func (g *gatherer[T]) Push(r *row.Row) error {
	object, err := g.convert(r)
	if err != nil {
		return &row.Bad{Err: err}
	}
	joined, err := g.grouper.Join(r)
	if err != nil {
		return err
	}
	for _, number := range joined {
		if number == len(*g.groups) {
			*g.groups = append(*g.groups, Group[T]{Key: g.grouper.Values(number)})
		}
		group := &(*g.groups)[number]
		group.Rows = append(group.Rows, object)
	}
	return nil
}
