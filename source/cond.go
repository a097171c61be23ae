package source

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// After is the Op of a Cond in the Filter of an Offer that has a Sort. A row meets it if it comes after
// Values, which has one for each key of that. As with any Op that it does not know, a source may leave it to the engine.
const After plan.Op = "after"

// A Cond is a condition with every "not" moved down to a test.
type Cond struct {
	// Op is And or Or, of Conds; or a test of Field: Eq, In, Lt, Le, Gt, Ge, Between,
	// Contains, StartsWith, EndsWith, Matches or Exists. Any other stands for a
	// condition that only the engine can decide.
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
		path, isPath := c.Field.path()
		return !isPath || path.Len() > 1 // a longer one may cross two arrays
	}
	return true
}

func (c Cond) hasLookAlike(operand semantics.Value) bool {
	_, ok := operand.LookAlike(c.IgnoreCase)
	return ok || operand.Kind() == semantics.KindNumber || operand.Kind() == semantics.KindBool
}

// A Field is a path, or a function of one, in its one canonical spelling.
type Field string

// ParseField returns the Field that text spells in the syntax of a query.
func ParseField(text string) (Field, error) {
	f, err := plan.ParseField(text)
	if err != nil {
		return "", err
	}
	return Field(f.String()), nil
}

func (f Field) path() (_ field.Path, isPath bool) {
	parsed, _ := plan.ParseExpr(string(f))
	path, isPath := parsed.(plan.Path)
	return path.Parsed(), isPath
}

// WithoutTime returns the path p if f is datetime(p), and else f and false.
func (f Field) WithoutTime() (Field, bool) {
	if inside, isTime := strings.CutPrefix(string(f), function.Datetime+"("); isTime {
		p := Field(strings.TrimSuffix(inside, ")"))
		if _, isPath := p.path(); isPath {
			return p, true
		}
	}
	return f, false
}

// Column returns the key that f reads in a row that holds no object or array,
// as a table's does. It is false if f calls a function, or could reach nothing there.
func (f Field) Column() (key string, ok bool) {
	path, isPath := f.path()
	if !isPath || path.IsRoot() {
		return "", false
	}
	return path.Name(), len(path.FirstKeys()) == path.Len()
}
