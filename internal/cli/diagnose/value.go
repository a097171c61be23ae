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
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// mostItems bounds the search of an array for the element that nearly matched.
const mostItems = 100

var testsOfText = []plan.Op{plan.Eq, plan.In, plan.Contains, plan.StartsWith, plan.EndsWith, plan.Matches}

// nearMiss shows a value that fails a test only by its letter case or its kind, with a fix that makes it pass.
func (p prober) nearMiss(test plan.Cond) string {
	loose, ok := asText(test)
	if !ok {
		return ""
	}
	value, found := p.first(loose, test.Key)
	if !found {
		return ""
	}
	holds := fmt.Sprintf("%s holds %s", test.Key, syntax.Brief(value, 80))
	folded, sameText := test, loose
	folded.IgnoreCase, sameText.IgnoreCase = true, test.IgnoreCase
	if p.meets(value, "v", folded) {
		return holds + ", which differs only in letter case; add ignorecase"
	}
	items := []string{value}
	if value[0] == '[' {
		items = slices.Collect(jsontext.Elements(value))
	}
	for _, item := range items[:min(len(items), mostItems)] {
		if test.Op != plan.Eq && test.Op != plan.In || item[0] == '{' || item[0] == '[' || !p.meets(item, "text(v)", sameText) {
			continue
		}
		fix := "drop the quotes"
		if item[0] == '"' {
			fix = "put that in quotes"
		}
		wanted, _ := json.Marshal(test.Value) // asText has written it
		return fmt.Sprintf("%s holds %s where the query has %s; %s", test.Key, syntax.Brief(item, 80), syntax.Brief(string(wanted), 80), fix)
	}
	if p.meets(value, "text(v)", test) {
		return fmt.Sprintf("%s, which is not a string; use text(%s)", holds, test.Key)
	}
	return ""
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
	if p.matches(isOfKind) {
		return ""
	}
	hint := fmt.Sprintf("%s holds values such as %s, and %s", test.Key, syntax.Brief(value, 80), p.never("a "+kind))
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

// meets tests a value, which key calls v.
func (p prober) meets(value, key string, test plan.Cond) bool {
	test.Key = key
	n, _ := winnow.FromBytes([]byte(`{"v":`+value+"}"), winnow.Lenient()).Apply(plan.Plan{{Kind: plan.Where, Cond: test}}).Count(p.ctx)
	return n > 0
}
