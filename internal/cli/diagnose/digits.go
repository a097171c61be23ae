package diagnose

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/probe"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A digitTest is a string test that looks for digits. It watches its field for a number, of which it is always false.
type digitTest struct {
	name   string
	op     plan.Op
	digits string
	probe  *probe.Probe

	taken   atomic.Int64
	number  atomic.Pointer[string] // the first
	isNamed bool                   // by a hint
}

// looksForDigits reports whether a condition is a string test that may be meant for the text of a number.
func looksForDigits(c *expr.Cond) bool {
	const digits = "0123456789"
	fitsInNumeral := strings.Trim(c.Test.Literal.Text, digits+".-") == ""
	switch c.Op {
	case plan.Contains, plan.StartsWith, plan.EndsWith:
		return fitsInNumeral && c.Test.Literal.Text != ""
	case plan.Matches:
		pattern := c.Operands[0].Value.Str()
		return fitsInNumeral && (strings.ContainsAny(pattern, digits) || strings.Contains(pattern, `\d`))
	}
	return false
}

func newDigitTest(c *expr.Cond, p *probe.Probe) *digitTest {
	t := &digitTest{name: c.Field.String(), op: c.Op, digits: c.Test.Literal.Text, probe: p}
	p.See = t.see
	if p.CanIgnore() {
		p.Ignore(probe.StringShapes)
	}
	return t
}

func (t *digitTest) see(result field.Result) {
	for item := range result.Items {
		if item.Kind() == semantics.KindNumber {
			t.number.CompareAndSwap(nil, new(strings.Clone(semantics.ReadText(item).Str())))
			t.probe.Stop()
			return
		}
	}
	// Only an ignored string costs nothing, and to decode every row twice would slow the run.
	if t.taken.Add(1) >= sampledValues {
		t.probe.Stop()
	}
}

// hint says, once, that the field has held a number, or returns "".
func (t *digitTest) hint() string {
	number := t.number.Load()
	if t.isNamed || number == nil {
		return ""
	}
	t.isNamed = true
	hint := fmt.Sprintf("%[1]s holds numbers such as %[2]s, and %[3]s is false for a number; use text(%[1]s)", t.name, syntax.Brief(*number, 40), t.op)
	if strings.Contains(t.digits, ".") && strings.HasSuffix(t.digits, "0") {
		hint += ", which writes no zeros at the end of a fraction"
	}
	return hint
}
