package diagnose

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

var testsOfText = []plan.Op{plan.Eq, plan.In, plan.Contains, plan.StartsWith, plan.EndsWith, plan.Matches}

// nearMiss shows a value that fails a test only by its letter case or its kind.
func (p prober) nearMiss(test plan.Cond) string {
	loose, ok := asText(test)
	if !ok {
		return ""
	}
	value, found := p.first(plan.Join(plan.Or, test, loose), test.Key)
	if !found || p.meets(value, test) {
		return ""
	}
	holds := fmt.Sprintf("%s holds %s", test.Key, syntax.Brief(value, 80))
	folded := test
	folded.IgnoreCase = true
	wanted, _ := json.Marshal(test.Value) // asText has written it
	switch {
	case p.meets(value, folded):
		return holds + ", which differs only in letter case; add ignorecase"
	case test.Op != plan.Eq && test.Op != plan.In || value[0] == '{':
		return fmt.Sprintf("%s, which is not a string; use text(%s)", holds, test.Key)
	case strings.Contains(value, `"`):
		return fmt.Sprintf("%s where the query has %s; put that in quotes", holds, syntax.Brief(string(wanted), 80))
	}
	return fmt.Sprintf("%s where the query has %s; drop the quotes", holds, syntax.Brief(string(wanted), 80))
}

// otherKind shows what a field holds, if that is never of the kind that a test asks for.
func (p prober) otherKind(test plan.Cond) string {
	operand := test.Value
	if operands, ok := operand.([]any); ok && test.Op.TakesList() && len(operands) > 0 {
		operand = operands[0]
	}
	kind, isOfKind := "string", plan.Cond{Op: plan.StartsWith, Key: test.Key, Value: ""}
	switch operand.(type) {
	case string:
	case int, int64, float64:
		kind, isOfKind = "number", plan.Cond{Op: plan.Ge, Key: test.Key, Value: math.Inf(-1)}
	default:
		return ""
	}
	value, hasValue := p.first(plan.Cond{Op: plan.Ne, Key: test.Key}, test.Key)
	if !hasValue || pathOf(test.Key) != test.Key {
		return ""
	}
	if _, found := p.first(plan.Join(plan.Or, test, isOfKind), test.Key); found {
		return ""
	}
	hint := fmt.Sprintf("%s holds values such as %s, and never a %s%s", test.Key, syntax.Brief(value, 80), kind, p.extent())
	if _, err := time.ParseDuration(strings.Trim(value, `"`)); err == nil && unicode.IsLetter(rune(value[max(0, len(value)-2)])) {
		hint += fmt.Sprintf("; duration(%s) gives its seconds", test.Key)
	}
	return hint
}

// asText returns the test as one of text in any letter case, if it has such a form.
func asText(test plan.Cond) (plan.Cond, bool) {
	if !slices.Contains(testsOfText, test.Op) || pathOf(test.Key) != test.Key {
		return test, false
	}
	operands := []any{test.Value}
	if test.Op == plan.In {
		operands, _ = test.Value.([]any)
	}
	texts := make([]any, len(operands))
	for i, operand := range operands {
		written, err := json.Marshal(operand)
		if text, isString := operand.(string); isString {
			texts[i] = text
		} else if err != nil || strings.ContainsAny(string(written), `"[{`) {
			return test, false
		} else {
			texts[i] = string(written)
		}
	}
	loose := plan.Cond{Op: test.Op, Key: "text(" + test.Key + ")", Value: texts, IgnoreCase: true}
	if test.Op != plan.In {
		loose.Value = texts[0]
	}
	return loose, true
}

func (p prober) meets(value string, test plan.Cond) bool {
	test.Key = "v"
	n, _ := winnow.FromBytes([]byte(`{"v":`+value+"}"), winnow.Lenient()).Apply(plan.Plan{{Kind: plan.Where, Cond: test}}).Count(p.ctx)
	return n > 0
}
