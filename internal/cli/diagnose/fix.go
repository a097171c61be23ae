package diagnose

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/semantics"
)

// fix names a function that reads all the values, if there is one, and owns up to another text that it cannot read.
func (o *ordering) fix(values []semantics.Value) string {
	name := functionForAll(values)
	if name == "" {
		return ""
	}
	advice := fmt.Sprintf("; use %s(%s)", name, o.name)
	if o.operands != nil {
		advice += operandFor(name)
	}
	at := slices.IndexFunc(o.texts, func(text string) bool { return !canRead(name, semantics.String(text)) })
	if at >= 0 {
		advice += fmt.Sprintf(", which reports %s as bad", quote(o.texts[at]))
	}
	return advice
}

// operandFor says what must replace a string operand, which a function that gives numbers refuses.
func operandFor(name string) string {
	switch name {
	case "number":
		return " and an operand without quotes"
	case "duration":
		return " and a number of seconds"
	}
	return ""
}

// functionForAll tries the function for each value, since an epoch among dates calls for another one than it does alone.
func functionForAll(values []semantics.Value) string {
	for _, v := range values {
		name := semantics.FunctionFor(v)
		if v.Kind() == semantics.KindNumber {
			name = "number"
		}
		if name != "" && !slices.ContainsFunc(values, func(v semantics.Value) bool { return !canRead(name, v) }) {
			return name
		}
	}
	return ""
}

func functionFor(text string) string { return semantics.FunctionFor(semantics.String(text)) }

func canRead(name string, v semantics.Value) bool {
	f, _ := expr.Parse(name + "(.)") // it comes from FunctionFor
	v, _ = f.Convert(v, false, new(arena.Arena))
	return v.Fault() == nil
}

func stringsOf(texts []string) (values []semantics.Value) {
	for _, text := range texts {
		values = append(values, semantics.String(text))
	}
	return values
}
