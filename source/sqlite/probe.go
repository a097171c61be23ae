package sqlite

import (
	"context"
	"fmt"
	"slices"

	"github.com/winnow/winnow/source"
)

// clearByIndex looks into the doubts that an index can settle at once.
func (p *planner) clearByIndex(ctx context.Context, more []doubt) error {
	for _, d := range union(slices.Clone(more), p.filter.doubts) {
		var err error
		if d.leadsIndex != "" && !p.cleared[d.sql] {
			_, err = p.clear(ctx, always, d)
		}
		if err != nil {
			return err
		}
	}
	p.translate()
	for _, d := range union(slices.Clone(more), p.filter.doubts) {
		var err error
		if d.leadsIndex == "" && d.inIndex && p.filter.seeks { // the rest of the filter may open the index to it
			_, err = p.clear(ctx, p.filter.keep(), d)
		}
		if err != nil {
			return err
		}
	}
	p.translate()
	return nil
}

// clear reports whether no row among some is in any of the doubts, and if so notes that.
func (p *planner) clear(ctx context.Context, among expr, doubts ...doubt) (bool, error) {
	probe := where(and(anyOf(doubts), among)).within("SELECT EXISTS (SELECT 1 FROM "+p.from, ")")
	var found bool
	err := p.ask(ctx, probe, &found)
	for _, d := range doubts {
		p.cleared[d.sql] = !found
	}
	return !found, err
}

func anyOf(doubts []doubt) expr { return filter{truth: never, orElse: doubts}.keep() }

func (p *planner) show(query expr) {
	p.scan.Commands = append(p.scan.Commands, source.Command{Text: query.sql, Args: query.args})
}

func (p *planner) ask(ctx context.Context, query expr, answers ...any) error {
	p.show(query)
	return p.conn.QueryRowContext(ctx, query.sql, query.args...).Scan(answers...)
}

// searchPays reports whether to find all the rows in an index first, and then put them in
// order. It does not if the start of the table already has as many as are needed.
func (p *planner) searchPays(ctx context.Context) (bool, error) {
	const mostNeeded = 100_000
	if searches := p.filter.seeks && !p.filter.inTurn; !searches || p.rowid == "" || p.offer.Sort != nil || !p.needsAtMost(mostNeeded) {
		return searches, nil
	}
	needed := p.offer.Offset + p.offer.Limit
	early := bind(p.rowid+" < (SELECT min("+p.rowid+") FROM "+p.from+") + ?", 500+8*needed)
	var found int
	err := p.ask(ctx, where(and(p.filter.keep(), early)).within("SELECT count(*) FROM (SELECT 1 FROM "+p.from+" NOT INDEXED", " LIMIT ?)", needed), &found)
	return found < needed, err
}

// areScattered asks the index where the rows of a range lie. If that is close
// together, as times in a log do, it confines the filter to that stretch of the
// table, which is faster to scan than to find each row in.
func (p *planner) areScattered(ctx context.Context) (bool, error) {
	tests := p.offer.Filter
	if p.rowid == "" || slices.ContainsFunc(tests, func(c source.Cond) bool { return c.Field != tests[0].Field || !c.Op.Orders() }) {
		return true, nil
	}
	var count, first, last int64
	// With the plus, SQLite does not walk the table for the least rowid.
	outputs := fmt.Sprintf("count(*), coalesce(min(+%s), 0), coalesce(max(+%[1]s), 0)", p.rowid)
	err := p.ask(ctx, where(p.filter.keep()).within("SELECT "+outputs+" FROM "+p.from, ""), &count, &first, &last)
	if err != nil || count == 0 || float64(last)-float64(first) > 4*float64(count) {
		p.areFew = count <= 5000
		return true, err
	}
	p.filter.truth, p.filter.orElse = and(bind(p.rowid+" BETWEEN ? AND ?", first, last), p.filter.keep()), nil
	p.from += " NOT INDEXED"
	return false, nil
}
