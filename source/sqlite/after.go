package sqlite

import (
	"slices"
	"time"

	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// takeAfter translates the place at which a sort starts, if the filter has one and SQL can say it.
//
// SQLite cannot search an index for "a > 1 OR a = 1 AND b > 2 OR a IS NULL" and keep its order.
// So each alternative is a range of its own, and they are read in turn.
func (p *planner) takeAfter() {
	at := slices.IndexFunc(p.offer.Filter, func(c source.Cond) bool { return c.Op == source.After })
	if at < 0 {
		return
	}
	ties, ranges := always, []fragment{}
	for i, v := range p.offer.Filter[at].Values {
		key := p.offer.Sort[i]
		c, _ := p.column(key.Field)
		if c == nil {
			return
		}
		tie, later, ok := c.after(v, key.Order)
		if !ok {
			return
		}
		for j := range later {
			later[j] = and(ties, later[j])
		}
		ties, ranges = and(ties, tie), slices.Insert(ranges, 0, later...)
	}
	p.offer.Filter = slices.Delete(slices.Clone(p.offer.Filter), at, at+1)
	p.ranges = ranges
}

// splitNulls gives the start of a sort by several keys two ranges. With none, SQLite may
// pass over the index of the first key, if later ones have their nulls in another place than it would.
func (p *planner) splitNulls() {
	if p.ranges != nil || p.filter.seeks || len(p.offer.Sort) < 2 || p.offer.Limit == 0 || p.offer.Offset > 0 {
		return
	}
	first, _ := p.column(p.offer.Sort[0].Field)
	if first == nil || first.leadsIndex == "" || first.noNulls {
		return
	}
	p.ranges = []fragment{{sql: first.asSorted() + " >= -9e999"}, {sql: first.sql + " IS NULL"}}
	if first.affinity == textual { // the number would be compared as text
		p.ranges[0].sql = first.asSorted() + " >= ''"
	}
	if p.offer.Sort[0].NullsFirst {
		slices.Reverse(p.ranges)
	}
}

// after returns the rows that tie with a value, and the ranges that come after it, in order.
func (c *column) after(v semantics.Value, order semantics.Order) (tie fragment, later []fragment, ok bool) {
	isNull := fragment{sql: c.sql + " IS NULL"}
	if v.IsNull() {
		if order.NullsFirst {
			later = []fragment{{sql: c.sql + " IS NOT NULL"}}
		}
		return isNull, later, true
	}
	bound, ok := c.stored(v)
	past := " > ?"
	if order.Descending {
		past = " < ?"
	}
	later = []fragment{bind(c.asSorted()+past, bound)}
	if !order.NullsFirst && !c.noNulls {
		later = append(later, isNull)
	}
	return bind(c.asSorted()+" = ?", bound), later, ok
}

// stored returns a value as the rows that need no recheck for a sort would have it, if they can.
func (c *column) stored(v semantics.Value) (_ any, ok bool) {
	instant, isTime := v.SpelledTime()
	switch {
	case c.layout != "":
		text := instant.Time().Format(c.layout)
		written, err := time.Parse(c.layout, text)
		return text, isTime && err == nil && written.Equal(instant.Time())
	case c.affinity == textual:
		return v.Str(), v.Kind() == semantics.KindString && !isTime && canBind(v.Str())
	case c.isBoolean && v.IsTrue():
		return int64(1), true
	case c.isBoolean:
		return int64(0), v.Kind() == semantics.KindBool
	case v.Kind() == semantics.KindNumber:
		return number(v)
	}
	return nil, false
}

// inRanges returns the conditions whose rows are to be read in turn. Only a sort that SQLite does can start late.
func (p *planner) inRanges(keep fragment, isSorted bool) []fragment {
	if p.ranges == nil || !isSorted {
		return []fragment{keep}
	}
	conds := make([]fragment, len(p.ranges))
	for i, r := range p.ranges {
		conds[i] = and(keep, r)
	}
	return conds
}
