package check

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A place is where in a step an expression stands.
type place struct {
	inItem bool // its paths start at an item of any(...) or its kin, and not at the row
	depth  int  // to which its text nests, at most
	calls  int  // around it
	isKey  bool // it is in a key of stats
}

func (at place) deeper() place {
	at.depth++
	return at
}

func (at place) ofItems() place { return place{inItem: true, depth: at.depth + 1, calls: at.calls} }

// value binds an expression whose value is used, and so cannot be a duration.
func (p *Pipeline) value(written plan.Expr, at place) (*expr.Expr, error) {
	e, err := p.expr(written, at)
	if err == nil && e.IsDuration {
		return nil, e.RefuseDuration()
	}
	return e, err
}

// field is value for an expression that would be pointless if it were the same in every row.
func (p *Pipeline) field(written plan.Expr, at place) (*expr.Expr, error) {
	e, err := p.expr(written, at)
	if err == nil && (e.IsDuration || !readsSomething(e)) {
		return nil, readsNothing(e)
	}
	return e, err
}

func readsSomething(e *expr.Expr) bool { return e.Needs&(expr.Row|expr.Params|expr.CallersCode) != 0 }

// readsNothing explains a value that stands where a field was likely meant.
func readsNothing(e *expr.Expr) error {
	for e.Function != nil && len(e.Args) == 1 {
		e = e.Args[0]
	}
	if _, isLiteral := e.Syntax().(plan.Literal); !isLiteral || !e.Value.IsScalar() {
		return fmt.Errorf("%.80s reads no field, so it is the same for every row", e)
	}
	key := e.String()
	if e.Value.Kind() == semantics.KindString {
		key = e.Value.Str()
	}
	fix := "for the key, write " + field.AppendKey("", syntax.Brief(key, 80))
	if e.Value.Kind() == semantics.KindNumber && strings.Trim(key, "0123456789") == "" {
		fix += fmt.Sprintf(", and for the element, [%.20s]", key)
	}
	return fmt.Errorf("%.80s is a value, not a field; %s", e, fix)
}

func (p *Pipeline) expr(written plan.Expr, at place) (*expr.Expr, error) {
	if at.depth > syntax.MaxDepth {
		return nil, errTooDeep
	}
	if path, isPath := written.(plan.Path); isPath {
		return p.sharedPath(path, at)
	}
	if column := p.columnWrittenAs(written, at); column != nil {
		return column, p.spent.write(1)
	}
	switch node := written.(type) {
	case plan.Literal:
		return p.literal(node)
	case plan.Param:
		return expr.NewConstant(node), p.useParam(node)
	case plan.Call:
		return p.call(node, at)
	case plan.Aggregate:
		return p.aggregateColumn(node, at)
	case plan.List:
		return nil, errors.New("a list of expressions stands only after in or between")
	case nil:
		return nil, errors.New("expected a field, which is a path or a call of a function")
	}
	return p.condAsValue(written, at.deeper())
}

func (p *Pipeline) condAsValue(written plan.Expr, at place) (*expr.Expr, error) {
	if plan.Has[plan.Predicate](written) || plan.Has[plan.Untrusted](written) {
		return nil, errors.New("a Func, or a condition parsed under Allow, cannot stand inside an expression")
	}
	c, err := p.cond(written, at)
	if err != nil {
		return nil, err
	}
	return expr.NewCondition(written, c), nil
}

func (p *Pipeline) literal(l plan.Literal) (*expr.Expr, error) {
	e := expr.NewConstant(l)
	if d, isDuration := l.Value.(time.Duration); e.FromNow == math.MinInt64 || d == math.MinInt64 {
		return nil, errTooLongAgo
	} else if isDuration || e.Form == expr.OfNow {
		return e, p.spent.write(1)
	}
	return e, p.spent.writeOperand(e.Value, syntax.MaxDepth)
}

// errTooLongAgo is for the one duration that has no opposite, and so no text.
var errTooLongAgo = errors.New("the duration is longer than 292 years")

// useParam also keeps untrusted text from reading a table other than through lookup, which shows it only the allowed paths.
func (p *Pipeline) useParam(param plan.Param) error {
	if err := param.Validate(); err != nil {
		return err
	}
	if err := p.spent.useParam(param); err != nil || !p.isUntrusted {
		return err
	}
	for element := range param.Value().Elements {
		if element.Kind() == semantics.KindObject {
			return fmt.Errorf("the table %.40s %w outside lookup", param, errNotAllowed)
		}
	}
	return nil
}

func (p *Pipeline) call(call plan.Call, at place) (*expr.Expr, error) {
	if err := cmp.Or(call.Validate(), p.spent.write(len(call.Name)+call.Then.Parsed().LeastLength())); err != nil {
		return nil, err
	}
	if err := admitWindow(call.Function(), at); err != nil {
		return nil, err
	}
	if call.IsOperator() {
		at.depth++
	} else if at.calls++; at.calls > field.MaxSegments {
		return nil, plan.ErrCallsTooDeep
	}
	f, args := call.Function(), make([]*expr.Expr, len(call.Args))
	call.Args = slices.Clone(call.Args) // the caller may change its plan afterwards
	for i, written := range call.Args {
		var err error
		if args[i], err = p.argument(f, i, i == len(args)-1, written, at); err != nil {
			return nil, err
		}
		call.Args[i] = args[i].Syntax()
	}
	if f.Most > 0 && !readsSomething(args[0]) {
		return nil, readsNothing(args[0])
	}
	e, err := expr.NewCall(call, args)
	if err != nil {
		return nil, err
	}
	return e, p.spent.compilePattern(e.Function.Instructions)
}

func (p *Pipeline) argument(f *function.Function, n int, isLast bool, written plan.Expr, at place) (*expr.Expr, error) {
	switch {
	case f.Most > 0 && n == 1:
		outer, visible := p.allowed, p.visible
		p.allowed, p.visible = nil, nil // the items are allowed whole
		defer func() { p.allowed, p.visible = outer, visible }()
		return p.condAsValue(written, at.ofItems())
	case f.TakesCondition(n, isLast):
		return p.condAsValue(written, at.deeper())
	case f.Param(n).Constant == 0:
		if err := refuseWrittenArray(written); err != nil {
			return nil, err
		}
	}
	return p.expr(written, at)
}

// refuseWrittenArray is for a place where the text of an array would be read back as a path.
func refuseWrittenArray(written plan.Expr) error {
	if literal, _ := written.(plan.Literal); semantics.Of(literal.Value).Index(0).Kind() != semantics.KindMissing {
		return errors.New("an array can be written out only as the operand of a test; give it as a parameter")
	}
	return nil
}
