package hashagg

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// Each group of a row takes all of its items. So where a key and an aggregate go through one
// array, as in "sum(items.price) by items.sku", each element would count under the keys of the others.

// routes has those of each key of a stats step, and of each aggregate.
type routes struct{ keys, aggregates [][]expr.Route }

// lazyRoutes works them out when a key first gives an array. It is nil if no aggregate reads a field.
func lazyRoutes(step *check.Step) func() routes {
	if len(step.Fields) == 0 || !slices.ContainsFunc(step.Aggregates, func(a check.Aggregate) bool { return a.Of != nil }) {
		return nil
	}
	return sync.OnceValue(func() routes {
		columns := columnRoutes(step.After)
		all := routes{make([][]expr.Route, len(step.Fields)), make([][]expr.Route, len(step.Aggregates))}
		for i, key := range step.Fields {
			all.keys[i] = key.Routes(columns)
		}
		for i, a := range step.Aggregates {
			if a.Of != nil {
				all.aggregates[i] = a.Of.Routes(columns)
			}
		}
		return all
	})
}

// columnRoutes traces the fields that a step has made or set back to the input. The step may be nil.
func columnRoutes(made *check.Step) map[string][]expr.Route {
	if made == nil {
		return nil
	}
	earlier, columns := columnRoutes(made.After), map[string][]expr.Route{}
	if made.Reshapes() {
		for i, f := range made.Fields {
			columns[made.Names[i]] = f.Routes(earlier)
		}
		return columns
	}
	maps.Copy(columns, earlier)
	if slices.Contains(made.Roles, plan.Assigned) {
		columns[made.Target.Name()] = made.Fields[0].Routes(earlier)
	} else {
		delete(columns, made.Target.Name())
	}
	return columns
}

// A splitKey is a key in which the elements of an array differ, or which only some of them have.
type splitKey struct {
	key    int
	result field.Result
}

// refuseOverlap makes a row bad if an aggregate has read an item from the array that a key splits.
func (t *Table) refuseOverlap(r *row.Row, split splitKey) error {
	routes := t.routes()
	for _, key := range routes.keys[split.key] {
		array := key.Array(split.result)
		for i, result := range t.results {
			enters := slices.ContainsFunc(routes.aggregates[i], func(route expr.Route) bool { return route.Enters(array) })
			// The texts of an object need come from no array, and then nor does a lone value beside them.
			if enters && hasItem(result) && (!key.IsFlattened() || !result.Value.IsScalar()) {
				return row.BadField(t.by[split.key].Expr, overlapFault(t.step.Aggregates[i], array.Len() < key.Len()))
			}
		}
	}
	return r.Afford(0, overBudget)
}

func hasItem(result field.Result) bool {
	for v := range result.Items {
		if !v.IsNull() {
			return true
		}
	}
	return false
}

func overlapFault(a check.Aggregate, ofObjects bool) *semantics.Fault {
	call := fmt.Sprintf("%s(%.80s)", a.Func, a.Of)
	if a.TakesKey {
		call = fmt.Sprintf("%.80s", a.Of) // which prints as the whole call
	}
	fault := &semantics.Fault{Err: fmt.Errorf("the key differs within an array that %s reads too, so each group would get all of that", call)}
	if ofObjects {
		fault.Fix = "make a row of each element first, with unnest"
	}
	return fault
}
