package conformance_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/sample"
)

// value copies a Go value into the model's own types.
func (m model) value(v any) any {
	switch v := v.(type) {
	case int, int64, uint64, json.Number:
		return m.numeral(fmt.Sprint(v))
	case []any:
		array := make([]any, len(v))
		for i, element := range v {
			array[i] = m.value(element)
		}
		return array
	case map[string]any:
		object := map[string]any{}
		for key, member := range v {
			object[key] = m.value(member)
		}
		return object
	}
	return v
}

// numeral reads an integer exactly, and any other numeral as the nearest float64.
func (model) numeral(text string) any {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return modelBad{}
	}
	if n, ok := new(big.Int).SetString(text, 10); ok {
		return n
	}
	return f
}

func (model) isNumber(v any) bool {
	switch v.(type) {
	case *big.Int, float64:
		return true
	}
	return false
}

func (model) isNaN(v any) bool {
	f, ok := v.(float64)
	return ok && math.IsNaN(f)
}

func (model) isInteger(number any) bool {
	f, isFloat := number.(float64)
	return !isFloat || f == math.Trunc(f) && math.Abs(f) <= 1<<53
}

// rat returns a number exactly, or nil if it is not finite.
func (model) rat(number any) *big.Rat {
	if n, ok := number.(*big.Int); ok {
		return new(big.Rat).SetInt(n)
	}
	return new(big.Rat).SetFloat64(number.(float64))
}

// decimal returns a finite number as it is written, so that 0.1 is one tenth.
func (model) decimal(number any) *big.Rat {
	r, _ := new(big.Rat).SetString(fmt.Sprint(number))
	return r
}

// float rounds a number or a *big.Rat.
func (m model) float(number any) (f float64) {
	switch n := number.(type) {
	case *big.Int:
		f, _ = m.rat(n).Float64()
	case *big.Rat:
		f, _ = n.Float64()
	case float64:
		f = n
	}
	return f
}

func (model) floor(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

// compare orders two numbers other than NaN, or two of string and time.
func (m model) compare(a, b any) int {
	if !m.isNumber(a) {
		return strings.Compare(m.place(a), m.place(b))
	}
	exact := func(number any) *big.Float {
		if n, ok := number.(*big.Int); ok {
			return new(big.Float).SetInt(n)
		}
		return big.NewFloat(number.(float64))
	}
	return exact(a).Cmp(exact(b))
}

// place returns the bytes by which a string or a time is ordered.
func (m model) place(v any) string {
	if t, ok := m.spelledTime(v); ok {
		return t.UTC().Format("2006-01-02T15:04:05.000000000Z")
	}
	return v.(string)
}

func (model) isText(v any) bool {
	switch v.(type) {
	case string, time.Time:
		return true
	}
	return false
}

// order is the order of a sort.
func (m model) order(key sample.SortKey, a, b any) int {
	direction, nulls := 1, 6
	if key.Desc {
		direction = -1
	}
	if key.NullsFirst {
		nulls = -6
	}
	rank := func(v any) int {
		switch {
		case v == nil:
			return nulls
		case m.isNumber(v) && !m.isNaN(v):
			return 1 * direction
		case m.isText(v):
			return 2 * direction
		case v == false:
			return 3 * direction
		case v == true:
			return 4 * direction
		}
		return 5
	}
	if r := rank(a) * direction; rank(a) == rank(b) && (r == 1 || r == 2) {
		return m.compareBy(key, a, b) * direction
	}
	return cmp.Compare(rank(a), rank(b))
}

// compareBy is compare with the modifiers of a key.
func (m model) compareBy(key sample.SortKey, a, b any) int {
	if m.isNumber(a) {
		return m.compare(a, b)
	}
	x, y := m.place(a), m.place(b)
	if key.IgnoreCase {
		x, y = m.folded(x), m.folded(y)
	}
	if key.Natural {
		return m.natural(x, y)
	}
	return strings.Compare(x, y)
}

func (m model) equal(a, b any) bool {
	switch a := a.(type) {
	case *big.Int, float64:
		if m.isNaN(a) || m.isNaN(b) {
			return m.isNaN(a) && m.isNaN(b)
		}
		return m.isNumber(b) && m.compare(a, b) == 0
	case time.Time:
		b, ok := b.(time.Time)
		return ok && a.Equal(b)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, m.equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, m.equal)
	}
	return a == b
}

func (m model) among(values []any, v any) bool {
	return slices.ContainsFunc(values, func(other any) bool { return m.equal(v, other) })
}

func (m model) distinct(values []any) (firsts []any) {
	for _, v := range values {
		if !m.among(firsts, v) {
			firsts = append(firsts, v)
		}
	}
	return firsts
}

func (model) nonNull(values []any) []any {
	return slices.DeleteFunc(slices.Clone(values), func(v any) bool { return v == nil })
}

func (model) anyBad(values []any) bool { return slices.Contains(values, any(modelBad{})) }
