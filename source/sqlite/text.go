package sqlite

import (
	"strings"

	"github.com/winnow/winnow/plan"
)

func (c *column) textIn(texts []any) fragment {
	// SQLite moves a test inside a view's DISTINCT or GROUP BY. One that is finer
	// than the column's collation would then change which spelling comes out.
	if c.affinity == unknown {
		return oneOf(c.sql, texts)
	}
	in := oneOf(c.sql+" COLLATE "+binary, texts)
	if c.asIndexed() != c.sql {
		in = and(oneOf(c.asIndexed(), texts), in)
	}
	if c.affinity == numeric { // '5' would equal 5
		return and(in, c.isText())
	}
	return in
}

func (c *column) isText() fragment { return fragment{sql: "typeof(" + c.sql + ") = 'text'"} }

func isSubstring(op plan.Op) bool { return op == plan.Contains || op == plan.StartsWith }

func (c *column) substring(op plan.Op, text string) (filter, bool) {
	place := " > 0"
	if op == plan.StartsWith {
		place = " = 1"
	}
	f := filter{predicate: and(bind("instr("+c.sql+", ?)"+place, text), c.isText()), pending: c.unlessText()}
	// Text with a prefix sorts between the prefix and its successor. Incrementing an ASCII character works in any encoding.
	last := strings.LastIndexFunc(text, func(r rune) bool { return r < 0x7F })
	f.seeks = op == plan.StartsWith && last >= 0 && c.leadsIndex == binary && c.affinity != numeric
	if f.seeks {
		operand := c.sql + " COLLATE " + binary
		f.predicate = and(bind(operand+" >= ?", text), bind(operand+" < ?", text[:last]+string(rune(text[last]+1))), f.predicate)
	}
	return f, canBind(text)
}
