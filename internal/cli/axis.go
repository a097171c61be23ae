package cli

import (
	"slices"
	"time"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// orderBuckets makes an axis of the buckets of a chart. Groups come as first seen, which is rarely quite in order.
// The chart has the rows that any other format would, and keeps an order that the query gives them.
func (j *job) orderBuckets() {
	stats := len(j.steps) - 1
	for j.steps[stats].Properties().Output != plan.NewFields {
		stats--
	}
	inputs := j.steps[stats].Inputs()
	axis := slices.IndexFunc(inputs, isBucketKey)
	if axis < 0 {
		return
	}
	buckets, names := widthOf(inputs[axis].Expr.(plan.Call)), j.layout.Columns[:axis+1]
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

func isBucketKey(in plan.Input) bool {
	call, _ := in.Expr.(plan.Call)
	return in.Role == plan.GroupKey && call.Name == "bucket" || isWindowKey(in)
}

func isWindowKey(in plan.Input) bool {
	call, _ := in.Expr.(plan.Call)
	return in.Role == plan.GroupKey && call.Name == function.Window
}

// orderAfter returns the steps that give rows their last order, and whether rows from the middle of that order may be gone.
func orderAfter(steps plan.Plan) (order plan.Plan, hasHoles bool) {
	isCut := false
	for i, step := range steps {
		p := step.Properties()
		switch p.Ordering {
		case plan.SetsOrder:
			if i == 0 || !step.Continues(steps[i-1]) {
				order, hasHoles = nil, hasHoles || isCut
			}
			order = append(order, step)
		case plan.NeedsOrder:
			isCut = true
		}
		hasHoles = hasHoles || p.Cardinality == plan.DropsRows && p.Ordering != plan.NeedsOrder
	}
	return order, hasHoles || isCut && order == nil
}

func sortsBy(step plan.Step, column string) bool {
	sort, _ := step.Operation.(plan.Sort)
	key, isPath := sort.Key.(plan.Path)
	return isPath && (key.String() == column || key.String() == winnow.Key(column))
}

func widthOf(bucket plan.Call) render.Buckets {
	if bucket.Name == function.Window {
		step, _ := expr.NewConstant(bucket.Args[len(bucket.Args)-1]).Written().Int64()
		return render.Buckets{Duration: time.Duration(step)}
	}
	width := expr.NewConstant(bucket.Args[1]).Written()
	if width.Kind() == semantics.KindNumber && !width.IsDuration() {
		return render.Buckets{Numeral: syntax.FormatNumber(width)}
	}
	f, err := expr.BindConversion(bucket)
	if err != nil { // its field is no conversion, and so has no zone
		bucket.Args = append([]plan.Expr{plan.Path{}}, bucket.Args[1:]...)
		f, _ = expr.BindConversion(bucket) // the query has been checked
	}
	if nanoseconds, isDuration := width.Int64(); isDuration {
		return render.Buckets{Duration: time.Duration(nanoseconds), Zone: f.Clock().Zone}
	}
	return render.Buckets{Floor: func(t time.Time) time.Time { return f.Function.Apply(semantics.Time(t), nil).Time() }}
}
