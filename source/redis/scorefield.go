package redis

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A scoreField is the field whose values a sorted set's scores repeat. A score is a float64, so
// unequal values may have the same score: large integers, and times within one unit.
type scoreField struct {
	field *expr.Expr
	unit  time.Duration // 0 if it holds numbers

	ordered bool // the first and last members show that its values sort as times without conversion

	scanner scan.Scanner
	locator field.Locator
	scratch arena.Arena
}

func newScoreField(text string, s *settings) (*scoreField, error) {
	f, err := expr.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the score field: %w", err)
	}
	options, err := format.New(s.input)
	m, keys := &scoreField{field: f}, new(jsontext.Keys)
	if s.timeUnit != nil {
		m.unit = *s.timeUnit
	}
	switch {
	case err != nil:
		return nil, err
	case f.OnlyPath().Path.IsRoot():
		return nil, errors.New("the score field cannot be the whole row")
	case s.timeUnit == nil:
	case !slices.Contains([]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}, m.unit):
		return nil, fmt.Errorf("the unit of TimeScores is %s, and must be 1s, 1ms, 1µs or 1ns", m.unit)
	}
	m.locator = field.NewLocator(f.OnlyPath().Path, keys)
	m.scanner = scan.NewScanner(options.Options, keys)
	m.scanner.Shapes = new(scan.Shapes)
	return m, nil
}

// is reports whether f is the score field or, if that holds times, datetime() of it.
func (m *scoreField) is(f source.Field) bool {
	path, _ := f.WithoutTime()
	return string(f) == m.field.String() || m.unit != 0 && string(path) == m.field.String()
}

// learn checks some members, and infers from them how the field sorts.
func (m *scoreField) learn(members []member) (areGood bool) {
	spelled, numbers := 0, 0
	for _, z := range members {
		if !m.check(&z) {
			return false
		}
		if _, isSpelled := z.value.SpelledTime(); isSpelled {
			spelled++
		} else if z.value.Kind() == semantics.KindNumber { // and not an epoch in a string
			numbers++
		}
	}
	m.ordered = len(members) > 0 && max(spelled, numbers) == len(members)
	return true
}

func (m *scoreField) sorts(key source.SortKey) bool {
	return m.is(key.Field) && (m.unit == 0 || m.ordered || string(key.Field) != m.field.String())
}

// scoreOf returns the score of a value, less any fraction of a unit of time.
func (m *scoreField) scoreOf(v semantics.Value) (score float64, ok bool) {
	if m.unit == 0 {
		if v.Kind() != semantics.KindNumber || v.IsNaN() {
			return 0, false
		}
		score, _ = v.Float()
		return score, true
	}
	read, _ := m.field.Clock().Read(v).Any()
	t, ok := read.(time.Time)
	if m.unit >= time.Microsecond {
		return float64(t.Unix()*int64(time.Second/m.unit) + int64(t.Nanosecond())/int64(m.unit)), ok
	}
	nanos := new(big.Int).Mul(big.NewInt(t.Unix()), big.NewInt(1e9)) // past an int64 for most years
	score, _ = nanos.Add(nanos, big.NewInt(int64(t.Nanosecond()))).Float64()
	return score, ok
}

// step drops a time score's fraction, which need not follow the order of the values.
func (m *scoreField) step(score float64) float64 {
	if m.unit != 0 {
		return math.Floor(score)
	}
	return score
}

// isExact reports whether only one value can have the score.
func (m *scoreField) isExact(score float64) bool { return m.unit == 0 && math.Abs(score) < 1<<53 }

// check reads the member's value of the field, and makes the member a bad row unless that matches its score.
func (m *scoreField) check(z *member) (isGood bool) {
	m.scratch.Release(arena.Level{})
	var many bool
	if z.Err != nil {
		return false
	} else if z.Columns != nil {
		z.value, many = m.field.OnlyPath().Path.Walk((&semantics.Columns{Names: z.Columns, Values: z.Values}).Value(), &m.scratch)
	} else if text, problem := m.scanner.One(z.JSON); problem != nil {
		return false // the engine reports it
	} else if offsets := m.scanner.Offsets(); offsets.Repeated {
		z.value, many = m.field.OnlyPath().Path.Walk(semantics.Raw(text), &m.scratch)
	} else {
		z.value, many = m.locator.Locate(text, offsets, &m.scratch)
	}
	z.value, _ = m.field.Convert(z.value, many, &m.scratch)
	if score, ok := m.scoreOf(z.value); !ok || score != m.step(z.score) {
		z.Err = fmt.Errorf("the score is %s, but %.80s is %s%s", bound{score: z.score}, m.field, z.value.Describe(), m.advice(z.value))
	}
	return z.Err == nil
}

func (m *scoreField) advice(v semantics.Value) string {
	switch _, isTime := v.SpelledTime(); {
	case m.unit != 0:
	case isTime:
		return "; for times, use the option TimeScores"
	case semantics.FunctionFor(v) == "number":
		return fmt.Sprintf("; name the score field number(%.80s)", m.field)
	}
	return ""
}

// narrow returns the range of scores that can pass a filter, and the tests that the range does not decide.
func (m *scoreField) narrow(filter []source.Cond) (scores span, rest []source.Cond) {
	scores = allScores
	for _, c := range filter {
		own, exact, _ := m.spanOf(c)
		if !exact {
			rest = append(rest, c)
		}
		if own.low.score > scores.low.score || own.low.score == scores.low.score && own.low.exclusive {
			scores.low = own.low
		}
		if own.high.score < scores.high.score || own.high.score == scores.high.score && own.high.exclusive {
			scores.high = own.high
		}
	}
	return scores, rest
}

// mayBeBad is like c.MayBeBad, but knows that a comparison of the score field is never bad.
func (m *scoreField) mayBeBad(c source.Cond) bool {
	if c.Op == plan.And || c.Op == plan.Or {
		return slices.ContainsFunc(c.Conds, m.mayBeBad)
	}
	c.Not = false
	_, _, ok := m.spanOf(c)
	return !ok && c.MayBeBad()
}

// spanOf returns the range of scores that can pass a test, and whether every score in it does.
func (m *scoreField) spanOf(c source.Cond) (scores span, exact, ok bool) {
	if c.Not || !m.is(c.Field) || c.Op != plan.Eq && !c.Op.Orders() || m.unit != 0 && c.Values[0].Kind() != semantics.KindTime {
		return allScores, false, false
	}
	low, lowOK := m.scoreOf(c.Values[0])
	high, highOK := m.scoreOf(c.Values[len(c.Values)-1])
	if !lowOK || !highOK {
		return allScores, false, false
	}
	exact = m.isExact(low) && m.isExact(high)
	scores = span{bound{low, exact && c.Op == plan.Gt}, bound{high, exact && c.Op == plan.Lt}}
	if m.unit != 0 {
		scores.high.score++ // a score may have a fraction of a unit
	}
	switch c.Op {
	case plan.Gt, plan.Ge:
		scores.high = allScores.high
	case plan.Lt, plan.Le:
		scores.low = allScores.low
	}
	return scores, exact, true
}
