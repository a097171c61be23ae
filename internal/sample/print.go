package sample

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

func (q Query) String() string { return join(q, " | ", Step.String) }

// spelled picks one of the texts that mean the same. Spelling 0 is the first.
func spelled(spelling int, texts ...string) string { return texts[spelling%len(texts)] }

func (s Step) String() string {
	columns := join(s.Columns, ", ", Column.String)
	by := when(columns != "", " by "+columns)
	switch s.Kind {
	case "where":
		return spelled(s.Spelling, "where ", "", "# a \"note | limit 0\n") + s.Cond.String()
	case "sort":
		return spelled(s.Spelling, "sort ", "sort by ") + join(s.Keys, ", ", SortKey.String)
	case "limit":
		return fmt.Sprint(spelled(s.Spelling, "limit ", "head "), s.Count, by)
	case "offset", "tail":
		return fmt.Sprint(s.Kind, " ", s.Count)
	case "search":
		return "search " + Text(s.Text) + " in " + join(s.Fields, ", ", func(w Weighted) string { return fmt.Sprint(w.Field, when(w.Weight != 1, fmt.Sprint("^", w.Weight))) })
	case "tag":
		return "tag " + join(s.Rules, ", ", func(r Rule) string { return Text(r.Tag) + " when " + r.When.String() })
	case "stats":
		aggregates := join(s.Aggregates, ", ", Column.String)
		if aggregates == "count()" {
			return spelled(s.Spelling, "stats count()", "stats count", "count") + by
		}
		return "stats " + aggregates + by
	case "set":
		return "set " + join(s.Sets, ", ", func(a Assignment) string { return fmt.Sprint(a.Target, " = ", a.Field) })
	case "lookup":
		return fmt.Sprint("lookup ", s.Table, " on ", s.Sets[0].Field.within(sums, false), " == ", s.Paths[0], " as ", s.Sets[0].Target)
	case "unnest":
		if len(s.Sets) > 0 {
			return fmt.Sprint("unnest ", s.Sets[0].Field, " as ", s.Sets[0].Target)
		}
	}
	return s.Kind + " " + columns + join(s.Paths, ", ", Path.String)
}

func (c Cond) String() string {
	switch c.Op {
	case "and", "or":
		return when(len(c.Conds) == 0, c.Op) + "(" + join(c.Conds, " "+c.Op+" ", Cond.String) + ")"
	case "not":
		inner := c.Conds[0]
		if slices.Contains([]string{"contains", "startswith", "endswith", "matches", "between"}, inner.Op) {
			return spelled(c.Spelling, "not "+inner.String(), inner.test("not "+inner.Op))
		}
		return "not " + inner.String()
	case "any", "all", "none":
		return fmt.Sprintf("%s(%s, %s)", c.Op, c.Field, c.Conds[0])
	case "exists":
		return fmt.Sprintf("exists(%s)", c.Field)
	case "call":
		return c.Field.String()
	case "string":
		return Text(c.Operands[0])
	case "==", "!=":
		if c.Operands[0] == nil && !c.IgnoreCase {
			return spelled(c.Spelling, c.test(c.Op), c.Field.within(sums, false)+" is "+when(c.Op == "!=", "not ")+"null")
		}
	}
	return c.test(c.Op)
}

func (c Cond) test(op string) string {
	operands := join(c.Operands, " and ", operand)
	if (c.Op == "in" || c.Op == "not in") && !c.IsList {
		operands = "[" + join(c.Operands, ", ", operand) + "]"
	}
	return c.Field.within(sums, false) + " " + op + " " + operands + when(c.IgnoreCase, " ignorecase") + when(c.Natural, " natural")
}

func operand(v any) string {
	if e, ok := v.(Expr); ok {
		return e.within(sums, true)
	}
	return Text(v)
}

