package sample

import (
	"slices"
	"strings"
	"time"
)

// A Query is a syntax tree. Each part of it prints as the text of a query.
// Where a part has a Spelling, that picks one of the texts that mean the same.
type Query []Step

// A Step is one stage of a query. Its Kind is the keyword, which says what else is set.
type Step struct {
	Kind       string
	Cond       Cond         // of where
	Keys       []SortKey    // of sort
	Count      int          // of limit, offset and tail
	Columns    []Column     // of select and distinct, and the keys of stats and limit
	Aggregates []Column     // of stats
	Text       string       // of search
	Fields     []Weighted   // of search
	Rules      []Rule       // of tag
	Paths      []Path       // of keep and drop; the one that unnest opens in place; the key of a lookup's table
	Sets       []Assignment // of set; the one of lookup, and of unnest with a name
	Table      Param        // of lookup
	Spelling   int
}

// Where returns the query of one condition.
func Where(c Cond) Query { return Query{{Kind: "where", Cond: c}} }

// Sort returns the query of one sort.
func Sort(keys ...SortKey) Query { return Query{{Kind: "sort", Keys: keys}} }

// A Weighted is a field to search.
type Weighted struct {
	Field  Expr
	Weight float64
}

// A Rule gives a tag.
type Rule struct {
	Tag  string
	When Cond
}

// An Assignment is a field, and the path to write what comes of it at.
type Assignment struct {
	Target Path
	Field  Expr
}

// A Cond is a test of Field, or a combination of Conds. Any, all and none have both.
type Cond struct {
	Op                  string // as a query spells it, or "call" or "string" for one of those alone
	Field               Expr
	Operands            []any // constants, or an Expr
	IsList              bool  // the one operand of "in" stands for the whole list
	IgnoreCase, Natural bool
	Conds               []Cond
	Spelling            int
}

// A constant is a value, a time.Duration, or one of these.
type (
	// FromNow is now, moved by a duration.
	FromNow time.Duration
	// A Period is a width on the calendar: 1w or 1mo.
	Period string
	// A Param is a value that the caller gives.
	Param struct{ Value any }
)

// A SortKey is one key of a sort.
type SortKey struct {
	Field                                 Expr
	Desc, NullsFirst, IgnoreCase, Natural bool
	Spelling                              int
}

// A Column is a field, and perhaps a name for it.
type Column struct {
	Field Expr
	As    string
}

// An Expr is a call, a constant, a condition or an aggregate. If it is none of those, it is a path.
type Expr struct {
	Func string // a function or an operator
	Args []Expr
	Path Path // from the row, or from what a call gives

	IsConstant bool
	Constant   any
	Cond       *Cond
	Aggregate  *Aggregate

	Written string // if set, the aggregate by which a step after stats asks for the column at Path
}

// An Aggregate is a function of the rows of a group.
type Aggregate struct {
	Func     string
	Args     []Expr
	Percent  float64 // of percentile
	Spelling int
}

// Call returns the call of a function or an operator.
func Call(name string, args ...Expr) Expr { return Expr{Func: name, Args: args} }

func constant(v any) Expr { return Expr{IsConstant: true, Constant: v} }

// IsPath reports whether e is a path and nothing more.
func (e Expr) IsPath() bool {
	return e.Func == "" && !e.IsConstant && e.Cond == nil && e.Aggregate == nil
}

// IsOperation reports whether e is arithmetic.
func (e Expr) IsOperation() bool { return strings.ContainsAny(e.Func, "+-*/%") }

// Base returns the path that e reads, if e is only that inside calls whose other arguments are constants.
func (e Expr) Base() (path Path, ok bool) {
	if e.Func == "" || slices.ContainsFunc(e.Args[1:], func(arg Expr) bool { return !arg.IsConstant }) {
		return e.Path, e.IsPath()
	}
	return e.Args[0].Base()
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
