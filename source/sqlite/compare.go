package sqlite

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// test translates a test of the column into SQL. It reports false if it cannot.
func (c *column) test(t source.Cond, asTime bool) (f filter, ok bool) {
	switch {
	case t.Op.Orders() && t.Values[0].Kind() == semantics.KindNumber && !asTime:
		f, ok = c.numberRange(t)
	case asTime:
		f, ok = c.timeTest(t)
	case t.Op == plan.Eq || t.Op == plan.In:
		f, ok = c.member(t.Values)
	case c.isExtracted:
	case t.Op == plan.Exists:
		f.predicate, ok = always, true
	case isSubstring(t.Op) && c.affinity != unknown:
		f, ok = c.substring(t.Op, t.Values[0].Str())
	}
	if t.Not {
		f.predicate = f.predicate.not()
	} else if t.Op == plan.Eq || t.Op == plan.In || t.Op.Orders() || f.seeks {
		f.seeks = c.leadsIndex != "" || c.leadsPartialIndex || c.leadsOrder
		f.inTableOrder = f.seeks && (t.Op == plan.Eq || c.leadsOrder)
	}
	f.pending = union(f.pending, c.unlessScalar())
	// json_extract gives 1 for true, and may round a numeral in its own way.
	f.inexact = f.inexact || c.isExtracted
	f.mayBeBad = c.isExtracted
	return f, ok && (!t.Not || !f.inexact)
}

// asIndexed returns the column with its index's collation, since SQLite uses the index for no other.
func (c *column) asIndexed() string {
	if c.leadsIndex == "" || c.leadsIndex == binary {
		return c.sql
	}
	return c.sql + " COLLATE " + quote(c.leadsIndex)
}

// unlessNumber rechecks text and BLOBs. In SQL they sort after the numbers, so an index finds them at once.
func (c *column) unlessNumber() []recheck {
	if c.noText {
		return nil
	}
	return []recheck{{c, c.asIndexed() + " >= ''", true}}
}

// unlessText rechecks BLOBs, which the engine sees as base64 strings.
func (c *column) unlessText() []recheck {
	if c.noBlobs {
		return nil
	}
	return []recheck{{c, c.asIndexed() + " >= x''", false}}
}

// unlessScalar rechecks the rows of a JSON column in which the engine may find more than json_extract
// does: the items of an array, and what a path reaches through a key with dots or across an array.
func (c *column) unlessScalar() (rechecks []recheck) {
	if c.isExtracted {
		rechecks = append(rechecks, recheck{c, "(" + c.sql + " >= '[' AND " + c.sql + ` < '\')`, true})
	}
	if c.isNested {
		rechecks = append(rechecks, recheck{c, c.sql + " IS NULL", true})
	}
	return rechecks
}

// keepsText reports whether a test is already true for all text in SQL, which makes its recheck redundant.
// With an index the recheck is kept anyway, so that junction can pair the test with an upper bound.
func (c *column) keepsText(t source.Cond) bool {
	return (t.Op == plan.Gt || t.Op == plan.Ge) && !t.Not && t.Values[0].Kind() == semantics.KindNumber &&
		(c.affinity == numeric || c.affinity == unconverted) && !c.inIndex && !c.isExtracted
}

// number converts v to an int64 or a float64, and reports whether that is exact.
func number(v semantics.Value) (bound any, ok bool) {
	if n, ok := v.Int64(); ok {
		return n, true
	}
	f, exact := v.Float()
	return f, exact && !v.IsNaN()
}

// bounds returns the comparisons of <, <=, >, >= or between.
func bounds(op plan.Op) []plan.Op {
	if op == plan.Between {
		return []plan.Op{plan.Ge, plan.Le}
	}
	return []plan.Op{op}
}

