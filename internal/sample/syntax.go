package sample

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Query is a syntax tree. Each part of it prints as the text of a query.
type Query []Step

// A Step is one stage of a query. Its Kind is the keyword, which says what else is set.
type Step struct {
	Kind       string
	Cond       Cond        // of where
	Keys       []SortKey   // of sort
	Count      int         // of limit, offset and tail
	Columns    []Column    // of select and distinct, and the keys of stats
	Aggregates []Aggregate // of stats
	Text       string      // of search
	Fields     []Weighted  // of search
	Rules      []Rule      // of tag
}

// Where returns the query of one condition.
func Where(c Cond) Query { return Query{{Kind: "where", Cond: c}} }

// Sort returns the query of one sort.
func Sort(keys ...SortKey) Query { return Query{{Kind: "sort", Keys: keys}} }

// A Weighted is a field to search.
type Weighted struct {
	Field  Field
	Weight float64
}

// A Rule gives a tag.
type Rule struct {
	Tag  string
	When Cond
}

// A Cond is a test of Field, or a combination of Conds. Any, all and none have both.
type Cond struct {
	Op         string // as a query spells it
	Field      Field
	Operands   []any // values, or FromNow
	IgnoreCase bool
	Conds      []Cond
}

// FromNow is the operand now, moved by a duration.
type FromNow time.Duration

// A SortKey is one key of a sort.
type SortKey struct {
	Field            Field
	Desc, NullsFirst bool
}

// A Column is a field, and perhaps a name for it.
type Column struct {
	Field Field
	As    string
}

// An Aggregate is a function of a field, or of the rows if Field is nil.
type Aggregate struct {
	Func    string
	Field   *Field
	Percent float64
	As      string
}

// A Field is a path and the functions around it, innermost first.
type Field struct {
	Path      Path
	Functions []Function
}

// A Function is a call that converts the items of a field.
type Function struct {
	Name string
	Arg  any  // the unit or zone of datetime; the number or time.Duration of bucket
	Then Path // after json
}

// A Path leads into a value. The empty one is the value itself.
type Path []Segment

// A Segment is one key or index of a path.
type Segment struct {
	Key   string
	Style Style
}

// A Style is a way to write a segment. Only Quoted changes what it means.
type Style int

// The styles are a.0, a[0] and a["0"]. Indexed is Dotted unless the key is an integer.
const (
	Dotted Style = iota
	Indexed
	Quoted
)

func split(path string) (p Path) {
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		p = append(p, Segment{Key: key})
	}
	return p
}

func join[T any](parts []T, separator string, text func(T) string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = text(part)
	}
	return strings.Join(texts, separator)
}

// when returns text if it is wanted.
func when(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}

func (q Query) String() string { return join(q, " | ", Step.String) }

func (s Step) String() string {
	columns := join(s.Columns, ", ", Column.String)
	switch s.Kind {
	case "where":
		return "where " + s.Cond.String()
	case "sort":
		return "sort " + join(s.Keys, ", ", SortKey.String)
	case "limit", "offset", "tail":
		return fmt.Sprint(s.Kind, " ", s.Count)
	case "search":
		return "search " + Text(s.Text) + " in " + join(s.Fields, ", ", func(w Weighted) string { return fmt.Sprint(w.Field, when(w.Weight != 1, fmt.Sprint("^", w.Weight))) })
	case "tag":
		return "tag " + join(s.Rules, ", ", func(r Rule) string { return Text(r.Tag) + " when " + r.When.String() })
	case "stats":
		return "stats " + join(s.Aggregates, ", ", Aggregate.String) + when(columns != "", " by "+columns)
	}
	return s.Kind + " " + columns
}

func (c Cond) String() string {
	operands := join(c.Operands, ", ", Text)
	switch c.Op {
	case "and", "or":
		return when(len(c.Conds) == 0, c.Op) + "(" + join(c.Conds, " "+c.Op+" ", Cond.String) + ")"
	case "not":
		return "not " + c.Conds[0].String()
	case "any", "all", "none":
		return fmt.Sprintf("%s(%s, %s)", c.Op, c.Field, c.Conds[0])
	case "exists":
		return fmt.Sprintf("exists(%s)", c.Field)
	case "between":
		operands = join(c.Operands, " and ", Text)
	case "in", "not in":
		operands = "[" + operands + "]"
	}
	return fmt.Sprint(c.Field, " ", c.Op, " ", operands, when(c.IgnoreCase, " ignorecase"))
}

func (k SortKey) String() string {
	return k.Field.String() + when(k.Desc, " desc") + when(k.NullsFirst, " nulls first")
}

func (c Column) String() string { return c.Field.String() + when(c.As != "", " as "+c.As) }

func (a Aggregate) String() string { return a.call(Field.String) + when(a.As != "", " as "+a.As) }

func (a Aggregate) call(spell func(Field) string) string {
	arguments := ""
	if a.Field != nil {
		arguments = spell(*a.Field) + when(a.Func == "percentile", fmt.Sprint(", ", a.Percent))
	}
	return a.Func + "(" + arguments + ")"
}

func (f Field) String() string {
	text := f.Path.String()
	for _, r := range f.Functions {
		text = r.Name + "(" + text + when(r.Arg != nil, ", "+Text(r.Arg)) + ")" + r.Then.suffix()
	}
	return text
}

var (
	bare    = regexp.MustCompile(`^[\pL\d_@$-]+$`)
	integer = regexp.MustCompile(`^-?\d+$`)
)

func (p Path) String() string {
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

// Name returns the key of the column in a result.
func (c Column) Name() string {
	if c.As != "" {
		return c.As
	}
	if c.Field.isNamedByText() {
		return c.Field.printed()
	}
	prefix, path := "", c.Field.Path
	for _, r := range c.Field.Functions {
		prefix += when(r.Name == "len", "len_")
		path = append(path[:len(path):len(path)], r.Then...)
	}
	return prefix + join(path, ".", func(s Segment) string { return s.Key })
}

// Name returns the key of the aggregate in a result.
func (a Aggregate) Name() string {
	switch {
	case a.As != "":
		return a.As
	case a.Field == nil:
		return a.Func
	case a.Field.isNamedByText():
		return a.call(Field.printed)
	case a.Func == "percentile":
		return fmt.Sprint("p", a.Percent, "_", Column{Field: *a.Field}.Name())
	}
	return a.Func + "_" + Column{Field: *a.Field}.Name()
}

// namedByPath lists the functions under which a column is still named by its path. A new function is not one of them.
var namedByPath = []string{"number", "datetime", "duration", "bucket", "len", "text", "json"}

func (f Field) isNamedByText() bool {
	return slices.ContainsFunc(f.Functions, func(call Function) bool { return !slices.Contains(namedByPath, call.Name) })
}

// printed returns the one spelling of a field that a printed query has, whichever String wrote.
func (f Field) printed() string {
	text := f.Path.indexed().String()
	if len(f.Path) == 1 && text[0] == '.' {
		text = text[1:] // alone, .["a b"] is ["a b"]
	}
	for _, call := range f.Functions {
		argument := Text(call.Arg)
		if width, ok := call.Arg.(time.Duration); ok {
			argument = printedDuration(width)
		}
		text = call.Name + "(" + text + when(call.Arg != nil, ", "+argument) + ")" + call.Then.indexed().suffix()
	}
	return text
}

// indexed returns the path with a[0] for a.0.
func (p Path) indexed() Path {
	p = slices.Clone(p)
	for i := range p {
		p[i].Style = max(p[i].Style, Indexed)
	}
	return p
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
