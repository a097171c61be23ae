package predicate

// Truth is the outcome of a condition.
type Truth uint8

// Bad lies between the other two, which makes "and" the minimum and "or" the
// maximum: false and bad is false, true or bad is true, and other mixes are bad.
const (
	False Truth = iota
	Bad
	True
)

func truth(b bool) Truth {
	if b {
		return True
	}
	return False
}

// And returns "t and u".
func (t Truth) And(u Truth) Truth { return min(t, u) }

// Or returns "t or u".
func (t Truth) Or(u Truth) Truth { return max(t, u) }

// Not returns "not t".
func (t Truth) Not() Truth { return True - t }
