package sqlite

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// A planner decides what SQLite does of one offer.
type planner struct {
	*table
	offer source.Offer

	filter  filter
	cleared map[string]bool
	scan    source.Scan
}

func (p *planner) plan(ctx context.Context) (source.Scan, error) {
	if p.json != nil && len(p.inJSON) == 0 { // any row may be bad, even for a filter that is always false
		p.offer.Filter = nil
	}
	p.translate()
	sort, sortDoubts, sorts := p.sort()
	if err := p.clearByIndex(ctx, sortDoubts); err != nil {
		return p.scan, err
	}
	if p.offer.Count && p.json == nil && !p.filter.inexact {
		if counted, err := p.count(ctx); counted || err != nil {
			return p.scan, err
		}
	}
	if p.order == nil { // so any change to the statement might change the order
		p.offer, p.filter, p.scan.Took = source.Offer{}, filter{truth: always}, 0
		return p.selectRows(nil, false), nil
	}

	// A sort or an offset would move or hide bad rows, so there must be none.
	skips := p.offer.Offset > 0 && p.json == nil && !p.filter.inexact && (sorts || p.offer.Sort == nil)
	doubts := p.open(union(sortDoubts, p.filter.doubts))
	if len(doubts) > 0 && sorts && p.scansToSort() {
		return p.selectFirst(ctx, sort, doubts)
	}
	if len(doubts) > 0 && (skips || sorts && slices.ContainsFunc(doubts, func(d doubt) bool { return d.mayBeBad })) {
		clear, err := p.clear(ctx, p.filter.keep(), doubts...)
		if err != nil {
			return p.scan, err
		}
		p.translate()
		sorts = sorts && clear
	}
	if sorts {
		p.scan.Took |= source.Sort
		return p.selectRows(sort, false), nil
	}
	searches, err := p.searchPays(ctx)
	return p.selectRows(nil, searches), err
}

func (p *planner) translator() *translator { return &translator{table: p.table, cleared: p.cleared} }

func (p *planner) open(doubts []doubt) []doubt { return p.translator().open(doubts) }

func (p *planner) translate() {
	p.filter = p.translator().filter(source.Cond{Op: plan.And, Conds: p.offer.Filter}, 0)
	if p.filter.truth.sql != always.sql {
		p.scan.Took |= source.Filter
	}
}

// sort returns the terms of the sort, which are exact for rows in none of the doubts, if it can be taken.
func (p *planner) sort() (terms []string, doubts []doubt, ok bool) {
	const mostKeys = 100
	if p.offer.Count || p.json != nil || p.filter.mayBeBad || len(p.offer.Sort) > mostKeys {
		return nil, nil, false
	}
	for _, key := range p.offer.Sort {
		c, _ := p.column(key.Field)
		switch {
		case c == nil || c.layout == "" && c.affinity == textual:
			return nil, nil, false
		case c.layout != "":
			doubts = union(doubts, c.unlessTime())
		case c.isBoolean: // other numbers come before false
			doubts = union(doubts, []doubt{{c, c.noBoolean().sql, true}})
		default:
			doubts = union(doubts, c.unlessNumber())
		}
		term := c.sql
		if key.Descending {
			term += " DESC"
		}
		if key.NullsFirst && !c.noNulls {
			term += " NULLS FIRST"
		} else if !c.noNulls {
			term += " NULLS LAST"
		}
		terms = append(terms, term)
	}
	return terms, doubts, terms != nil
}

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
		if d.leadsIndex == "" && d.inIndex && p.filter.inTurn { // it may follow the column that the filter fixes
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
	return p.tx.QueryRowContext(ctx, query.sql, query.args...).Scan(answers...)
}

// count looks for rows in doubt as it counts, and holds if there are none.
func (p *planner) count(ctx context.Context) (counted bool, err error) {
	doubts := p.filter.doubts
	for _, key := range p.offer.Sort {
		if c, asTime := p.column(key.Field); asTime {
			doubts = union(doubts, c.unlessTime())
		} else if _, isPath := key.Field.Column(); !isPath && c == nil {
			return false, nil
		}
	}
	outputs, answers, inDoubt := "count(*)", []any{&p.scan.Count}, 0
	if doubts != nil {
		outputs, answers = outputs+", count(*) FILTER (WHERE "+anyOf(doubts).sql+")", append(answers, &inDoubt)
	}
	err = p.ask(ctx, where(p.filter.keep()).within("SELECT "+outputs+" FROM "+p.from, ""), answers...)
	if inDoubt == 0 {
		p.scan.Took |= source.Count
	}
	return inDoubt == 0, err
}

