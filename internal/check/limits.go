package check

import (
	"fmt"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

const (
	maxQueryPatterns = 10 * predicate.MaxInstructions
	// maxCopies stops "select . as a, . as b", said over and over, from doubling a row each time.
	maxCopies = 1024

	// maxChanges bounds the segments that set, drop and their kin write, since each adds a layer to the row.
	maxChanges = 1024
	// A parameter's work is done again for each use. They may come to so many bytes, besides some uses of the largest.
	maxParamBytes, usesOfLargest = 64 << 20, 4

	maxRulesLength   = 16 * syntax.MaxLength
	maxRulesPatterns = 20 * maxQueryPatterns
)

var (
	errTooDeep = fmt.Errorf("the query nests more than %d deep", syntax.MaxDepth)
	errTooLong = fmt.Errorf("the text of the query would be longer than %d bytes", syntax.MaxLength)
)

// budget is how much of the limits a query has used.
type budget struct {
	// length is the least that its text can have, so a plan from Go or JSON
	// meets the limit on text, and a plan from text always passes.
	length                           int
	rulesLength, rulesPatterns       int // apart, since a file of rules may be much larger than a query
	columns, changes                 int
	params                           paramBudget
	conditionPatterns, queryPatterns int
}

func (b *budget) write(bytes int) error {
	b.length += bytes
	if b.length > syntax.MaxLength {
		return errTooLong
	}
	return nil
}

func (b *budget) writePath(p field.Path) error { return b.write(max(p.LeastLength()-len("."), 1)) }

type paramBudget struct{ used, largest int64 }

func (b *budget) useParam(param plan.Param) error {
	b.params.used += int64(param.Size())
	b.params.largest = max(b.params.largest, int64(param.Size()))
	if b.params.used > maxParamBytes+usesOfLargest*b.params.largest {
		return fmt.Errorf("a parameter as large as %.40s is used too often", param)
	}
	return b.write(1)
}

// writeOperand also checks that v has a JSON form, and no more than room levels.
func (b *budget) writeOperand(v semantics.Value, room int) error {
	switch _, isFloat := v.HeldFloat(); {
	case v.Kind() == semantics.KindString:
		return b.write(len(v.Str()) + len(`""`))
	case v.Kind() == semantics.KindTime:
		return b.write(len(`datetime("100000000")`))
	case v.Kind() == semantics.KindNumber && !isFloat:
		return b.write(len(syntax.FormatNumber(v)))
	case v.IsScalar():
		return b.write(1)
	case v.Fault() != nil:
		return v.Fault()
	case room == 0:
		return errTooDeep
	}
	for e := range v.Elements {
		b.length++
		if err := b.writeOperand(e, room-1); err != nil {
			return err
		}
	}
	for key, e := range v.Members {
		b.length += len(key) + len(`"":,`)
		if err := b.writeOperand(e, room-1); err != nil {
			return err
		}
	}
	return b.write(1)
}

func (b *budget) compilePattern(instructions int) error {
	b.conditionPatterns += instructions
	b.queryPatterns += instructions
	if b.conditionPatterns > predicate.MaxInstructions {
		return predicate.ErrPatternSize
	}
	if b.queryPatterns > maxQueryPatterns {
		return fmt.Errorf("the patterns of the whole query compile to more than %d instructions", maxQueryPatterns)
	}
	return nil
}

// TooLarge reports whether a condition is so far past the limits that it must not even be copied.
func TooLarge(cond plan.Expr) bool { return checkSize(cond) != nil }

// checkField refuses an expression that is too large to be bound or printed. One that was built by hand may even have a cycle.
func checkField(f plan.Expr) error {
	switch f.(type) {
	case plan.Path, plan.Literal, nil:
		return nil
	}
	return checkSize(f)
}

func checkSize(e plan.Expr) error {
	// Between two levels of nesting there can be an "or", an "and" and a test.
	const maxDepth = 4*(syntax.MaxDepth+1) + field.MaxSegments
	nodes := 0
	for _, depth := range plan.Walk(e) {
		nodes++
		if depth > maxDepth {
			return errTooDeep
		}
		if nodes > 2*syntax.MaxLength {
			return errTooLong
		}
	}
	return nil
}

// Copyable refuses a step that is so far past the limits that it must not even be copied.
func Copyable(step plan.Step) error {
	if !step.HasOperation() {
		return step.Validate()
	}
	for _, in := range step.Inputs() {
		if err := checkField(in.Expr); err != nil {
			return err
		}
	}
	return nil
}
