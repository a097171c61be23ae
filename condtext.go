package winnow

import (
	"errors"

	"github.com/winnow/winnow/plan"
)

// MarshalText returns the text that [ParseCond] reads back as c. It fails if
// there is none: if c has a [Func], a [Function] or a mistake. A parameter is written as its value.
func (c Cond) MarshalText() ([]byte, error) {
	// Only a checked condition is known to be of a size that can be walked.
	q := Query{}.Where(c)
	if q.err != nil {
		return nil, q.err
	}
	if q.run.Pipeline.Steps[0].CallsFunc() {
		return nil, errors.New("a condition with a Func has no text: store the rest, and add the Func after loading")
	}
	text := plan.Rewrite(c.node, withoutParam).String()
	parsed, err := ParseCond(text)
	if err != nil { // printing adds spaces, which may pass the limit on length
		return nil, err
	}
	if stored, _ := (plan.Names{}).ParseStoredCond(text); stored.String() != parsed.node.String() {
		text += " # the - negates" // the first release has no comments, so this is not read as a key of that one's
	}
	return []byte(text), nil
}

func withoutParam(node plan.Expr) plan.Expr {
	if param, isParam := node.(plan.Param); isParam {
		return plan.Literal{Value: param.AsLiteral()}
	}
	return node
}

// UnmarshalText reads a condition as a rule file has it. Give text from strangers to ParseCond, with [Allow].
func (c *Cond) UnmarshalText(text []byte) error {
	o := new(parseOptions)
	parsed, err := o.checkedCond(o.ParseStoredCond(string(text)))
	if err == nil {
		*c = parsed
	}
	return err
}
