package plan

import (
	"math"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

// ParseStoredCond is [ParseCond] for the text in a rule file. Each time that the
// first release took for an operand, and a query may no longer have, is written
// as that release read it. A stored plan is loaded in the same way.
func ParseStoredCond(text string) (Cond, error) {
	c, err := ParseCond(text)
	c.migrate()
	return c, err
}

func (c *Cond) migrate() {
	*c = c.migratedTest()
	for i := range c.Conds {
		c.Conds[i].migrate()
	}
}

func (c Cond) migratedTest() Cond {
	if !c.Op.Orders() && c.Op != Eq && c.Op != Ne && !c.Op.TakesList() {
		return c
	}
	f, err := field.Parse(c.Key)
	operands, isList := c.Value.([]any)
	if !c.Op.TakesList() {
		operands, isList = []any{c.Value}, true
	}
	if err != nil || !isList {
		return c
	}
	gives, isKnown := f.Gives()
	switch {
	case gives == semantics.KindTime || !isKnown && slices.ContainsFunc(operands, isTime):
		for i := range operands {
			operands[i] = migratedTime(operands[i], f.Clock())
		}
		if !c.Op.TakesList() {
			c.Value = operands[0]
		}
	case !isKnown && c.Op.Orders() && wereText(operands):
		c.Key = "text(" + f.String() + ")"
	}
	return c
}

func isTime(operand any) bool {
	_, isNow := operand.(Now)
	return isNow || semantics.Of(operand).Kind() == semantics.KindTime
}

// wereText reports whether some bounds are strings that would now have to be times, and cannot be.
func wereText(bounds []any) bool {
	var spellsTime, isNoTime bool
	for _, bound := range bounds {
		v := semantics.Of(bound)
		if v.Kind() != semantics.KindString {
			return false
		}
		spellsTime = spellsTime || v.SpellsTime()
		isNoTime = isNoTime || semantics.Clock{}.Read(v).Kind() != semantics.KindTime
	}
	return spellsTime && isNoTime
}

// migratedTime settles an epoch of no clear unit, and a time that its zone skips or shows twice.
func migratedTime(operand any, clock semantics.Clock) any {
	v := semantics.Of(operand)
	fault := clock.Read(v).Fault()
	if fault == nil {
		return operand
	}
	if wall, ok := v.SpelledTime(); ok && clock.Zone != nil {
		spelled, _ := wall.Any()
		t := spelled.(time.Time)
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), clock.Zone).UTC()
	}
	if number := semantics.ReadNumber(v); v.IsScalar() && number.Kind() == semantics.KindNumber && clock.Unit == 0 {
		size, _ := number.Float()
		clock.Unit = time.Second
		for below := 1e11; math.Abs(size) >= below && clock.Unit > time.Microsecond; below *= 1000 {
			clock.Unit /= 1000
		}
		if t := clock.Read(v); t.Kind() == semantics.KindTime {
			operand, _ = t.Any()
		}
	}
	return operand
}
