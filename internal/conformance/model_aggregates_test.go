package conformance_test

import (
	"iter"
	"maps"
	"math"
	"math/big"
	"slices"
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
			m.group, m.mayHoldSeconds = members[i], true
			if !yield(m.result(step, key.(map[string]any), i+1)) {
				return
			}
		}
	}
}

// result returns the row of a group.
func (m model) result(step sample.Step, key map[string]any, position int) modelRow {
	object := maps.Clone(key)
	row := modelRow{value: object, position: position, fromStats: true, columns: map[string]modelRoute{}}
	for _, column := range slices.Concat(step.Columns, step.Aggregates) {
		row.columns[column.Name()] = modelRoute{keys: []string{"false", column.Name()}}
	}
	for _, column := range step.Aggregates {
		given := m.field(column.Field, key)
		if len(given.values) > 0 {
			object[column.Name()] = m.whole(given)
		}
		row.bad = row.bad || m.anyBad(given.values)
	}
	for _, a := range sample.All[sample.Aggregate](step.Aggregates) {
		row.bad = row.bad || m.aggregate(a, m.group) == modelBad{}
	}
	return row
}

// groupsOf returns the key of each group that a row joins, or else the row made bad.
func (m model) groupsOf(step sample.Step, row modelRow) ([]map[string]any, modelRow) {
	m = m.on(row)
	aggregates := sample.All[sample.Aggregate](step.Aggregates)
	for _, a := range aggregates {
		switch {
		case len(a.Args) == 0 || m.takes(a, row.value):
		case len(a.Args) == 1:
			return nil, row.badAt(&a.Args[0])
		default:
			return nil, row.badAt(nil)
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
		for _, a := range aggregates {
			if len(a.Args) == 2 && m.opened(m.field(column.Field, row.value)).several {
				m.leaveOpen() // whether a row's value and key count as read from its arrays
			}
			if len(a.Args) == 1 && m.splits(column.Field, a.Args[0], row) {
				return nil, row.badAt(&column.Field)
			}
		}
	}
	return keys, row
}

// takes reports whether a row is good for an aggregate that has arguments.
func (m model) takes(a sample.Aggregate, row any) bool {
	items := m.read(a, row)
	if slices.ContainsFunc(items, func(item any) bool { return !m.accepts(a, item) }) {
		return false
	}
	if len(a.Args) == 1 {
		return true
	}
	picked, key := m.field(a.Args[0], row), m.opened(m.field(a.Args[1], row))
	if len(items) == 0 && picked.many && m.anyBad(picked.values) {
		m.leaveOpen() // the row is skipped, and has a bad item
	}
	pairsArrays := picked.several && (key.several || m.testsSeveral(a.Args[1:], row)) || key.several && m.testsSeveral(a.Args[:1], row)
	return !m.anyBad(picked.values) && !pairsArrays
}

// read returns the items other than null that an aggregate's last argument has in a row. A condition that is counted has one if it holds.
func (m model) read(a sample.Aggregate, row any) []any {
	last := a.Args[len(a.Args)-1]
	if a.Func != "count" || m.gives(last) != "boolean" {
		return m.nonNull(m.items(last, row))
	}
	truth, _ := m.evaluate(sample.Cond{Op: "call", Field: last}, row)
	return slices.DeleteFunc([]any{m.boolean(truth)}, func(v any) bool { return v == false })
}

func (model) findsExtreme(a sample.Aggregate) bool {
	return strings.HasPrefix(a.Func, "min") || strings.HasPrefix(a.Func, "max")
}

// accepts reports whether an aggregate can take an item.
func (m model) accepts(a sample.Aggregate, item any) bool {
	switch {
	case item == modelBad{}:
		return false
	case m.findsExtreme(a):
		return m.ranks(item, a.Args[len(a.Args)-1].Func == "text")
	case slices.Contains([]string{"sum", "avg", "percentile", "stddev"}, a.Func):
		return m.isNumber(item)
	}
	return true
}

func (m model) aggregate(a sample.Aggregate, rows []modelRow) any {
	if len(a.Args) == 0 {
		return m.value(len(rows))
	}
	last := len(a.Args) - 1
	items, from := []any{}, []modelRow{}
	for _, row := range rows {
		for _, item := range m.on(row).read(a, row.value) {
			items, from = append(items, item), append(from, row)
		}
	}
	switch {
	case a.Func == "count":
		return m.value(len(items))
	case a.Func == "count_distinct":
		return m.value(len(m.distinct(items)))
	case a.Func == "list":
		return items
	case a.Func == "list_distinct":
		return append([]any{}, m.distinct(items)...)
	case a.Func == "sum":
		return m.sum(items, 1)
	case len(items) == 0 || a.Func == "stddev" && len(items) == 1:
		return nil
	case a.Func == "first":
		return items[0]
	case a.Func == "last":
		return items[len(items)-1]
	case m.findsExtreme(a):
		best := m.extreme(items, strings.HasPrefix(a.Func, "max"), a.Args[last].Func == "text")
		if best < 0 {
			return modelBad{}
		}
		if last > 0 {
			return m.whole(m.on(from[best]).field(a.Args[0], from[best].value))
		}
		return items[best]
	case slices.ContainsFunc(items, m.isNaN):
		return math.NaN()
	case a.Func == "avg":
		return m.float(m.sum(items, len(items)))
	case a.Func == "stddev":
		return m.stddev(items)
	}
	slices.SortStableFunc(items, m.compare)
	return m.percentile(items, a.Percent)
}

// stddev is the root of the exact variance of a sample. Each is rounded to 53 bits, since later steps need the very same ones.
func (m model) stddev(numbers []any) any {
	if slices.ContainsFunc(numbers, func(n any) bool { return m.rat(n) == nil }) {
		return math.NaN()
	}
	count := int64(len(numbers))
	mean, variance := new(big.Rat), new(big.Rat)
	for _, n := range numbers {
		mean.Add(mean, m.exact(n))
	}
	mean.Quo(mean, big.NewRat(count, 1))
	for _, n := range numbers {
		distance := new(big.Rat).Sub(m.exact(n), mean)
		variance.Add(variance, distance.Mul(distance, distance))
	}
	precise := new(big.Float).SetPrec(53).SetRat(variance.Quo(variance, big.NewRat(count-1, 1)))
	root, _ := precise.SetPrec(512).Sqrt(precise).SetPrec(53).Float64()
	return root
}

// sum divides the exact total, and rounds that unless it is of integers and stays whole.
func (m model) sum(numbers []any, divisor int) any {
	total, nonFinite, integers := new(big.Rat), 0.0, true
	for _, n := range numbers {
		if m.rat(n) == nil {
			nonFinite += n.(float64)
		} else {
			total.Add(total, m.exact(n))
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
