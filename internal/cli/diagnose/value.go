package diagnose

import (
	"fmt"
	"math"
	"slices"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

var testsOfText = []plan.Op{plan.Eq, plan.In, plan.Contains, plan.StartsWith, plan.EndsWith, plan.Matches}

// nearMiss shows a value that fails a test only by its letter case or its kind, with a fix that makes it pass.
func (p prober) nearMiss(test plan.Test) string {
	loose, ok := asText(test)
	if !ok {
		return ""
	}
	value, found, _ := p.first(loose, test.Field)
	if !found {
		return ""
	}
	holds := fmt.Sprintf("%s holds %s", test.Field, syntax.Brief(value, 80))
	folded := test
	folded.IgnoreCase = true
	if p.meets(value, "v", folded) {
		return holds + ", which differs only in letter case; add ignorecase"
	}
	if p.meets(value, "text(v)", test) {
		return fmt.Sprintf("%s, which is not a string; use text(%s)", holds, test.Field)
	}
	return ""
}

// otherKind shows what a field holds, if that is never of the kind that a test asks for.
func (p prober) otherKind(test plan.Test) string {
	operand := test.Value()
	if operands, ok := operand.([]any); ok && test.Op.TakesList() && len(operands) > 0 {
		operand = operands[0]
	}
	kind, isOfKind := "string", testOf(test.Field, plan.StartsWith, "")
	switch operand := operand.(type) {
	case string:
		if test.Op.Orders() && semantics.String(operand).SpellsTime() {
			return "" // the test is one of times, which epochs are too
		}
	case int, int64, float64:
		kind, isOfKind = "number", testOf(test.Field, plan.Ge, math.Inf(-1))
	default:
		return ""
	}
	value, hasValue, _ := p.first(testOf(test.Field, plan.Ne, nil), test.Field)
	if !hasValue || pathOf(test.Field) != test.Field.String() {
		return ""
	}
	if p.matches(isOfKind) {
		return ""
	}
	hint := fmt.Sprintf("%s holds values such as %s, and %s", test.Field, syntax.Brief(value, 80), p.never("a "+kind))
	switch fix := semantics.FunctionFor(semantics.Raw(value)); {
	case kind != "number":
	case fix == "number":
		hint += fmt.Sprintf("; use number(%s)", test.Field)
	case fix == "duration":
		hint += fmt.Sprintf("; duration(%s) gives its seconds", test.Field)
	}
	return hint
}

// asText returns the test as one of text in any letter case, if it has such a form.
func asText(test plan.Test) (plan.Test, bool) {
	if !slices.Contains(testsOfText, test.Op) || pathOf(test.Field) != test.Field.String() {
		return test, false
	}
	loose := plan.Test{Op: test.Op, Field: plan.Call{Name: function.Text, Args: []plan.Expr{test.Field}}, Operand: test.Operand, IgnoreCase: true}
	if operands, isList := test.Value().([]any); isList && test.Op == plan.In {
		texts := slices.DeleteFunc(slices.Clone(operands), func(operand any) bool { return !isString(operand) })
		loose.Operand = plan.Literal{Value: texts}
		return loose, len(texts) > 0
	}
	return loose, isString(test.Value())
}

func isString(operand any) bool {
	_, ok := operand.(string)
	return ok
}

// meets tests a value, which key calls v.
func (p prober) meets(value, key string, test plan.Test) bool {
	test.Field, _ = plan.ParseExpr(key)
	n, _ := winnow.FromBytes([]byte(`{"v":`+value+"}"), winnow.Lenient()).Apply(plan.Of(plan.Where{Cond: test})).Count(p.ctx)
	return n > 0
}

func testOf(f plan.Expr, op plan.Op, value any) plan.Test {
	return plan.Test{Op: op, Field: f, Operand: plan.Literal{Value: value}}
}