// scansToSort reports whether SQLite must look at each row that the filter keeps to find the first few.
func (p *planner) scansToSort() bool {
	const few = 500
	first, _ := p.column(p.offer.Sort[0].Field)
	return !first.inIndex && !first.leadsOrder && !p.filter.inexact && p.rowid != "" && p.needsAtMost(few)
}

func (p *planner) needsAtMost(rows int) bool {
	return p.offer.Limit > 0 && p.offer.Limit <= rows-min(p.offer.Offset, rows)
}

// selectFirst finds the first rows of a sort, and in the same pass any row in doubt, which it puts before them.
func (p *planner) selectFirst(ctx context.Context, sort []string, doubts []doubt) (source.Scan, error) {
	query := where(p.filter.keep()).within("SELECT "+p.rowid+", coalesce("+anyOf(doubts).sql+", 0) FROM "+p.from,
		" ORDER BY 2 DESC, "+strings.Join(sort, ", ")+", 1 LIMIT ?", p.offer.Offset+p.offer.Limit)
	var rowids []any
	var rowid int64
	var inDoubt bool
	p.show(query)
	err := p.each(ctx, query, []any{&rowid, &inDoubt}, func() bool {
		rowids = append(rowids, rowid)
		return !inDoubt
	})
	if inDoubt {
		return p.selectRows(nil, p.filter.seeks && !p.filter.inTurn), err
	}
	p.filter, p.scan.Took = filter{truth: oneOf(p.rowid, rowids)}, p.scan.Took|source.Sort
	return p.selectRows(sort, false), err
}

// searchPays reports whether to find all the rows in an index first, and then put them in
// order. It does not if the start of the table already has as many as are needed.
func (p *planner) searchPays(ctx context.Context) (bool, error) {
	const start = 500
	if searches := p.filter.seeks && !p.filter.inTurn; !searches || p.rowid == "" || p.offer.Sort != nil || !p.needsAtMost(start) {
		return searches, nil
	}
	early := bind(p.rowid+" < (SELECT min("+p.rowid+") FROM "+p.from+") + ?", start)
	var found int
	err := p.ask(ctx, where(and(p.filter.keep(), early)).within("SELECT count(*) FROM "+p.from+" NOT INDEXED", ""), &found)
	return found < p.offer.Offset+p.offer.Limit, err
}

// selectRows completes the scan. Ties in the sort go by the table's order.
func (p *planner) selectRows(sort []string, searches bool) source.Scan {
	keep, terms := p.filter.keep(), sort
	if searches && p.rowid != "" {
		keep = where(keep).within(p.rowid+" IN (SELECT "+p.rowid+" FROM "+p.from, ")")
	}
	for _, by := range p.order {
		if searches && p.rowid == "" {
			by.column = "+" + by.column // or SQLite would scan the table to save the sort
		}
		terms = append(terms, by.column+by.how)
	}
	r := p.newReader(p.offer)
	if p.json == nil && len(r.columns) < len(p.columns) {
		p.scan.Took |= source.Fields
	}
	query := where(keep).within("SELECT "+r.outputs()+" FROM "+p.from, "")
	if terms != nil {
		query = query.within("", " ORDER BY "+strings.Join(terms, ", "))
	}
	if p.json == nil && !p.filter.inexact && p.filter.doubts == nil && len(sort) == len(p.offer.Sort) {
		query = p.window(query)
	}
	p.show(query)
	p.scan.Read = func(ctx context.Context, sink source.Sink) error { return r.read(ctx, query, sink) }
	return p.scan
}

func (p *planner) window(query expr) expr {
	limit := int64(math.MaxInt64)
	if p.offer.Limit > 0 {
		p.scan.Took, limit = p.scan.Took|source.Limit, int64(p.offer.Limit)
	}
	switch {
	case p.offer.Offset > 0:
		p.scan.Took |= source.Offset
		return query.within("", " LIMIT ? OFFSET ?", limit, int64(p.offer.Offset))
	case p.offer.Limit > 0:
		return query.within("", " LIMIT ?", limit)
	}
	return query
}
