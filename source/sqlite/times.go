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

// setLayout holds the promise to the first and last few rows, which shows a wrong layout.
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
	err := t.each(ctx, bind("SELECT "+marked("v")+" FROM ("+sample+") WHERE typeof(v) = 'text'"), []any{unmarked{&text}}, func() bool {
		if parsed, err := time.Parse(layout, text); isPromised(text) && (err != nil || parsed.UTC().Format(layout) != text) {
			broken = layoutError(text, layout)
		}
		return broken == nil
	})
	var isUTF8 bool // in UTF-16, other text may sort among the digits
	if err = cmp.Or(err, broken, t.conn.QueryRowContext(ctx, `SELECT CAST('a' AS BLOB) = x'61'`).Scan(&isUTF8)); isUTF8 {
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

// unlessTime picks the numbers, the BLOBs and the text that does not begin with a digit.
// Where SQLite has no index, and so looks at each value anyway, it picks times in other layouts too.
func (c *column) unlessTime() []doubt {
	doubts := []doubt{{c, c.sql + " < '0001-'", true}, {c, c.sql + " >= ':'", true}}
	if !c.mayHaveIndex() {
		doubts = append(doubts, doubt{c, c.sql + " NOT GLOB '" + c.shape + "'", true})
	}
	return doubts
}

func (c *column) mayHaveIndex() bool { return c.inIndex || c.isExtracted || c.affinity == unknown }

// unlessSeparator picks the times on a bound's day that go on from the date in another way, as
// with a T for a space. That is the usual mix of layouts, and the one that an index can find.
func (c *column) unlessSeparator(bound time.Time) []doubt {
	if !c.mayHaveIndex() {
		return nil
	}
	day, clock := bound.Format(c.layout[:len(time.DateOnly)]), c.layout[len(time.DateOnly):]
	between := func(from, to string) doubt {
		return doubt{c, fmt.Sprintf("(%s >= '%s' AND %[1]s < '%[3]s')", c.sql, day+from, day+to), true}
	}
	if clock == "" {
		return []doubt{between(" ", "~")}
	}
	return []doubt{between("", clock[:1]), between(string(rune(clock[0]+1)), "~")}
}

func (c *column) timeTest(t source.Cond) (filter, bool) {
	ops := bounds(t.Op)
	if t.Op != plan.Eq && !t.Op.Orders() {
		return filter{}, false
	}
	var parts []expr
	doubts := c.unlessTime()
	for i, op := range ops {
		spelled, ok := t.Values[i].SpelledTime()
		if !ok {
			return filter{}, false
		}
		instant, _ := spelled.Any()
		bound := instant.(time.Time).UTC()
		parts, doubts = append(parts, c.timeBound(op, bound)), union(doubts, c.unlessSeparator(bound))
	}
	return filter{truth: and(parts...), orElse: doubts}, true
}

func (c *column) timeBound(op plan.Op, bound time.Time) expr {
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
