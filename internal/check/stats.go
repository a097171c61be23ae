package check

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A stats step with a column such as "sum(a) / count()" runs as two: one that has a column
// for each aggregate, named by its text, and a select that the checker derives from it.

// An Aggregate is a plan.Aggregate, bound.
type Aggregate struct {
	*aggregate.Descriptor
	Of      *expr.Expr // nil for count()
	Percent float64
}

// Grows reports whether some aggregate of the step keeps something of each item.
func (s *Step) Grows() bool {
	return slices.ContainsFunc(s.Aggregates, func(a Aggregate) bool { return a.Grows })
}

// needsSelect reports whether a column of a step does more than name an aggregate.
func needsSelect(inputs []plan.Input) bool {
	return slices.ContainsFunc(inputs, func(in plan.Input) bool {
		a, isAggregate := in.Expr.(plan.Aggregate)
		return in.Role == plan.Aggregated && (!isAggregate || a.Then != plan.Path{})
	})
}

// bindAggregated binds the aggregates in a column. If it is given a set, it names each by its text, and binds that only once.
func (p *Pipeline) bindAggregated(s *Step, column plan.Input, bound map[string]bool) error {
	if bound == nil {
		a, err := p.aggregate(column.Expr.(plan.Aggregate))
		if err != nil {
			return err
		}
		s.Aggregates = append(s.Aggregates, a)
		s.Names = append(s.Names, cmp.Or(column.Name, a.name(column.Expr)))
		return p.spent.write(len(column.Name))
	}
	inside, found := -1, false // the depth of the aggregate that the walk is in
	for node, depth := range plan.Walk(column.Expr) {
		written, isAggregate := node.(plan.Aggregate)
		if depth > inside && inside >= 0 {
			continue
		}
		inside = -1
		if !isAggregate {
			continue
		}
		inside, found, written.Then = depth, true, plan.Path{}
		text := written.String()
		if bound[text] {
			continue
		}
		a, err := p.aggregate(written)
		if err != nil {
			return err
		}
		bound[text] = true
		s.Aggregates = append(s.Aggregates, a)
		s.Names = append(s.Names, text)
	}
	if !found {
		return fmt.Errorf("the column %.80s has no aggregate", plan.Column{Field: column.Expr})
	}
	return nil
}

func (p *Pipeline) aggregate(written plan.Aggregate) (a Aggregate, err error) {
	if err := cmp.Or(written.Validate(), p.spent.write(len(written.Func))); err != nil {
		return a, err
	}
	a = Aggregate{Descriptor: written.Func.Descriptor(), Percent: written.Percent}
	if written.Field == nil {
		return a, nil
	}
	if a.Of, err = p.field(written.Field, place{}); err != nil {
		return a, err
	}
	ordered := a.Of
	if a.TakesKey {
		if ordered, err = p.field(written.Key, place{}); err != nil {
			return a, err
		}
	}
	if ordered.Calls(function.Text) {
		a.Descriptor = a.OfText()
	}
	if kind, isKnown := ordered.Gives(); isKnown && !a.Takes.MayHave(kind) && !ordered.IsConversion() {
		return a, fmt.Errorf("%s takes %s, and %.80s gives %s%s", a.Func, a.Takes.Name, ordered, expr.WithArticle(kind), fixFor(ordered))
	}
	switch {
	case a.TakesKey:
		a.Of = expr.Over(a.Pair(), written, a.Of, ordered)
	case a.CountsRows && a.Of.Form == expr.OfCondition:
		a.Of = a.Of.Under(function.WhenTrue)
	case a.CountsRows && a.Of.Kind() == semantics.KindBool:
		a.Of = expr.NewCondition(written.Field, isTrue(a.Of)).Under(function.WhenTrue)
	}
	return a, nil
}

func fixFor(f *expr.Expr) string {
	switch f.Kind() {
	case semantics.KindBool:
		return fmt.Sprintf("; to count the rows that meet it, write count(%.80s)", f)
	case semantics.KindString:
		return fmt.Sprintf("; if it holds numerals, write number(%.80s)", f)
	}
	return ""
}

// name returns that of a column with no "as", such as sum_price.
func (a Aggregate) name(written plan.Expr) string {
	name := string(a.Func)
	if a.TakesPercent {
		name = "p" + syntax.FormatNumber(semantics.Float(a.Percent))
	}
	if a.Of == nil {
		return name
	}
	if !a.Of.IsConversion() {
		return written.String()
	}
	if of, ok := a.Of.Name(); ok {
		name += "_" + of
	}
	return name
}

