package cli

import (
	"slices"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// orderBuckets makes an axis of the buckets of a chart. Groups come as first seen, which is rarely quite in order.
// The chart has the rows that any other format would, and keeps an order that the query gives them.
func (j *job) orderBuckets() {
	stats := len(j.steps) - 1
	for j.steps[stats].Kind != plan.Stats && j.steps[stats].Kind != plan.Select {
		stats--
	}
	keys := j.steps[stats].Columns
	axis := slices.IndexFunc(keys, func(c plan.Column) bool { return strings.HasPrefix(c.Key, "bucket(") })
	if j.steps[stats].Kind != plan.Stats || axis < 0 {
		return
	}
	buckets, names := widthOf(keys[axis].Key), j.layout.Columns[:axis+1]
	order, hasHoles := orderAfter(j.steps[stats+1:])
	buckets.Column, buckets.HasHoles = axis, hasHoles
	switch {
	case order == nil:
		for _, name := range names {
			j.rows = j.rows.Sort(winnow.Key(name))
		}
		buckets.PerSeries = true
	case len(order) >= len(names) && slices.EqualFunc(order[:len(names)], names, sortsBy):
		buckets.PerSeries = true
	case !sortsBy(order[0], names[axis]):
		return
	}
	j.layout.Buckets = buckets
}

// orderAfter returns the steps that give rows their last order, and whether rows from the middle of that order may be gone.
func orderAfter(steps plan.Plan) (order plan.Plan, hasHoles bool) {
	isCut := false
	for i, step := range steps {
		switch step.Kind {
		case plan.Sort, plan.Search:
			if i == 0 || steps[i-1].Kind != plan.Sort || step.Kind == plan.Search {
				order, hasHoles = nil, hasHoles || isCut
			}
			order = append(order, step)
		case plan.Limit, plan.Offset:
			isCut = true
		}
		hasHoles = hasHoles || step.Kind == plan.Where || step.Kind == plan.Distinct || step.Kind == plan.Search
	}
	return order, hasHoles || isCut && order == nil
}

func sortsBy(step plan.Step, column string) bool {
	key, err := winnow.ParsePath(step.Key)
	return step.Kind == plan.Sort && err == nil && (key.String() == column || key.String() == winnow.Key(column))
}

func widthOf(bucket string) render.Buckets {
	width := bucket[strings.LastIndexByte(bucket, ' ')+1 : len(bucket)-len(")")]
	// Only the parser knows durations such as 7d.
	if later, err := plan.Parse("t < now+" + width); err == nil {
		f, _ := field.Parse(bucket) // the query has been checked
		return render.Buckets{Duration: later[0].Cond.Value.(plan.Now).Offset, Zone: f.Clock().Zone}
	}
	return render.Buckets{Numeral: width}
}
