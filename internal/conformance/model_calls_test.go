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
		return m.choose(e.Args, row)
	case "coalesce":
		return m.coalesce(e.Args, row)
	case "find", "filter":
		return m.pick(e, row)
	}
	var args []modelResult
	for i, arg := range e.Args {
		if e.IsOperation() && arg.IsPath() && m.isDuration(e.Args[len(e.Args)-1-i].Constant) {
			arg = sample.Call("datetime", arg)
		}
		given := m.field(arg, row)
		switch {
		case e.Func == "join":
			given = m.one(m.whole(given))
		case !m.takesWhole(e.Func):
			given = m.opened(given)
		}
		args = append(args, given)
	}
	if e.Func == "kind" && len(args[0].values) == 0 {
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
		if len(arg.values) == 0 {
			continue
		}
		if arg.several && r.several {
			return m.one(modelBad{})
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

// choose is the function if.
func (m model) choose(args []sample.Expr, row any) modelResult {
	if len(args) == 0 {
		return modelResult{}
	}
	if len(args) == 1 {
		return m.field(args[0], row)
	}
	cond := m.field(args[0], row)
	var r modelResult
	switch cond.values[0] {
	case true:
		r = m.field(args[1], row)
	case false:
		r = m.choose(args[2:], row)
	default:
		return cond
	}
	if cond.several && r.several {
		return m.one(modelBad{})
	}
	r.several = len(r.values) > 0 && (r.several || cond.several)
	return r
}

func (m model) coalesce(args []sample.Expr, row any) modelResult {
	if len(args) == 0 {
		return modelResult{}
	}
	first := m.field(args[0], row)
	if len(first.values) > 0 && !slices.Contains(first.values, nil) {
		return first
	}
	rest := m.coalesce(args[1:], row)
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
	values := m.nonNull(m.field(e.Args[0], row).values)
	found := []any{}
	for _, item := range m.flatten(values) {
		truth := modelUnknown
		if item != (modelBad{}) {
			truth, _ = model{}.evaluate(*e.Args[1].Cond, item)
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
	if e.Func == "find" || len(values) == 0 {
		return modelResult{}
	}
	return m.one(found)
}

// gives returns the one kind that an expression can give, as its text shows, or else "".
func (m model) gives(e sample.Expr) string {
	is := func(names ...string) bool { return len(e.Path) == 0 && slices.Contains(names, e.Func) }
	switch {
	case e.Cond != nil || is("cidr"):
		return "boolean"
	case is("datetime", "parse_time") || is("bucket") && !m.isNumber(m.width(e)):
		return "time"
	case is("text", "kind", "lower", "upper", "trim", "substr", "concat", "join", "replace", "pattern", "format_time"):
		return "string"
	case is("number", "duration", "bucket", "len", "abs", "ceil", "floor", "round", "bytes", "severity", "age", "*", "/", "%"):
		return "number"
	}
	return ""
}

// width returns that of a bucket: a number, a time.Duration or a sample.Period.
func (m model) width(bucket sample.Expr) any {
	if width := bucket.Args[1].Constant; m.isDuration(width) {
		return width
	}
	return m.constant(bucket.Args[1].Constant)
}
