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
	areFew  bool // the rows that the filter keeps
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
	const worthAProbe = 10_000 // rows to skip
	skips := p.offer.Offset >= worthAProbe && p.json == nil && !p.filter.inexact && (sorts || p.offer.Sort == nil)
	doubts := p.open(union(sortDoubts, p.filter.doubts))
	if len(doubts) > 0 && sorts && p.scansToSort() {
		return p.selectFirst(ctx, sort, doubts)
	}
	if len(doubts) > 0 && (skips || sorts && slices.ContainsFunc(doubts, func(d doubt) bool { return d.mayBeBad })) {
		none, err := p.clear(ctx, p.filter.keep(), doubts...)
		if err != nil {
			return p.scan, err
		}
		p.translate()
		sorts = sorts && none
	}
	if sorts {
		p.scan.Took |= source.Sort
		return p.selectRows(sort, false), nil
	}
	searches, err := p.searchPays(ctx)
	if searches && err == nil {
		searches, err = p.areScattered(ctx)
	}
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

// selectRows completes the scan. Ties in the sort go by the table's order.
func (p *planner) selectRows(sort []string, searches bool) source.Scan {
	keep, terms := p.filter.keep(), sort
	isExact := p.json == nil && !p.filter.inexact && p.filter.doubts == nil && len(sort) == len(p.offer.Sort)
	if hasWindow := isExact && (p.offer.Limit > 0 || p.offer.Offset > 0); !hasWindow && !p.filter.mayUseIndex && keep.sql != never.sql && p.rowid != "" {
		// A driver may notice the end of a context only between rows, so a scan gives one now and then.
		keep = or(keep, expr{sql: p.rowid + " % 4093 = 0"})
	}
	gathers := searches && p.rowid != "" && !p.areFew // sorts the rowids, and not whole rows
	if gathers {
		keep = where(keep).within(p.rowid+" IN (SELECT "+p.rowid+" FROM "+p.from, ")")
	}
	for _, by := range p.order {
		if searches && !gathers {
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
	if isExact {
		query = p.window(query)
	}
	p.show(query)
	p.scan.Read = func(ctx context.Context, sink source.Sink) error { return r.read(ctx, query, sink, p.offer.Limit > 0) }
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
