package optimize

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A Pushdown is the request to a source to do the leading steps itself.
type Pushdown struct {
	source.Offer
	steps   []*check.Step
	offered int                   // how many of the steps the offer stands for
	renamed map[string]*expr.Expr // the columns of the last select among those
}

// NewPushdown offers as many of the leading steps as fit. It returns nil if the source will not be read.
// If the run must see all of every row, it offers nothing.
func NewPushdown(steps []*check.Step, needsAll bool, now time.Time) *Pushdown {
	if slices.ContainsFunc(steps, takesNoRow) {
		return nil
	}
	p := &Pushdown{steps: steps}
	if needsAll {
		return p
	}
	p.Keys = keysRead(steps)
	for ; p.offered < len(steps) && isWhere(steps[p.offered]); p.offered++ {
		p.Filter = appendJoined(p.Filter, plan.And, offered(steps[p.offered].Cond, false, now))
	}
	for taken := 1; taken > 0 && p.offered < len(steps) && !p.Count; p.offered += taken {
		taken = p.take(steps[p.offered:])
	}
	return p
}

// take adds what comes first in steps, if a source can be asked for that, and returns how many steps it was.
func (p *Pushdown) take(steps []*check.Step) int {
	s, isCut := steps[0], p.Offset > 0 || p.Limit > 0
	offset, isOffset := s.Plan.Operation.(plan.Offset)
	limit, isLimit := s.Plan.Operation.(plan.Limit)
	switch {
	case s.Guarded:
	case is[plan.Select](s) && p.seeThrough(s):
		return 1
	case isSort(s) && !isCut && p.Sort == nil:
		p.Sort = p.sortKeys(steps)
		if p.Sort != nil && s.StartsAfter != nil {
			p.Filter = append(p.Filter, source.Cond{Op: source.After, Values: s.StartsAfter})
		}
		return len(p.Sort)
	case isOffset && p.Limit == 0:
		p.Offset += min(offset.Count, math.MaxInt-p.Offset)
		return 1
	case isLimit && (p.Limit == 0 || limit.Count < p.Limit):
		p.Limit = limit.Count
		return 1
	case s.OnlyCounts() && !isCut:
		p.Count = true
		return 1
	}
	return 0
}

// Rest returns the steps that are left once the source has taken some parts. The filter and the limit always
// stay, so that a source can only rule rows out. If it took the count, those are the names of that row.
func (p *Pushdown) Rest(took source.Parts) (rest []*check.Step, countNames []string, _ error) {
	later := p.steps[p.offered:]
	switch {
	case took&source.Count != 0 && !p.Count:
		return nil, nil, errors.New("it took a count that was not offered")
	case took&(source.Offset|source.Limit) != 0 && took&source.Sort == 0 && p.Sort != nil:
		return nil, nil, errors.New("it took an offset or a limit without the sort before it")
	case took&source.Count != 0:
		return later, p.steps[p.offered-1].Names, nil
	}
	rest = slices.Clone(p.steps[:p.offered])
	start := slices.IndexFunc(rest, func(s *check.Step) bool { return s.StartsAfter != nil })
	if start >= 0 && took&source.Sort != 0 { // the sort stays for its part of the filter
		sorted := *rest[start]
		sorted.IsSorted = true
		rest[start] = &sorted
	}
	rest = slices.DeleteFunc(rest, func(s *check.Step) bool {
		return isSort(s) && took&source.Sort != 0 && start < 0 || is[plan.Offset](s) && took&source.Offset != 0
	})
	return append(rest, later...), nil, nil
}

// seeThrough reports whether a select only picks keys, so that no JSON row is bad for it.
func (p *Pushdown) seeThrough(s *check.Step) bool {
	renamed := make(map[string]*expr.Expr, len(s.Names))
	for i, f := range s.Fields {
		original := p.original(f)
		if !isKey(f) || original == nil {
			return false
		}
		renamed[s.Names[i]] = original
	}
	p.renamed = renamed
	return true
}

func isKey(f *expr.Expr) bool { return f.IsPath() && f.Path.Len() == 1 }

// original returns f as a field of the source's rows, or nil.
func (p *Pushdown) original(f *expr.Expr) *expr.Expr {
	switch {
	case p.renamed == nil:
		return f
	case isKey(f):
		return p.renamed[f.Path.Name()]
	}
	return nil
}

// sortKeys returns the keys of all the leading sorts, or none.
func (p *Pushdown) sortKeys(steps []*check.Step) (keys []source.SortKey) {
	for _, s := range steps {
		sort, ok := s.Plan.Operation.(plan.Sort)
		if !ok {
			break
		}
		f := p.original(s.Fields[0])
		if f == nil || s.Guarded || !isOffered(f) || sort.Order.Natural || sort.Order.IgnoreCase {
			return nil
		}
		keys = append(keys, source.SortKey{Field: source.Field(f.String()), Order: sort.Order})
	}
	return keys
}

// isOffered reports whether a source can tell from the text of a field exactly what it gives.
func isOffered(f *expr.Expr) bool {
	return f.IsConversion() && f.Restriction() == "" && f.Needs&expr.InputMarks == 0
}

// offered returns c, or else "not c". De Morgan's laws hold for bad as well.
func offered(c *expr.Cond, not bool, now time.Time) source.Cond {
	// A source would run a guarded condition on every row.
	if c.Guarded || c.Op == expr.Compare || c.Natural || c.Field != nil && !isOffered(c.Field) {
		return source.Cond{Op: plan.Func, Not: not}
	}
	switch c.Op {
	case plan.Not:
		return offered(c.Conds[0], !not, now)
	case plan.Any, plan.Func:
		return source.Cond{Op: c.Op, Not: not}
	case plan.And, plan.Or:
		junction := source.Cond{Op: plan.Or}
		if (c.Op == plan.And) != not {
			junction.Op = plan.And
		}
		for _, inner := range c.Conds {
			junction.Conds = appendJoined(junction.Conds, junction.Op, offered(inner, not, now))
		}
		return junction
	}
	values := make([]semantics.Value, len(c.Operands))
	for i, operand := range c.Operands {
		values[i] = operand.At(&now)
	}
	return source.Cond{Op: c.Op, Field: source.Field(c.Field.String()), Values: values, Spellings: c.Spellings, IgnoreCase: c.IgnoreCase, Not: not}
}

// appendJoined adds c to conditions that op joins.
func appendJoined(conds []source.Cond, op plan.Op, c source.Cond) []source.Cond {
	if c.Op == op {
		return append(conds, c.Conds...)
	}
	return append(conds, c)
}

// keysRead returns the top-level keys that steps read of their input, or nil if they need whole rows.
// Guarded text counts as needing those, so that it has no say in what is read of a dropped row.
func keysRead(steps []*check.Step) []string {
	last := slices.IndexFunc(steps, (*check.Step).Reshapes)
	if last < 0 {
		return nil
	}
	keys := []string{}
	for _, s := range steps[:last+1] {
		if s.Guarded || s.CallsFunc() || s.HasCond(func(c *expr.Cond) bool { return c.Guarded }) {
			return nil
		}
		if !s.Target.IsRoot() { // what lies on the way to it may make a row bad
			keys = append(keys, s.Target.FirstKeys()...)
		}
		for _, f := range s.AllReads() {
			for path := range f.Paths {
				if path.Path.IsRoot() {
					return nil
				}
				if path.Mark == "" {
					keys = append(keys, path.Path.FirstKeys()...)
				}
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
