package check

import (
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// Copy returns a checked step that shares no memory with s.
func Copy(s plan.Step) plan.Step {
	s.Cond, s.Columns, s.Aggregates = copyCond(s.Cond), slices.Clone(s.Columns), slices.Clone(s.Aggregates)
	s.Fields, s.Rules = slices.Clone(s.Fields), slices.Clone(s.Rules)
	for i := range s.Rules {
		s.Rules[i].When = copyCond(s.Rules[i].When)
	}
	return s
}

func copyCond(c plan.Cond) plan.Cond {
	c.Value, c.Conds = CopyOperand(c.Value), slices.Clone(c.Conds)
	for i := range c.Conds {
		c.Conds[i] = copyCond(c.Conds[i])
	}
	return c
}

// CopyOperand returns any Go value as the parser would give it. One that has no
// JSON form is left for Add to refuse.
func CopyOperand(operand any) any {
	elements, _ := operand.([]any)
	if elements == nil {
		return copyElement(operand)
	}
	copied := make([]any, len(elements))
	for i, e := range elements {
		copied[i] = copyElement(e)
	}
	return copied
}

func copyElement(element any) any {
	switch element.(type) {
	case string, float64, bool, nil, plan.Now:
		return element
	}
	if v := semantics.Of(element); v.Check() == nil {
		return plain(v)
	}
	return element
}

func plain(v semantics.Value) any {
	switch v.Kind() {
	case semantics.KindArray:
		elements := []any{}
		for e := range v.Elements {
			elements = append(elements, plain(e))
		}
		return elements
	case semantics.KindObject:
		members := map[string]any{}
		for key, e := range v.Members {
			members[strings.Clone(key)] = plain(e)
		}
		return members
	}
	if n, ok := v.Int64(); ok {
		v = semantics.Int(n) // forgets its Go type
	}
	scalar, _ := v.Any()
	if t, ok := scalar.(time.Time); ok {
		return t.UTC()
	}
	return scalar
}
