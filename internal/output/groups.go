package output

import (
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A Group is the rows that share a key.
type Group struct {
	Key  []semantics.Value
	Rows []map[string]any
}

// GroupBy gathers the rows into groups, in the order first seen.
func GroupBy(keys []eval.Getter, groups *[]Group) pipeline.Operator {
	return &gatherer{grouper: hashagg.NewGrouper(keys), groups: groups}
}

type gatherer struct {
	pipeline.HoldsNoRows
	grouper hashagg.Grouper
	groups  *[]Group
}

func (g *gatherer) Push(r *row.Row) error {
	object, bad := row.AsMap(r.Value)
	if bad != nil {
		return bad
	}
	joined, err := g.grouper.Join(r)
	if err != nil {
		return err
	}
	for _, number := range joined {
		if number == len(*g.groups) {
			*g.groups = append(*g.groups, Group{Key: g.grouper.Values(number)})
		}
		group := &(*g.groups)[number]
		group.Rows = append(group.Rows, object)
	}
	return nil
}