// deriveSelect returns the step that makes the columns of stats from its keys and aggregates.
func (p *Pipeline) deriveSelect(stats *Step, inputs []plan.Input) (*Step, error) {
	step := plan.Step{Operation: plan.Select{}, Allowed: stats.Plan.Allowed}
	s := &Step{Plan: step, Properties: step.Properties(), IsDerived: true}
	p.allow(nil) // it reads only what stats has made
	p.inStats = true
	defer func() { p.inStats = false }()
	for i, in := range inputs {
		f, name := p.columnNamed(in.Expr, stats.Names[min(i, len(stats.Names)-1)], field.Path{}), in.Name
		if in.Role == plan.GroupKey {
			name = stats.Names[i]
		} else {
			var err error
			if f, err = p.value(in.Expr, place{}); err != nil {
				return nil, err
			}
			name = cmp.Or(name, defaultName(stats, in.Expr))
		}
		s.add(f, plan.Selected)
		s.Names = append(s.Names, name)
	}
	return s, p.reshape(s)
}

// defaultName returns that of a column of a stats step whose aggregates are named by their text.
func defaultName(stats *Step, column plan.Expr) string {
	text := column.String()
	if a, isAggregate := column.(plan.Aggregate); isAggregate && a.Then == (plan.Path{}) {
		return stats.Aggregates[slices.Index(stats.Names[len(stats.Fields):], text)].name(column)
	}
	return text
}

// spellColumns lets the steps after stats write a column as stats did. A key that is a path, or that has a name, goes by that.
func (p *Pipeline) spellColumns(inputs []plan.Input) {
	p.spellings = &spelledColumns{inputs: inputs, names: p.Columns}
}

// spelledColumns has the text of the columns of a stats step, which is printed only if a later step needs it.
type spelledColumns struct {
	inputs []plan.Input
	names  []string
	once   sync.Once
	byText map[string]string
}

func (c *spelledColumns) nameOf(text string) (name string, ok bool) {
	c.once.Do(func() {
		c.byText = map[string]string{}
		for i, in := range slices.Backward(c.inputs) {
			if in.Role == plan.Aggregated || in.Name == "" && c.names[i] == in.Expr.String() {
				c.byText[in.Expr.String()] = c.names[i]
			}
		}
	})
	name, ok = c.byText[text]
	return name, ok
}

// columnWrittenAs returns the column of the latest stats that has the same text as an expression, or nil.
func (p *Pipeline) columnWrittenAs(written plan.Expr, at place) *expr.Expr {
	if _, isLiteral := written.(plan.Literal); p.spellings == nil || at.inItem || written == nil || isLiteral {
		return nil
	}
	name, ok := p.spellings.nameOf(written.String())
	if !ok || p.fields[name].weight == 0 || p.allowed != nil && !p.allowed.Allows(field.OfKey(name)) || p.view != nil && !p.view.Allows(field.OfKey(name)) {
		return nil
	}
	return p.columnNamed(written, name, field.Path{})
}

func (p *Pipeline) columnNamed(written plan.Expr, name string, then field.Path) *expr.Expr {
	f := expr.NewPath(written, then.Under(name), "")
	f.MayBeSeconds = p.fields[name].mayBeSeconds
	return f
}

// aggregateColumn binds an aggregate that stands for its result.
func (p *Pipeline) aggregateColumn(written plan.Aggregate, at place) (*expr.Expr, error) {
	whole := written
	whole.Then = plan.Path{}
	switch column := p.columnWrittenAs(whole, at); {
	case p.inStats && !at.inItem:
		return p.columnNamed(written, whole.String(), written.Then.Parsed()), p.spent.write(written.Then.Parsed().LeastLength())
	case column != nil:
		return p.columnNamed(written, column.Path.Name(), written.Then.Parsed()), p.spent.write(1)
	case p.spellings != nil && !at.inItem:
		return nil, fmt.Errorf("the stats before it has no column written %.80s: the columns here are %s", whole, syntax.Brief(fmt.Sprintf("%q", p.Columns), 200))
	}
	fix := ""
	if written.Func == aggregate.FuncMin || written.Func == aggregate.FuncMax {
		fix = "; within one row, use least or greatest"
	}
	return nil, fmt.Errorf("%.80s is an aggregate, which follows the word stats, and cannot stand inside another%s", whole, fix)
}
