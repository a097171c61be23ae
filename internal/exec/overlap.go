package exec

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

// An overlap is a place where a key and some aggregates of a stats step may go through one array. Each
// group of a row takes all of its items, so "sum(items.price) by items.sku" would count them double.
type overlap struct {
	array    getter
	measures []int
}

// keyItems sums up the items that a key gives for one row.
type keyItems struct {
	key, count int
	several    bool // they are not all equal
}

// overlapsOf returns those of each key.
func overlapsOf(by []getter, measures []measure) [][]overlap {
	through, whole := map[string][]int{}, map[string][]int{}
	for i, m := range measures {
		if m.of.Field == nil {
			continue
		}
		for _, p := range m.of.Prefixes() {
			through[p.Route] = append(through[p.Route], i)
			if p.IsWhole {
				whole[p.Route] = append(whole[p.Route], i)
			}
		}
	}
	overlaps := make([][]overlap, len(by))
	for i := 0; i < len(by) && len(through) > 0; i++ {
		var above [][]int
		for _, p := range by[i].Prefixes() {
			for _, readers := range append(slices.Clip(above), through[p.Route]) {
				if readers != nil && !p.IsIndexed && (!p.IsPath() || !p.Path.IsRoot()) {
					overlaps[i] = append(overlaps[i], overlap{getter{Field: p.Field}, readers})
				}
			}
			above = append(above, whole[p.Route])
		}
	}
	return overlaps
}

func (t *tally) mayOverlap(key int) bool {
	if t.overlaps == nil {
		t.overlaps = overlapsOf(t.by, t.measures)
	}
	return t.overlaps[key] != nil
}

// refuseOverlap makes a row bad if a key splits an array of which an aggregate has read an item.
// A key splits it by giving several values, or none for some items.
func (t *tally) refuseOverlap(r *row, items keyItems) error {
	for _, o := range t.overlaps[items.key] {
		v, many := o.array.get(r)
		length := r.countItems(field.Result{Value: v, Many: many})
		if length < 2 || !items.several && (items.count == 0 || items.count >= length) {
			continue
		}
		for _, i := range o.measures {
			if hasItem(t.results[i]) {
				return overlapError(t.by[items.key].Field, &t.measures[i], o.array.Field)
			}
		}
	}
	return r.afford(0, overInGroups)
}

func (r *row) countItems(result field.Result) (n int) {
	for range result.Items {
		if r.isHalted() {
			break
		}
		n++
	}
	return n
}

func hasItem(result field.Result) bool {
	for v := range result.Items {
		if !v.IsNull() {
			return true
		}
	}
	return false
}

func overlapError(key *field.Field, m *measure, array *field.Field) *badRow {
	return badField(key, &semantics.Fault{
		Err: fmt.Errorf("the key differs within the array %.80s, and %s(%.80s) would give each group all of that", array, m.Func, m.of.Field),
		Fix: "make a row of each element first, as the At option does for raw JSON",
	})
}