func (k SortKey) String() string {
	field := k.Field.within(sums, false)
	if field[0] == '-' {
		field = "(" + field + ")" // or it would mean desc
	}
	words := []string{when(k.Desc, " desc"), when(k.NullsFirst, " nulls first"), when(k.IgnoreCase, " ignorecase"), when(k.Natural, " natural")}
	if k.Desc && k.Spelling%3 == 1 && !k.Field.IsOperation() && k.Field.Cond == nil {
		field, words[0] = "-"+field, ""
	}
	first := k.Spelling % len(words)
	return field + strings.Join(slices.Concat(words[first:], words[:first]), "")
}

func (c Column) String() string { return c.Field.String() + when(c.As != "", " as "+c.As) }

func (a Aggregate) String() string {
	name, arguments := a.name(), join(a.Args, ", ", Expr.String)
	if len(a.Args) == 0 {
		arguments = spelled(a.Spelling, "", "", "*")
	}
	return name + "(" + arguments + when(name == "percentile", fmt.Sprint(", ", a.Percent)) + ")"
}

// name returns the word that is written for the aggregate.
func (a Aggregate) name() string {
	short := map[float64][]string{25: {"p25"}, 50: {"p50", "median"}, 99: {"p99"}, 99.9: {"p999"}, 100: {"p100"}}
	return spelled(a.Spelling, append([]string{a.Func}, short[a.Percent]...)...)
}

// The levels at which expressions bind, loosest first.
const (
	conditions = iota
	sums
	products
	signs
	atoms
)

func (e Expr) level() int {
	switch {
	case e.Cond != nil:
		return conditions
	case !e.IsOperation():
		return atoms
	case len(e.Args) == 1:
		return signs
	case e.Func == "+" || e.Func == "-":
		return sums
	}
	return products
}

func (e Expr) String() string { return e.within(conditions, false) }

// within spells e where nothing looser than a level may stand. On the right of a test, a path begins with a dot.
func (e Expr) within(level int, onRight bool) string {
	switch {
	case e.level() < level:
		return "(" + e.within(conditions, onRight) + ")"
	case e.Written != "":
		return e.Written
	case e.IsConstant:
		return Text(e.Constant)
	case e.Cond != nil:
		return e.Cond.String()
	case e.Aggregate != nil:
		return e.Aggregate.String()
	case e.IsPath():
		text := e.Path.String()
		return when(onRight && text[0] != '.', ".") + text
	case e.level() == signs:
		return "-" + e.Args[0].within(atoms, onRight)
	case e.IsOperation():
		return e.Args[0].within(e.level(), onRight) + " " + e.Func + " " + e.Args[1].within(e.level()+1, onRight)
	}
	return e.Func + "(" + join(e.Args, ", ", Expr.String) + ")" + e.Path.suffix()
}

var (
	bare    = regexp.MustCompile(`^[\pL\d_@$-]+$`)
	integer = regexp.MustCompile(`^-?\d+$`)
	// A first segment like these would be read as a value.
	likeValue = regexp.MustCompile(`^[\d-]|^(true|false|null|now|NaN|Infinity)$`)
)

func (p Path) String() string {
	if len(p) > 0 && p[0].Style != Quoted && likeValue.MatchString(p[0].Key) {
		if integer.MatchString(p[0].Key) {
			return "[" + p[0].Key + "]" + p[1:].suffix()
		}
		return ".[" + Text(p[0].Key) + "]" + p[1:].suffix()
	}
	if text := p.suffix(); strings.HasPrefix(text, ".[") {
		return text
	}
	return cmp.Or(strings.TrimPrefix(p.suffix(), "."), ".")
}

// suffix spells the path as it would follow something else.
func (p Path) suffix() string {
	return join(p, "", func(s Segment) string {
		switch {
		case s.Style == Quoted:
			return "[" + Text(s.Key) + "]"
		case s.Style == Indexed && integer.MatchString(s.Key):
			return "[" + s.Key + "]"
		case bare.MatchString(s.Key):
			return "." + s.Key
		}
		return ".[" + Text(s.Key) + "]"
	})
}
