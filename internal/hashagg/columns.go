package hashagg

import (
	"math/bits"
	"slices"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Combinations numbers the groups that rows of an index can be in. It fails unless the keys
// repeat, and each row has one scalar that the aggregates take, so that no row can be bad.
func (t *Table) Combinations() (column.Combinations, bool) {
	keys, ok := eval.Combine(t.by)
	for i, argument := range t.arguments {
		ok = ok && (argument.Expr == nil || takesAll(t.step.Aggregates[i].Descriptor, argument.Indexed))
	}
	return keys, ok
}

func takesAll(d *aggregate.Descriptor, c *column.Column) bool {
	refuses := func(v semantics.Value) bool { return v.IsScalar() && !v.IsNull() && d.Admit(v) != nil }
	return c != nil && c.IsScalar() && (c.HasOnlyNumbers && d.Takes.Has(semantics.KindNumber) || !slices.ContainsFunc(c.Values, refuses))
}

// A member is a row, and where the accumulators of its group begin.
type member struct{ row, group int }

// AddColumns is Push for the selected rows of an index, between two words. It works a column at a time.
func (t *Table) AddColumns(r *row.Row, keys *column.Combinations, selected column.Bitmap, from, to int) error {
	groups := make([]int32, keys.Len) // of each combination, from 1
	var buffer [column.WordSize]member
	for word := from; word < to; word++ {
		members := buffer[:0]
		for rows := selected[word]; rows != 0; rows &= rows - 1 {
			position := word*column.WordSize + bits.TrailingZeros64(rows)
			group := &groups[keys.Of(position)]
			if *group == 0 {
				r.Line = position + 1
				joined, err := t.groupsOf(r)
				if err != nil {
					return err
				}
				*group = int32(joined[0]) + 1
			}
			members = append(members, member{position, int(*group-1) * len(t.arguments)})
		}
		for i := range t.arguments {
			if err := r.Hold(t.addColumn(i, members), overBudget); err != nil {
				return err
			}
		}
	}
	return nil
}

// addColumn gives one aggregate the values of some rows. Under a bound, it returns how much that has added.
func (t *Table) addColumn(argument int, members []member) (size int) {
	c, accumulators := t.arguments[argument].Indexed, t.accumulators[min(argument, len(t.accumulators)):]
	if c == nil { // it counts rows
		for _, member := range members {
			accumulators[member.group].Add(semantics.Bool(true))
		}
		return 0
	}
	var values semantics.Batch // read first, so that their cache misses overlap
	for i, member := range members {
		values[i%len(values)] = c.Value(member.row)
	}
	isWeighed := t.isBounded && t.step.Aggregates[argument].Grows
	for i, member := range members {
		switch v, a := values[i%len(values)], accumulators[member.group]; {
		case v.IsNull():
		case isWeighed:
			size -= a.Size()
			a.Add(v)
			size += a.Size()
		default:
			a.Add(v)
		}
	}
	return size
}
