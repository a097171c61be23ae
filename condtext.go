package winnow

import (
	"errors"
	"slices"

	"github.com/winnow/winnow/plan"
)

// MarshalText returns the text that [ParseCond] reads back as c. It fails if
// there is none: if c has a [Func] or a mistake.
func (c Cond) MarshalText() ([]byte, error) {
	// Only a checked condition is known to be of a size that can be walked.
	if err := (Query{}).Where(c).err; err != nil {
		return nil, err
	}
	if hasFunc(c.node) {
		return nil, errors.New("a condition with a Func has no text: store the rest, and add the Func after loading")
	}
	text := c.node.String()
	if _, err := ParseCond(text); err != nil { // printing adds spaces, which may pass the limit on length
		return nil, err
	}
	return []byte(text), nil
}

func hasFunc(c plan.Cond) bool { return c.Op == plan.Func || slices.ContainsFunc(c.Conds, hasFunc) }

// UnmarshalText is [ParseCond] without options. Give text from strangers to ParseCond, with [Allow].
func (c *Cond) UnmarshalText(text []byte) error {
	parsed, err := ParseCond(string(text))
	if err == nil {
		*c = parsed
	}
	return err
}
