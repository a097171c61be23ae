package sqlite

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

type timeField struct{ field, layout string }

// sortable matches the layouts that the engine reads as times, and whose bytes are in the order of those times.
var sortable = regexp.MustCompile(`^2006(-01-02|/01/02)([T ]15:04(:05([.,]0{1,9})?)?( ?(Z|UTC|MST|[Z-]07(:?00)?|\+00(:?00)?))?)?$`)

// setLayout applies UTCTime, after checking the first and last few rows to catch a wrong layout early.
func (t *table) setLayout(ctx context.Context, c *column, layout string) error {
	if !sortable.MatchString(layout) {
		return fmt.Errorf("times in the layout %.80q do not sort as text: it must begin 2006-01-02, and any fraction must have a fixed width, as .000 does", layout)
	}
	sample := "SELECT * FROM (SELECT +" + c.sql + " AS v FROM " + t.from + " LIMIT 4)"
	if t.rowid != "" {
		sample += " UNION ALL SELECT * FROM (SELECT +" + c.sql + " FROM " + t.from + " ORDER BY " + t.rowid + " DESC LIMIT 4)"
	}
	var text string
	var broken error
	err := t.each(ctx, bind("SELECT "+prefixed("v")+" FROM ("+sample+") WHERE typeof(v) = 'text'"), []any{unprefixed{&text}}, func() bool {
		if parsed, err := time.Parse(layout, text); isPromised(text) && (err != nil || parsed.UTC().Format(layout) != text) {
			broken = layoutError(text, layout)
		}
		return broken == nil
	})
	var isUTF8 bool // in UTF-16, other text may sort among the digits
	err = cmp.Or(err, broken, t.conn.QueryRowContext(ctx, `SELECT CAST('a' AS BLOB) = x'61'`).Scan(&isUTF8))
	if isUTF8 {
		c.layout, c.shape = layout, shapeOf(layout)
	}
	return err
}

// isPromised reports whether UTCTime says that a text is a time.
func isPromised(text string) bool { return "0001-" <= text && text < ":" }

func layoutError(text, layout string) error {
	return fmt.Errorf("the text %.80q is not a UTC time in the layout %q: store every time in one layout, or leave out the option", text, layout)
}

func shapeOf(layout string) string {
	shape := []byte(time.Date(1111, 11, 11, 11, 11, 11, 111111111, time.UTC).Format(layout))
	for i, digit := range shape {
		if digit == '1' {
			shape[i] = '?'
		}
	}
	return string(shape)
}

func (c *column) hasShape(text string) bool {
	if len(text) != len(c.shape) {
		return false
	}
	for i := range len(text) {
		if c.shape[i] != '?' && c.shape[i] != text[i] {
			return false
		}
	}
	return true
}

// unlessTime rechecks numbers, BLOBs and text that does not begin with a digit. Where SQLite
// has no index, and so looks at each value anyway, it rechecks times in other layouts too.
func (c *column) unlessTime() []recheck {
	rechecks := []recheck{{c, c.sql + " < '0001-'", true}, {c, c.sql + " >= ':'", true}}
	if !c.mayHaveIndex() {
		rechecks = append(rechecks, recheck{c, c.sql + " NOT GLOB '" + c.shape + "'", true})
	}
	return rechecks
}

func (c *column) mayHaveIndex() bool { return c.inIndex || c.isExtracted || c.affinity == unknown }

// unlessSeparator rechecks the times on a bound's day that have another separator after the date, such
// as T for a space. That is the usual mix of layouts, and the only one that an index can find.
func (c *column) unlessSeparator(bound time.Time) []recheck {
	if !c.mayHaveIndex() {
		return nil
	}
	day, clock := bound.Format(c.layout[:len(time.DateOnly)]), c.layout[len(time.DateOnly):]
	between := func(from, to string) recheck {
		return recheck{c, fmt.Sprintf("(%s >= '%s' AND %[1]s < '%[3]s')", c.sql, day+from, day+to), true}
	}
	if clock == "" {
		return []recheck{between(" ", "~")}
	}
	return []recheck{between("", clock[:1]), between(string(rune(clock[0]+1)), "~")}
}

func (c *column) timeTest(t source.Cond) (filter, bool) {
	if t.Op != plan.Eq && !t.Op.Orders() {
		return filter{}, false
	}
	var comparisons []fragment
	rechecks := c.unlessTime()
	for i, op := range bounds(t.Op) {
		spelled, ok := t.Values[i].SpelledTime()
		if !ok {
			return filter{}, false
		}
		instant, _ := spelled.Any()
		bound := instant.(time.Time).UTC()
		comparisons = append(comparisons, c.timeBound(op, bound))
		rechecks = union(rechecks, c.unlessSeparator(bound))
	}
	return filter{predicate: and(comparisons...), pending: rechecks}, true
}

func (c *column) timeBound(op plan.Op, bound time.Time) fragment {
	text := bound.Format(c.layout)
	written, _ := time.Parse(c.layout, text)
	switch isCut := !written.Equal(bound); { // then the bound lies between text and the next time in the layout
	case isCut && op == plan.Eq:
		return never
	case isCut && op == plan.Ge:
		op = plan.Gt
	case isCut && op == plan.Lt:
		op = plan.Le
	}
	return bind(c.sql+" "+string(op)+" ?", text)
}
