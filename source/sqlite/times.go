package sqlite

import (
	"fmt"
	"regexp"
	"time"

	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

type timeField struct{ field, layout string }

// sortable matches the layouts that the engine reads as times, and whose bytes are in the order of those times.
var sortable = regexp.MustCompile(`^2006(-01-02|/01/02)([T ]15:04(:05([.,]0{1,9})?)?( ?(Z|UTC|MST|[Z-]07(:?00)?|\+00(:?00)?))?)?$`)

func checkLayout(layout string) error {
	if !sortable.MatchString(layout) {
		return fmt.Errorf("times in the layout %.80q do not sort as text: it must begin 2006-01-02, and any fraction must have a fixed width, as .000 does", layout)
	}
	return nil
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
