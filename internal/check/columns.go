package check

import (
	"cmp"
	"fmt"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A known is what the checker knows of a field that a step has made.
type known struct {
	weight       int // how many copies of values from the source it may hold
	mayBeSeconds bool
}

// fieldAt returns what is known of the field through which a path enters a row.
func (p *Pipeline) fieldAt(path field.Path) (k known) {
	if p.fields == nil || path.IsRoot() {
		return k
	}
	for _, first := range path.FirstKeys() {
		k.weight = max(k.weight, p.fields[first].weight)
		k.mayBeSeconds = k.mayBeSeconds || p.fields[first].mayBeSeconds
	}
	return k
}

// weight returns how many copies of values from the source f may give: 0 if it is a path that fits no column.
func (p *Pipeline) weight(f *expr.Expr) (copies int) {
	_, isScalar := f.Gives()
	switch {
	case f.Mark != "" || f.InputMark != "" || !f.IsPath() && f.Function == nil:
		return 1
	case f.IsPath() && f.Path.IsRoot():
		return max(p.rowWeight, 1)
	case f.IsPath() && p.Columns == nil:
		return max(p.fieldAt(f.Path).weight, 1)
	case f.IsPath():
		return p.fieldAt(f.Path).weight
	case isScalar && !f.Function.IsConversion && f.Kind() != semantics.KindObject:
		return 1 // what a function makes is charged as it runs
	}
	for _, arg := range f.Args {
		copies = max(copies, p.weight(arg))
	}
	return max(copies, 1)
}

func (p *Pipeline) knownOf(f *expr.Expr) known { return known{p.weight(f), f.MayBeSeconds} }

// addWeight counts a column towards the row, and refuses too many copies.
func (p *Pipeline) addWeight(total, weight int) (int, error) {
	if total+weight > p.spent.columns+maxCopies {
		return 0, fmt.Errorf("each row would hold over %d more copies of values than the query has columns", maxCopies)
	}
	return total + weight, nil
}

// reshape makes the columns of a step those that later steps can read.
func (p *Pipeline) reshape(s *Step) (err error) {
	fields, total := make(map[string]known, len(s.Names)), 0
	p.spent.columns += len(s.Names)
	for i, name := range s.Names {
		if fields[name].weight > 0 {
			return fmt.Errorf(`two columns are named %.80q: rename one with "as"`, name)
		}
		fields[name] = p.column(s, i)
		if total, err = p.addWeight(total, fields[name].weight); err != nil {
			return err
		}
	}
	p.Columns, p.fields, p.rowWeight, p.IsChanged = s.Names, fields, total, true
	p.reshapedBy = cmp.Or(s.Plan.Allowed, p.reshapedBy)
	p.spellings, p.view, p.visible = nil, nil, nil
	p.follow(s)
	return nil
}

// follow notes that a step has made or changed the rows.
func (p *Pipeline) follow(s *Step) {
	s.After = p.madeBy
	p.madeBy = s
	if s.Cardinality == plan.MergesRows {
		p.madeBy = nil
	}
}

func (p *Pipeline) column(s *Step, n int) known {
	if n < len(s.Fields) {
		return p.knownOf(s.Fields[n])
	}
	a, k := s.Aggregates[n-len(s.Fields)], known{weight: 1}
	if a.Of == nil {
		return k
	}
	item := a.Of
	if a.TakesKey {
		item = item.Args[0]
	}
	if a.TakesKey || a.Takes.Kinds == nil && a.Gives != semantics.KindNumber { // it gives items, which may be of any size
		k.weight = p.weight(item)
	}
	k.mayBeSeconds = a.KeepsUnit && item.MayBeSeconds
	return k
}

// MayBeSeconds iterates over the keys that steps have made, and that may hold seconds.
func (p Pipeline) MayBeSeconds(yield func(key string) bool) {
	for key, k := range p.fields {
		if k.mayBeSeconds && !yield(key) {
			return
		}
	}
}
