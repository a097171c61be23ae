package source

import (
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Cond is a condition with every "not" moved down to a test.
type Cond struct {
	// Op is And or Or, of Conds; or a test of Field: Eq, In, Lt, Le, Gt, Ge, Between,
	// Contains, StartsWith, EndsWith, Matches or Exists. Any other stands for a
	// condition that only the engine can judge.
	Op    plan.Op
	Conds []Cond

	Field      Field             // datetime(f), if the query compares f with a time
	Values     []semantics.Value // the operands, with "now" worked out
	Spellings  []string          // if an ordering test reads strings as times, how each of Values was written, or ""
	IgnoreCase bool
	Not        bool
}

// MayBeBad reports whether some row of valid JSON could be bad for c.
func (c Cond) MayBeBad() bool {
	switch {
	case c.Op == plan.And || c.Op == plan.Or:
		return slices.ContainsFunc(c.Conds, Cond.MayBeBad)
	case (c.Op == plan.Eq || c.Op == plan.In) && slices.ContainsFunc(c.Values, c.hasLookAlike):
		return true
	case c.Op == plan.Exists || c.Op.TakesValue() && !c.Op.Orders():
		f, err := field.Parse(string(c.Field))
		return err != nil || !f.IsPath() || f.Path.Len() > 1 // a longer one may cross two arrays
	}
	return true
}

func (c Cond) hasLookAlike(operand semantics.Value) bool {
	_, ok := operand.LookAlike(c.IgnoreCase)
	return ok || operand.Kind() == semantics.KindNumber || operand.Kind() == semantics.KindBool
}

// A Field is a path, or a reading of one, in its one canonical spelling.
type Field string

// ParseField returns the Field that text spells in the syntax of a query.
func ParseField(text string) (Field, error) {
	f, err := field.Parse(text)
	if err != nil {
		return "", err
	}
	return Field(f.String()), nil
}

// WithoutTime returns the path p if f is datetime(p), and else f and false.
func (f Field) WithoutTime() (Field, bool) {
	if parsed, err := field.Parse(string(f)); err == nil && string(f) == "datetime("+parsed.Path.String()+")" {
		return Field(parsed.Path.String()), true
	}
	return f, false
}

// Column returns the key that f reads in a row that holds no object or array,
// as a table's does. It is false if f is a reading, or could reach nothing there.
func (f Field) Column() (key string, ok bool) {
	parsed, err := field.Parse(string(f))
	if err != nil || !parsed.IsPath() || parsed.Path.IsRoot() {
		return "", false
	}
	return parsed.Path.Name(), len(parsed.Path.FirstKeys()) == parsed.Path.Len()
}
