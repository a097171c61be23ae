package conformance_test

import (
	"slices"
	"time"

	"github.com/winnow/winnow/internal/sample"
)

// call takes a function through the arrays in its arguments. The path after it is left to the caller.
func (m model) call(e sample.Expr, row any) modelResult {
	switch e.Func {
	case "if":
		return m.choose(e.Args, 0, row)
	case "coalesce":
		return m.coalesce(e.Args, 0, row)
	case "find", "filter":
		return m.pick(e, row)
	}
	var args []modelResult
	for i, arg := range e.Args {
		if e.IsOperation() && arg.IsPath() && m.isDuration(e.Args[len(e.Args)-1-i].Constant) {
			if m.mayHoldSeconds && slices.ContainsFunc(m.items(arg, row), m.isNumber) {
				m.leaveOpen() // the model's numbers have no unit, so these may be seconds or epochs
			}
			arg = sample.Call("datetime", arg)
		}
		given := m.field(arg, row)
		switch {
		case e.Func == "join":
			given = m.one(m.whole(given))
		case e.Func == "text":
			given.several = given.several || slices.ContainsFunc(given.values, m.isThinned)
		case !m.takesWhole(e.Func):
			given = m.opened(given)
		}
		if given.several && m.testsSeveral(slices.Concat(e.Args[:i], e.Args[i+1:]), row) {
			return m.one(modelBad{})
		}
		args = append(args, given)
	}
	if len(args[0].values) == 0 && (e.Func == "kind" || e.Func == "cidr" && args[0].many) {
		return modelResult{}
	}
	return m.spread(args, func(values []any) modelResult { return m.apply(e, values) })
}

func (model) isDuration(constant any) bool {
	_, ok := constant.(time.Duration)
	return ok
}

func (model) takesWhole(function string) bool {
	return slices.Contains([]string{"len", "kind", "keys", "values", "entries"}, function)
}

// spread calls a function for each value of the one argument that has several. One that has none counts as null.
func (m model) spread(args []modelResult, function func([]any) modelResult) (r modelResult) {
	values, longest := make([]any, len(args)), 0
	for i, arg := range args {
		if arg.several && slices.ContainsFunc(args[:i], func(other modelResult) bool { return other.several }) {
			return m.one(modelBad{})
		}
		if len(arg.values) == 0 {
			continue
		}
		if values[i] = arg.values[0]; arg.several {
			longest = i
		}
		r.many, r.several = r.many || arg.many, r.several || arg.several
	}
	r.add(function(values))
	for i := 1; i < len(args[longest].values); i++ {
		values[longest] = args[longest].values[i]
		r.add(function(values))
	}
	return r
}

// testsSeveral reports whether a test inside some arguments goes through an array of several elements.
func (m model) testsSeveral(args []sample.Expr, row any) bool {
	return slices.ContainsFunc(args, func(e sample.Expr) bool {
		if e.Cond != nil {
			return m.readsSeveral(*e.Cond, row)
		}
		return !m.gathers(e) && m.testsSeveral(e.Args, row)
	})
}

// gathers reports whether a call makes one value of all the items of its field.
func (model) gathers(e sample.Expr) bool {
	return e.Func == "join" || e.Func == "find" || e.Func == "filter"
}

func (m model) readsSeveral(c sample.Cond, row any) bool {
	switch c.Op {
	case "and", "or", "not":
		return slices.ContainsFunc(c.Conds, func(inner sample.Cond) bool { return m.readsSeveral(inner, row) })
	case "any", "all", "none":
		return false
	}
	isEquality := slices.Contains([]string{"==", "!=", "in", "not in"}, c.Op)
	return m.goesThroughSeveral(c.Field, c.Op == "exists", row) || slices.ContainsFunc(c.Operands, func(operand any) bool {
		e, ok := operand.(sample.Expr)
		return ok && m.goesThroughSeveral(e, isEquality, row)
	})
}

// goesThroughSeveral takes a side of a test, which may take an array whole.
func (m model) goesThroughSeveral(e sample.Expr, isWhole bool, row any) bool {
	if path, ok := e.Base(); ok && len(path) == 0 {
		return false // text(.) looks at the row, not at one of its arrays
	}
	if !m.goesByItems(e) && !e.IsConstant && e.Aggregate == nil {
		// Which arrays the parts of such a field count as going through is not settled.
		if slices.ContainsFunc(sample.All[sample.Expr](e), func(part sample.Expr) bool { return m.opened(m.field(part, row)).several }) {
			m.leaveOpen()
		}
		return false
	}
	given := m.field(e, row)
	return given.several || !isWhole && m.opened(given).several
}

