package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/syntax"
)

type storedCond struct {
	Key        string          `json:"key,omitempty"`
	Op         Op              `json:"op,omitempty"`
	Value      json.RawMessage `json:"value,omitempty"`
	Expr       string          `json:"expr,omitempty"` // as in a query: a value that JSON cannot hold or, with no "op", a whole condition
	IgnoreCase bool            `json:"ignorecase,omitempty"`
	Natural    bool            `json:"natural,omitempty"`
	Conds      []storedCond    `json:"conds,omitempty"`
	Predicate  bool            `json:"predicate,omitempty"`
}

func (e *encoder) cond(cond Expr) storedCond {
	switch c := cond.(type) {
	case Predicate:
		return storedCond{Predicate: true}
	case Untrusted:
		return e.untrusted(c)
	case Logical:
		return storedCond{Op: c.Op, Conds: mapped(c.Conds, e.cond)}
	case Quantifier:
		return storedCond{Op: c.Op, Key: textOf(c.Field), Conds: []storedCond{e.cond(c.Cond)}}
	case Call:
		return storedCond{Expr: c.String()}
	case Test:
		if !fitsFirstSyntax(c) {
			return storedCond{Expr: c.String()}
		}
		stored := storedCond{Op: c.Op, Key: textOf(c.Field), IgnoreCase: c.IgnoreCase}
		var operand printer
		operand.expr(c.Operand)
		if operand.beyondJSON {
			stored.Expr = operand.String()
		} else {
			stored.Value = json.RawMessage(operand.String())
		}
		return stored
	}
	return storedCond{} // it is no condition, and will not load
}

func (d *decoder) cond(s storedCond) (Expr, error) {
	if s.Op == opUntrusted && d.lists != nil {
		return d.untrusted(s)
	}
	if d.syntax == querySyntax && s.Expr != "" && reflect.DeepEqual(s, storedCond{Expr: s.Expr}) {
		return d.parser(s.Expr).wholeCond()
	}
	conds, err := syntax.ParseEach(s.Conds, d.cond)
	if err == nil {
		err = s.validate()
	}
	switch {
	case err != nil:
		return nil, err
	case s.Predicate || s.Op == Func:
		return Predicate{}, nil
	case s.Op == Not:
		return Logical{Not, conds}, nil
	case s.Op == And || s.Op == Or:
		return Join(s.Op, conds...), nil
	}
	f, err := d.parser(s.Key).wholeField()
	switch {
	case err != nil:
		return nil, err
	case len(conds) > 0:
		return Quantifier{s.Op, f, conds[0]}, nil
	case s.Op == Exists:
		return Test{Op: Exists, Field: f}, nil
	}
	// Escapes may make this longer than a query; the limit is checked when the plan is applied.
	p := firstParser("")
	p.Text = s.Expr + jsontext.AsString(s.Value)
	level := 0
	if s.Op.TakesList() {
		level = -1
	}
	var test Expr = Test{Op: s.Op, Field: f, Operand: Literal{p.value(level)}, IgnoreCase: s.IgnoreCase}
	if d.syntax != querySyntax {
		test = migrate(test)
	}
	return test, p.Finish("the end of the value")
}

// validate refuses a condition with keys that its operator has no use for.
func (s storedCond) validate() error {
	conds, hasKey := 0, false
	switch {
	case s.Predicate && !reflect.DeepEqual(s, storedCond{Predicate: true}):
		return errors.New(`"predicate" stands alone`)
	case s.Predicate || s.Op == Func:
	case s.Op == And || s.Op == Or:
		conds = len(s.Conds)
	case s.Op == Not:
		conds = 1
	case s.Op == Any || s.Op == All || s.Op == None:
		conds, hasKey = 1, true
	case s.Op.TakesValue() || s.Op == Exists:
		hasKey = true
	default:
		return fmt.Errorf("unknown operator %.20q", s.Op)
	}
	switch {
	case len(s.Conds) != conds:
		return fmt.Errorf("%s takes %d conditions, not %d", s.Op, conds, len(s.Conds))
	case s.Natural:
		return errors.New(`a test in natural order is stored whole, as "expr"`)
	case s.Key != "" && !hasKey:
		return fmt.Errorf("%s takes no field", s.Op)
	case s.Op.TakesValue() && (s.Expr == "") == (s.Value == nil):
		return fmt.Errorf(`%s needs either "value" or "expr"`, s.Op)
	case s.Op.TakesValue():
	case s.Expr != "" || s.Value != nil:
		return fmt.Errorf("%q takes no value", s.Op)
	case s.IgnoreCase:
		return fmt.Errorf("ignorecase does not apply to %s", s.Op)
	}
	return nil
}
