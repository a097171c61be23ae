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
	err := t.each(ctx, bind("SELECT v FROM ("+sample+") WHERE typeof(v) = 'text' AND v >= '0001-' AND v < ':'"), []any{&text}, func() bool {
		if parsed, err := time.Parse(layout, text); (err != nil || parsed.UTC().Format(layout) != text) && text[0] <= '9' {
			broken = fmt.Errorf("the text %.80q is not a UTC time in the layout %q", text, layout)
		}
		return broken == nil
	})
	var isUTF8 bool // in UTF-16, other text may sort among the digits
	if err = cmp.Or(err, broken, t.tx.QueryRowContext(ctx, `SELECT CAST('a' AS BLOB) = x'61'`).Scan(&isUTF8)); isUTF8 {
		c.layout = layout
	}
	return err
}

// unlessTime picks the numbers, the BLOBs and the text that does not begin with a digit.
func (c *column) unlessTime() []doubt {
	return []doubt{{c, c.sql + " < '0001-'", true}, {c, c.sql + " >= ':'", true}}
}

func (c *column) timeTest(t source.Cond) (filter, bool) {
	ops := bounds(t.Op)
	if t.Op != plan.Eq && !t.Op.Orders() {
		return filter{}, false
	}
	var parts []expr
	for i, op := range ops {
		spelled, ok := t.Values[i].SpelledTime()
		if !ok {
			return filter{}, false
		}
		instant, _ := spelled.Any()
		parts = append(parts, c.timeBound(op, instant.(time.Time).UTC()))
	}
	return filter{truth: and(parts...), orElse: c.unlessTime()}, true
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
