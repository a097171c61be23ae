package exec

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// An offer is a source.Offer, and the steps that it was made from.
type offer struct {
	source.Offer
	steps   []*check.Step
	renamed map[string]*expr.Expr // the columns of the last select among those
}

// newOffer offers as many of the leading steps as fit.
func newOffer(steps []*check.Step, now time.Time) offer {
	o := offer{Offer: source.Offer{Keys: keysRead(steps)}}
	n := 0
	for ; n < len(steps) && steps[n].Plan.Keyword() == "where"; n++ {
		o.Filter = appendJoined(o.Filter, plan.And, offered(steps[n].Cond, false, now))
	}
	for n < len(steps) && !o.Count {
		taken := o.take(steps[n:])
		if n += taken; taken == 0 {
			break
		}
	}
	o.steps = steps[:n]
	return o
}

// take adds what comes first in steps, and returns how many steps that was.
func (o *offer) take(steps []*check.Step) int {
	switch s, windowed := steps[0], o.Offset > 0 || o.Limit > 0; {
	case s.Guarded:
		return 0
	case s.Plan.Keyword() == "select" && o.seeThrough(s):
	case s.Plan.Keyword() == "sort" && !windowed && o.Sort == nil:
		o.Sort = o.sortKeys(steps)
		return len(o.Sort)
	case s.Plan.Keyword() == "offset" && o.Limit == 0:
		o.Offset += min(countOf(s), math.MaxInt-o.Offset)
	case s.Plan.Keyword() == "limit" && (o.Limit == 0 || countOf(s) < o.Limit):
		o.Limit = countOf(s)
	case onlyCounts(s) && !windowed:
		o.Count = true
	default:
		return 0
	}
	return 1
}

// seeThrough reports whether a select only picks keys, so that no JSON row is bad for it.
func (o *offer) seeThrough(s *check.Step) bool {
	renamed := make(map[string]*expr.Expr, len(s.Names))
	for i, f := range s.Fields {
		if renamed[s.Names[i]] = o.original(f); !isKey(f) || renamed[s.Names[i]] == nil {
			return false
		}
	}
	o.renamed = renamed
	return true
}

func isKey(f *expr.Expr) bool { return f.IsPath() && f.OnlyPath().Path.Len() == 1 }

// original returns f as a field of the source's rows, or nil.
func (o *offer) original(f *expr.Expr) *expr.Expr {
	switch {
	case o.renamed == nil:
		return f
	case isKey(f):
		return o.renamed[f.OnlyPath().Path.Name()]
	}
	return nil
}

// sortKeys returns the keys of all the leading sorts, or none.
func (o *offer) sortKeys(steps []*check.Step) (keys []source.SortKey) {
	for _, s := range steps {
		if s.Plan.Keyword() != "sort" {
			break
		}
		f := o.original(s.Fields[0])
		if f == nil || s.Guarded || f.Restriction() != "" {
			return nil
		}
		keys = append(keys, source.SortKey{Field: source.Field(f.String()), Order: s.Plan.Operation.(plan.Sort).Order})
	}
	return keys
}

// offered returns c, or else "not c". De Morgan's laws hold for bad as well.
func offered(c *check.Cond, not bool, now time.Time) source.Cond {
	// A source would run a guarded condition on every row, and read a restricted field as its text says.
	if c.Guarded || c.Field != nil && c.Field.Restriction() != "" {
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
	keys, whole := map[string]bool{}, false
	read := func(f *expr.Expr) {
		if whole = whole || f.OnlyPath().Path.IsRoot(); !whole && f.OnlyPath().Mark == "" {
			for _, key := range f.OnlyPath().Path.FirstKeys() {
				keys[key] = true
			}
		}
	}
	var test func([]*check.Cond)
	test = func(conds []*check.Cond) {
		for _, c := range conds {
			whole = whole || c.Op == plan.Func || c.Guarded
			if c.Field != nil {
				read(c.Field)
			} else {
				test(c.Conds)
			}
		}
	}
	last := slices.IndexFunc(steps, (*check.Step).Reshapes)
	for _, s := range steps[:last+1] {
		whole = whole || s.Guarded
		test(s.Conds())
		for _, f := range s.Reads() {
			read(f)
		}
	}
	if whole || last < 0 {
		return nil
	}
	sorted := slices.AppendSeq([]string{}, maps.Keys(keys))
	slices.Sort(sorted)
	return sorted
}
