package expr

import (
	"fmt"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// Parse binds a field as Go code gives it, which is a path under conversions.
func Parse(text string) (*Expr, error) {
	parsed, err := plan.ParseField(text)
	if err != nil {
		return nil, err
	}
	return BindConversion(parsed)
}

// BindConversion binds a path under conversions that the parser has read, and refuses any other expression.
func BindConversion(written plan.Expr) (*Expr, error) {
	switch node := written.(type) {
	case plan.Path:
		return NewPath(written, node.Parsed(), ""), nil
	case plan.Literal, plan.Param:
		return NewConstant(written), nil
	case plan.Call:
		if f := node.Function(); f != nil && f.IsConversion {
			args, err := syntax.ParseEach(node.Args, BindConversion)
			if err != nil {
				return nil, err
			}
			return NewCall(node, args)
		}
	}
	return nil, fmt.Errorf("%.80s is not a path or a conversion of one", written)
}

// ParsePath reads a field that must call no function.
func ParsePath(text string) (field.Path, error) {
	parsed, err := plan.ParseField(text)
	if err != nil {
		return field.Path{}, err
	}
	return AsPath(parsed)
}

// AsPath refuses a field that calls a function.
func AsPath(f plan.Expr) (field.Path, error) {
	path, isPath := f.(plan.Path)
	if !isPath {
		return field.Path{}, fmt.Errorf("%.80s is a function, not a path", f)
	}
	return path.Parsed(), nil
}
