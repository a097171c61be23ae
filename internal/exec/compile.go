package exec

import (
	"math"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/plan"
)

// compileFirst returns the first link, the steps after it, and the layout of their rows.
func (r *run) compileFirst(steps []*check.Step, rows layout) (link, []*check.Step, layout) {
	// Consecutive wheres are one condition, and consecutive sorts one ordering.
	kind, n := steps[0].Plan.Keyword(), 1
	for (kind == "where" || kind == "sort") && n < len(steps) && steps[n].Plan.Keyword() == kind {
		n++
	}
	same, later := steps[:n], steps[n:]
	guarded := slices.ContainsFunc(same, isGuarded)
	if guarded {
		rows = rows.guarded()
	}
	var l link
	if orders(steps[0]) {
		l, later, rows = r.compileSort(same, later, rows)
	} else {
		l = r.compile(same, rows)
	}
	for _, s := range same {
		l.reads = append(l.reads, s.Reads()...)
	}
	if guarded {
		l.reads = nil // they would be fetched from rows that may yet be dropped
	}
	if rows.inBulk = rows.inBulk && kind == "where"; steps[0].Reshapes() {
		rows = madeBy(steps[0])
	}
	return l, later, rows
}

func (r *run) compile(steps []*check.Step, rows layout) link {
	switch s := steps[0]; s.Plan.Keyword() {
	case "where":
		return r.compileWhere(check.Conjunction(steps), rows)
	case "select":
		return link{stateless: projection(s.Names, newGetters(s.Fields, rows))}
	case "tag":
		if r.tags == nil {
			r.tags = new(tagList)
		}
		rules := (&compiler{halted: &r.halted}).rules(s, rows, r.tags)
		l := link{stateless: rules.tag, callsFunc: rules.callsFunc}
		for _, reach := range rules.reaches[:min(len(rules.reaches), 4)] {
			l.reads = append(l.reads, reach[0].Expr)
		}
		return l
	case "limit":
		l := &limit{left: countOf(s), run: r}
		return link{stage: l, next: &l.next}
	case "offset":
		o := &offset{left: countOf(s)}
		return link{stage: o, next: &o.next}
	case "distinct":
		d := &distinct{fields: newGetters(s.Fields, rows)}
		if keys, ok := combine(d.fields); ok && rows.inBulk {
			return link{stage: &codedDistinct{d, keys, make([]bool, keys.Len)}, next: &d.next}
		}
		return link{stage: d, next: &d.next}
	default:
		r.tags = nil // its rows have none
		stats := newStats(r, s, rows)
		if rows.inBulk && rows.table != nil {
			if coded := rows.table.newCodedStats(stats); coded != nil {
				return link{stage: coded, next: &stats.next}
			}
		}
		return link{stage: stats, next: &stats.next}
	}
}

func (r *run) compileWhere(cond *check.Cond, rows layout) link {
	c := (&compiler{halted: &r.halted}).cond(cond, rows)
	l := link{stateless: c.filter, callsFunc: c.cost == costOfFunc}
	if rows.inBulk {
		l.stateless, r.leading = c.unlessMet, cond
		if rows.table != nil {
			r.index.sieve, _ = sieveFor(rows.table, cond, new(mostTests))
		}
	}
	return l
}

// compileSort is compileFirst for sorts or a search, and also takes in the steps without state that come next.
func (r *run) compileSort(sorts, later []*check.Step, rows layout) (link, []*check.Step, layout) {
	o := ordering{newKeyer: r.compileKeyer(sorts, rows)}
	if len(later) > 0 && onlyCounts(later[0]) {
		return link{stateless: o.unordered}, later, rows
	}
	ahead := 0
	for ahead < len(later) && mayGoAhead(later[ahead]) {
		ahead++
	}
	// Only a sort that has steps go ahead is sure to hold no more than gets through them.
	if rows.inBulk && rows.table != nil && sorts[0].Plan.Keyword() == "sort" && (ahead == 0 || r.MaxHeldBytes == 0) {
		if s := rows.table.newRankSort(sorts, rowsNeeded(later[ahead:])); s != nil {
			return link{stage: s, next: &s.next}, later, rows
		}
	}
	for rows.inBulk = false; len(later) > 0 && mayGoAhead(later[0]); {
		l, rest, after := r.compileFirst(later, rows)
		if l.callsFunc {
			break // it must see the rows in sorted order
		}
		o.ahead, later, rows = append(o.ahead, l.stateless), rest, after
	}
	o.limit = rowsNeeded(later)
	s := &sort{ranking: newRanking(o, &r.halted), run: r}
	return link{stage: s, next: &s.next}, later, layout{columns: rows.columns, table: rows.table} // the scanner's notes go no further
}

func orders(s *check.Step) bool { return s.Plan.Keyword() == "sort" || s.Plan.Keyword() == "search" }

func mayGoAhead(s *check.Step) bool {
	return s.Plan.Keyword() == "where" || s.Plan.Keyword() == "select" || s.Plan.Keyword() == "tag"
}

func (r *run) compileKeyer(sorts []*check.Step, rows layout) func() keyer {
	if s := sorts[0]; s.Plan.Keyword() == "search" {
		return newSearch(s, rows, r.locates).newKeyer
	}
	keys := make(sortKeys, len(sorts))
	for i, s := range sorts {
		keys[i] = sortKey{newGetter(s.Fields[0], rows), s.Plan.Operation.(plan.Sort).Order}
	}
	return keys.newKeyer
}

// onlyCounts reports whether a step reads nothing of its rows, so that their order cannot show.
func onlyCounts(s *check.Step) bool { return s.Plan.Keyword() == "stats" && len(s.Reads()) == 0 }

// rowsNeeded returns how many rows steps can take, as far as their leading offsets and limit show.
func rowsNeeded(steps []*check.Step) (rows int) {
	for _, s := range steps {
		if s.Plan.Keyword() != "limit" && s.Plan.Keyword() != "offset" {
			break
		}
		if rows += min(countOf(s), math.MaxInt-rows); s.Plan.Keyword() == "limit" {
			return rows
		}
	}
	return math.MaxInt
}

func countOf(s *check.Step) int {
	if limit, ok := s.Plan.Operation.(plan.Limit); ok {
		return limit.Count
	}
	return s.Plan.Operation.(plan.Offset).Count
}