// taken evaluates the argument that if or coalesce has come to.
func (m model) taken(args []sample.Expr, i int, row any) modelResult {
	if i >= len(args) {
		return modelResult{}
	}
	r := m.field(args[i], row)
	if m.opened(r).several && m.testsSeveral(args[:i], row) {
		return m.one(modelBad{})
	}
	return r
}

// choose is the function if, from an argument on.
func (m model) choose(args []sample.Expr, from int, row any) modelResult {
	r := m.taken(args, from, row)
	switch {
	case from >= len(args)-1 || m.anyBad(r.values):
		return r
	case r.values[0] == true:
		return m.taken(args, from+1, row)
	}
	return m.choose(args, from+2, row)
}

func (m model) coalesce(args []sample.Expr, from int, row any) modelResult {
	first := m.taken(args, from, row)
	if from == len(args) {
		return first
	}
	if len(first.values) > 0 && !slices.Contains(first.values, nil) {
		if first.several && m.coalesce(args, from+1, row).several {
			m.leaveOpen() // they are not evaluated, yet they go through two arrays
		}
		return first
	}
	rest := m.coalesce(args, from+1, row)
	if !first.many {
		return rest
	}
	return m.spread([]modelResult{first, rest}, func(values []any) modelResult {
		present := m.nonNull(values)
		return modelResult{values: present[:min(len(present), 1)]}
	})
}

// pick is the functions find and filter.
func (m model) pick(e sample.Expr, row any) modelResult {
	given := m.field(e.Args[0], row)
	values := m.nonNull(given.values)
	found := []any{}
	for _, item := range m.flatten(values) {
		truth := modelUnknown
		if item != (modelBad{}) {
			truth, _ = m.inside().evaluate(*e.Args[1].Cond, item)
		}
		switch {
		case truth == modelUnknown:
			return m.one(modelBad{})
		case truth == modelTrue && e.Func == "find":
			return m.one(item)
		case truth == modelTrue:
			found = append(found, item)
		}
	}
	if e.Func == "find" || len(values) == 0 && !given.many {
		return modelResult{}
	}
	return m.one(m.array(found, m.opened(given).several))
}

// gives returns the one kind that an expression can give, as its text shows, or else "".
func (m model) gives(e sample.Expr) string {
	is := func(names ...string) bool { return len(e.Path) == 0 && slices.Contains(names, e.Func) }
	switch {
	case e.Cond != nil || is("cidr"):
		return "boolean"
	case is("datetime", "parse_time") || is("bucket") && !m.isNumber(m.width(e)):
		return "time"
	case is("text", "kind", "lower", "upper", "trim", "substr", "concat", "join", "replace", "pattern", "format_time"), is("least", "greatest") && m.hasText(e):
		return "string"
	case is("number", "duration", "bucket", "len", "abs", "ceil", "floor", "round", "bytes", "severity", "age", "*", "/", "%"):
		return "number"
	case is("+", "-") && len(e.Args) == 2 && (m.moves(e.Args[0], e.Func, e.Args[1]) || e.Func == "+" && m.moves(e.Args[1], e.Func, e.Args[0])):
		return "time"
	case e.IsConstant && e.Constant != nil:
		return m.kind(m.constant(e.Constant))
	case is("if", "coalesce", "least", "greatest"):
		return m.allGive(e)
	}
	return ""
}

// moves reports whether the text of a sum or a difference shows that it moves a time.
func (m model) moves(t sample.Expr, op string, by sample.Expr) bool {
	isDuration := m.isDuration(by.Constant)
	return t.IsPath() && isDuration || m.gives(t) == "time" && (op == "+" || m.gives(by) == "number")
}

// allGive returns the kind that all the arguments give which a call may return.
func (m model) allGive(e sample.Expr) string {
	var kinds []string
	for i, arg := range e.Args {
		isCondition := e.Func == "if" && i%2 == 0 && i < len(e.Args)-1
		if !isCondition && (!arg.IsConstant || arg.Constant != nil) {
			kinds = append(kinds, m.gives(arg))
		}
	}
	if kinds = slices.Compact(kinds); len(kinds) != 1 {
		return ""
	}
	return kinds[0]
}

// width returns that of a bucket: a number, a time.Duration or a sample.Period.
func (m model) width(bucket sample.Expr) any {
	if width := bucket.Args[1].Constant; m.isDuration(width) {
		return width
	}
	return m.constant(bucket.Args[1].Constant)
}
