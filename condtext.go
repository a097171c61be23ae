package winnow

import "errors"

// MarshalText returns the text that [ParseCond] reads back as c. It fails if
// there is none: if c has a [Func] or a mistake.
func (c Cond) MarshalText() ([]byte, error) {
	// Only a checked condition is known to be of a size that can be walked.
	q := Query{}.Where(c)
	if q.err != nil {
		return nil, q.err
	}
	if q.run.Pipeline.Steps[0].CallsFunc() {
		return nil, errors.New("a condition with a Func has no text: store the rest, and add the Func after loading")
	}
	text := c.node.String()
	if _, err := ParseCond(text); err != nil { // printing adds spaces, which may pass the limit on length
		return nil, err
	}
	return []byte(text), nil
}

// UnmarshalText is [ParseCond] without options. Give text from strangers to ParseCond, with [Allow].
func (c *Cond) UnmarshalText(text []byte) error {
	parsed, err := ParseCond(string(text))
	if err == nil {
		*c = parsed
	}
	return err
}
