package sample

import (
	"fmt"
	"regexp"
	"slices"
	"time"
)

// Name returns the key of the column in a result. It is "" if the column
// has no key to be named by, or the manual does not settle how it prints.
func (c Column) Name() string {
	if c.As != "" {
		return c.As
	}
	if c.Field.Aggregate != nil {
		return c.Field.Aggregate.columnName()
	}
	if !c.Field.printsPlainly() {
		return ""
	}
	prefix, path, ok := c.Field.namingPath()
	if !ok {
		return c.Field.printed().String()
	}
	return when(len(path) > 0, prefix+path.Joined())
}

func (a Aggregate) columnName() string {
	if len(a.Args) == 0 {
		return a.Func
	}
	field := Column{Field: a.Args[0]}.Name()
	if field == "" || len(a.Args) > 1 {
		return ""
	}
	if _, _, ok := a.Args[0].namingPath(); !ok {
		a.Args = []Expr{a.Args[0].printed()}
		return a.String()
	}
	if a.name() == "percentile" {
		return fmt.Sprint("p", a.Percent, "_", field)
	}
	return a.name() + "_" + field
}

// Joined returns the keys of the path, joined by dots.
func (p Path) Joined() string { return join(p, ".", func(s Segment) string { return s.Key }) }

// conversions lists the functions under which a column is still named by its path. A new function is not one of them.
var conversions = []string{"number", "datetime", "duration", "bucket", "len", "text", "json"}

// namingPath returns the whole path of a field that calls nothing but conversions.
func (e Expr) namingPath() (prefix string, path Path, ok bool) {
	if !slices.Contains(conversions, e.Func) {
		return "", e.Path, e.IsPath()
	}
	prefix, path, ok = e.Args[0].namingPath()
	return prefix + when(e.Func == "len", "len_"), slices.Concat(path, e.Path), ok
}

var plainString = regexp.MustCompile(`^[\w/ ,]*$`)

// printsPlainly reports whether e has only calls, paths, and constants that have one obvious text.
func (e Expr) printsPlainly() bool {
	switch v := e.Constant.(type) {
	case int, time.Duration, Period:
		return true
	case float64:
		return v == 0.1 || v == 2.5
	case string:
		return plainString.MatchString(v)
	}
	if e.level() == signs && e.Args[0].level() == signs {
		return false
	}
	return (e.IsPath() || e.Func != "") && e.Written == "" && !slices.ContainsFunc(e.Args, func(arg Expr) bool { return !arg.printsPlainly() })
}

// printed returns e in the one spelling that a printed query has, whichever String wrote.
func (e Expr) printed() Expr {
	if d, ok := e.Constant.(time.Duration); ok {
		return Expr{Written: printedDuration(d)}
	}
	e.Args, e.Path = slices.Clone(e.Args), slices.Clone(e.Path)
	for i, arg := range e.Args {
		e.Args[i] = arg.printed()
	}
	for i := range e.Path {
		e.Path[i].Style = max(e.Path[i].Style, Indexed) // a[0] for a.0
	}
	if e.IsPath() && len(e.Path) == 1 && e.Path.String()[0] == '.' {
		e.Path[0].Style = Quoted // alone, .["a b"] is ["a b"]
	}
	return e
}

// printedDuration spells a whole number of milliseconds in the largest units, as in 1h30m.
func printedDuration(d time.Duration) (text string) {
	names := []string{"d", "h", "m", "s", "ms"}
	for i, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second, time.Millisecond} {
		text += when(d >= unit, fmt.Sprint(int64(d/unit), names[i]))
		d %= unit
	}
	return text
}
