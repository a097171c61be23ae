package conformance_test

import (
	"iter"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/sample"
)

func (m model) stats(step sample.Step, rows iter.Seq[modelRow]) iter.Seq[modelRow] {
	return func(yield func(modelRow) bool) {
		var keys []any           // of each group, as an object
		var members [][]modelRow // its rows
		if len(step.Columns) == 0 {
			keys, members = []any{map[string]any{}}, [][]modelRow{nil}
		}
		for row := range rows {
			joined, row := m.groupsOf(step, row)
			if row.bad {
				yield(row)
			}
			for _, key := range joined {
				if !m.among(keys, key) {
					keys, members = append(keys, key), append(members, nil)
				}
				i := slices.IndexFunc(keys, func(other any) bool { return m.equal(key, other) })
				members[i] = append(members[i], row)
			}
		}
		for i, key := range keys {
			object := key.(map[string]any)
			for _, a := range step.Aggregates {
				object[a.Name()] = m.aggregate(a, members[i])
			}
			row := modelRow{value: object, position: i + 1, fromStats: true}
			if bad := slices.IndexFunc(step.Aggregates, func(a sample.Aggregate) bool { return object[a.Name()] == modelBad{} }); bad >= 0 {
				row = row.badAt(step.Aggregates[bad].Field)
			}
			if !yield(row) {
				return
			}
		}
	}
}

// groupsOf returns the key of each group that a row joins, or else the row made bad.
func (m model) groupsOf(step sample.Step, row modelRow) ([]map[string]any, modelRow) {
	m = m.on(row)
	for _, a := range step.Aggregates {
		if a.Field != nil && slices.ContainsFunc(m.items(*a.Field, row.value), func(v any) bool { return !m.accepts(a.Func, v) }) {
			return nil, row.badAt(a.Field)
		}
	}
	keys := []map[string]any{{}}
	for _, column := range step.Columns {
		items := m.distinct(m.items(column.Field, row.value))
		if m.anyBad(items) {
			return nil, row.badAt(&column.Field)
		}
		if len(items) > 1 && len(keys) > 1 {
			return nil, row.badAt(nil)
		}
		var longer []map[string]any
		for _, key := range keys {
			for _, item := range items {
				key = maps.Clone(key)
				key[column.Name()] = item
				longer = append(longer, key)
			}
		}
		if longer != nil {
			keys = longer
		}
	}
	for _, column := range step.Columns {
		for _, a := range step.Aggregates {
			if a.Field != nil && m.splits(column.Field, *a.Field, row) {
				return nil, row.badAt(&column.Field)
			}
		}
	}
	return keys, row
}

func (m model) accepts(function string, item any) bool {
	switch {
	case item == modelBad{}:
		return false
	case item == nil || m.isNumber(item) || function == "count" || function == "count_distinct" || function == "first":
		return true
	}
	_, isTime := m.spelledTime(item)
	return isTime && (function == "min" || function == "max")
}

func (m model) aggregate(a sample.Aggregate, rows []modelRow) any {
	if a.Field == nil {
		return m.value(len(rows))
	}
	var items []any
	for _, row := range rows {
		items = append(items, m.nonNull(m.on(row).items(*a.Field, row.value))...)
	}
	ascending := func(a, b any) int { return m.order(sample.SortKey{}, a, b) }
	switch {
	case a.Func == "count":
		return m.value(len(items))
	case a.Func == "count_distinct":
		return m.value(len(m.distinct(items)))
	case a.Func == "sum":
		return m.sum(items, 1)
	case len(items) == 0:
		return nil
	case a.Func == "first":
		return items[0]
	case slices.ContainsFunc(items, m.isNaN):
		return math.NaN()
	case a.Func == "avg":
		return m.float(m.sum(items, len(items)))
	case slices.ContainsFunc(items, m.isNumber) && slices.ContainsFunc(items, m.isText):
		return modelBad{}
	case a.Func == "min":
		return slices.MinFunc(items, ascending)
	case a.Func == "max":
		return slices.MaxFunc(items, ascending)
	}
	slices.SortStableFunc(items, ascending)
	return m.percentile(items, a.Percent)
}

// sum divides the exact total, and rounds that unless it is of integers and stays whole.
func (m model) sum(numbers []any, divisor int) any {
	total, nonFinite, integers := new(big.Rat), 0.0, true
	for _, n := range numbers {
		f, isFloat := n.(float64)
		short := strconv.FormatFloat(f, 'e', -1, 64)
		switch mantissa, _, _ := strings.Cut(strings.TrimPrefix(short, "-"), "e"); {
		case m.rat(n) == nil:
			nonFinite += f
		case isFloat && len(mantissa) <= len(".")+15:
			total.Add(total, m.decimal(short))
		default:
			total.Add(total, m.rat(n))
		}
		integers = integers && m.isInteger(n)
	}
	switch {
	case nonFinite != 0:
		return nonFinite
	case integers && divisor == 1:
		return total.Num()
	}
	return m.float(total.Quo(total, big.NewRat(int64(divisor), 1)))
}

// percentile interpolates in float64, since later steps need the very same bits.
// TestPropertyPercentileIsCloseToExact bounds what that loses.
func (m model) percentile(sorted []any, percent float64) any {
	rank, fraction := math.Modf(float64(len(sorted)-1) * percent / 100)
	below := sorted[int(rank)]
	if fraction == 0 || m.equal(below, sorted[int(rank)+1]) {
		return below
	}
	low, high := m.float(below), m.float(sorted[int(rank)+1])
	if math.IsInf(high-low, 0) {
		return float64(low*(1-fraction)) + float64(high*fraction)
	}
	return low + float64((high-low)*fraction)
}