func (c *column) numberRange(t source.Cond) (filter, bool) {
	var comparisons []fragment
	for i, op := range bounds(t.Op) {
		bound, ok := number(t.Values[i])
		if !ok {
			return filter{}, false
		}
		if c.isExtracted {
			op, bound = widened(op, t.Values[i])
		}
		comparisons = append(comparisons, bind(c.sql+" "+string(op)+" ?", bound))
	}
	return filter{predicate: and(and(comparisons...), c.noBoolean()), pending: c.unlessNumber()}, true
}

// widened moves a bound outwards, by far more than SQLite's error in parsing a numeral.
func widened(op plan.Op, v semantics.Value) (plan.Op, float64) {
	f, _ := v.Float()
	margin := min(math.Abs(f), math.MaxFloat64)*1e-14 + 1e-300
	if op == plan.Gt || op == plan.Ge {
		return plan.Ge, f - margin
	}
	return plan.Le, f + margin
}

// noBoolean rules out 0 and 1 in a BOOLEAN column, since the engine sees them as false and true.
func (c *column) noBoolean() fragment {
	if c.isBoolean {
		return fragment{sql: c.sql + " NOT IN (0, 1)"}
	}
	return always
}

func (c *column) member(values []semantics.Value) (filter, bool) {
	var numbers, texts []any
	f := filter{predicate: never}
	var others []fragment
	for _, v := range values {
		switch v.Kind() {
		case semantics.KindNull:
			others = append(others, fragment{sql: c.sql + " IS NULL"})
		case semantics.KindBool:
			if bit := 0; c.isBoolean || c.isExtracted {
				if v == semantics.Bool(true) {
					bit = 1
				}
				numbers = append(numbers, int64(bit))
			}
		case semantics.KindString:
			if !canBind(v.Str()) {
				return f, false
			}
			texts = append(texts, v.Str())
		case semantics.KindNumber:
			switch n, ok := number(v); {
			case !ok:
				return f, false
			case c.isExtracted:
				near, _ := c.numberRange(source.Cond{Op: plan.Between, Values: []semantics.Value{v, v}})
				others = append(others, near.predicate)
			case !c.isBoolean || n != int64(0) && n != int64(1):
				numbers = append(numbers, n)
			}
		}
		if len(others) > maxTests {
			return f, false
		}
	}
	f.predicate = or(c.numberIn(numbers), c.textIn(texts), or(others...))
	f.pending = c.lookAlikes(values)
	if texts != nil {
		f.pending = union(f.pending, c.unlessText())
		f.inexact = c.affinity == unknown
	}
	return f, true
}

// lookAlikes rechecks the rows that may only look like one of the values, as '5' does 5.
func (c *column) lookAlikes(values []semantics.Value) (rechecks []recheck) {
	for _, v := range values {
		_, hasLookAlike := v.LookAlike(false)
		switch {
		case v.Kind() == semantics.KindNumber && c.affinity == numeric: // this affinity stores '5' as 5, so only a BLOB can look like it
			if !c.noBlobs && mayBeBase64(v) {
				rechecks = union(rechecks, []recheck{{c, c.asIndexed() + " >= x''", true}})
			}
		case v.Kind() == semantics.KindNumber || v.Kind() == semantics.KindBool:
			rechecks = union(rechecks, c.unlessNumber())
		case hasLookAlike && c.affinity != textual:
			rechecks = union(rechecks, []recheck{{c, c.asIndexed() + " < ''", true}})
		}
	}
	return rechecks
}

// mayBeBase64 reports whether a BLOB, which the engine is given in base64, can spell a number.
func mayBeBase64(number semantics.Value) bool {
	text := semantics.ReadText(number).Str()
	return len(text)%4 == 0 || strings.Contains(text, "e")
}

// canBind reports whether SQLite and the engine are sure to compare the text alike.
func canBind(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\uFFFD\uFFFE\uFFFF")
}

func (c *column) numberIn(numbers []any) fragment {
	in := oneOf(c.sql, numbers)
	if c.affinity == textual || c.affinity == unknown { // 5 would equal '5'
		return and(in, fragment{sql: "typeof(" + c.sql + ") IN ('integer', 'real')"})
	}
	return in
}
