package sqlite

import (
	"context"
	"fmt"
	"slices"

	"github.com/winnow/winnow/source"
)

// clearByIndex probes the rechecks that an index can answer cheaply, and drops those that select no row.
func (p *planner) clearByIndex(ctx context.Context, more []recheck) error {
	for _, r := range union(slices.Clone(more), p.filter.rechecks) {
		if r.leadsIndex != "" && !p.cleared[r.sql] {
			if _, err := p.clear(ctx, always, r); err != nil {
				return err
			}
		}
	}
	p.translate()
	for _, r := range union(slices.Clone(more), p.filter.rechecks) {
		if r.leadsIndex == "" && r.inIndex && p.filter.seeks { // the rest of the filter may fix the index's leading columns
			if _, err := p.clear(ctx, p.filter.keep(), r); err != nil {
				return err
			}
		}
	}
	p.translate()
	return nil
}

// clear reports whether the rechecks select none of the rows that meet among, and records the answer.
func (p *planner) clear(ctx context.Context, among fragment, rechecks ...recheck) (bool, error) {
	probe := where(and(anyOf(rechecks), among)).within("SELECT EXISTS (SELECT 1 FROM "+p.from, ")")
	var found bool
	err := p.ask(ctx, probe, &found)
	for _, r := range rechecks {
		p.cleared[r.sql] = !found
	}
	return !found, err
}

func anyOf(rechecks []recheck) fragment { return filter{predicate: never, pending: rechecks}.keep() }

func (p *planner) show(query fragment) {
	p.scan.Commands = append(p.scan.Commands, source.Command{Text: query.sql, Args: query.args})
}

func (p *planner) ask(ctx context.Context, query fragment, answers ...any) error {
	p.show(query)
	return p.conn.QueryRowContext(ctx, query.sql, query.args...).Scan(answers...)
}

// searchPays reports whether to find all the rows through an index and then sort them into table order.
// That does not pay if the start of the table already has as many matching rows as the limit needs.
func (p *planner) searchPays(ctx context.Context) (bool, error) {
	const maxNeeded = 100_000
	if searches := p.filter.seeks && !p.filter.inTableOrder; !searches || p.rowid == "" || p.offer.Sort != nil || !p.needsAtMost(maxNeeded) {
		return searches, nil
	}
	needed := p.offer.Offset + p.offer.Limit
	early := bind(p.rowid+" < (SELECT min("+p.rowid+") FROM "+p.from+") + ?", 500+8*needed)
	var found int
	err := p.ask(ctx, where(and(p.filter.keep(), early)).within("SELECT count(*) FROM (SELECT 1 FROM "+p.from+" NOT INDEXED", " LIMIT ?)", needed), &found)
	return found < needed, err
}

// areScattered asks the index where the rows of a range lie. If they are close together, as times
// in a log are, it confines the filter to that range of rowids, since scanning it beats an index search.
func (p *planner) areScattered(ctx context.Context) (bool, error) {
	tests := p.offer.Filter
	if p.rowid == "" || slices.ContainsFunc(tests, func(c source.Cond) bool { return c.Field != tests[0].Field || !c.Op.Orders() }) {
		return true, nil
	}
	var count, first, last int64
	// The plus keeps SQLite from walking the table in rowid order to find the minimum.
	outputs := fmt.Sprintf("count(*), coalesce(min(+%s), 0), coalesce(max(+%[1]s), 0)", p.rowid)
	err := p.ask(ctx, where(p.filter.keep()).within("SELECT "+outputs+" FROM "+p.from, ""), &count, &first, &last)
	if err != nil || count == 0 || float64(last)-float64(first) > 4*float64(count) {
		p.areFew = count <= 5000
		return true, err
	}
	p.filter.predicate, p.filter.pending = and(bind(p.rowid+" BETWEEN ? AND ?", first, last), p.filter.keep()), nil
	p.from += " NOT INDEXED"
	return false, nil
}
