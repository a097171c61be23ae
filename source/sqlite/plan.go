package sqlite

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// A planner decides which parts of one pushdown request SQLite takes.
type planner struct {
	*table
	offer source.Offer

	filter  filter
	cleared map[string]bool
	areFew  bool // the filter keeps few enough rows to sort them whole
	scan    source.Scan
	ranges  []fragment // of the rows that a sort wants, in order, unless it wants them all
}

func (p *planner) plan(ctx context.Context) (source.Scan, error) {
	if p.json != nil && len(p.inJSON) == 0 { // any row may be bad, even for a filter that is always false
		p.offer.Filter = nil
	}
	p.takeAfter()
	p.translate()
	sort, sortRechecks, sorts := p.sort()
	if err := p.clearByIndex(ctx, sortRechecks); err != nil {
		return p.scan, err
	}
	p.splitNulls()
	if p.offer.Count && p.json == nil && !p.filter.inexact {
		if counted, err := p.count(ctx); counted || err != nil {
			return p.scan, err
		}
	}
	if p.order == nil { // so any change to the statement might change the order
		p.offer, p.filter, p.scan.Took = source.Offer{}, filter{predicate: always}, 0
		return p.selectRows(nil, false), nil
	}

	// A sort or an offset would move or hide bad rows, so there must be none.
	const worthAProbe = 10_000 // an offset this large saves more than the probe costs
	skips := p.offer.Offset >= worthAProbe && p.json == nil && !p.filter.inexact && (sorts || p.offer.Sort == nil)
	rechecks := p.uncleared(union(sortRechecks, p.filter.rechecks))
	if len(rechecks) > 0 && sorts && p.scansToSort() {
		return p.selectFirst(ctx, sort, rechecks)
	}
	if len(rechecks) > 0 && (skips || sorts && slices.ContainsFunc(rechecks, func(r recheck) bool { return r.mayBeBad })) {
		none, err := p.clear(ctx, p.filter.keep(), rechecks...)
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

func (p *planner) uncleared(rechecks []recheck) []recheck { return p.translator().uncleared(rechecks) }

func (p *planner) translate() {
	p.filter = p.translator().filter(source.Cond{Op: plan.And, Conds: p.offer.Filter}, 0)
	if p.filter.predicate.sql != always.sql {
		p.scan.Took |= source.Filter
	}
}

// count counts the rows in SQL. The result stands only if none of them needs a recheck.
func (p *planner) count(ctx context.Context) (counted bool, err error) {
	rechecks := p.filter.rechecks
	for _, key := range p.offer.Sort {
		if c, asTime := p.column(key.Field); asTime {
			rechecks = union(rechecks, c.unlessTime())
		} else if _, isPath := key.Field.Column(); !isPath && c == nil {
			return false, nil
		}
	}
	outputs, answers, needRecheck := "count(*)", []any{&p.scan.Count}, 0
	if rechecks != nil {
		outputs += ", count(*) FILTER (WHERE " + anyOf(rechecks).sql + ")"
		answers = append(answers, &needRecheck)
	}
	err = p.ask(ctx, where(p.filter.keep()).within("SELECT "+outputs+" FROM "+p.from, ""), answers...)
	if needRecheck == 0 {
		p.scan.Took |= source.Count
	}
	return needRecheck == 0, err
}

// selectRows builds the final statement. Ties in the sort go by the table's order.
func (p *planner) selectRows(sort []string, searches bool) source.Scan {
	keep, terms := p.filter.keep(), sort
	isExact := p.json == nil && !p.filter.inexact && p.filter.rechecks == nil && len(sort) == len(p.offer.Sort)
	if hasWindow := isExact && (p.offer.Limit > 0 || p.offer.Offset > 0); !hasWindow && !p.filter.mayUseIndex && keep.sql != never.sql && p.rowid != "" {
		// A driver may notice a cancelled context only between rows, so let a row through now and then.
		keep = or(keep, fragment{sql: p.rowid + " % 4093 = 0"})
	}
	gathers := searches && p.rowid != "" && !p.areFew // sort only the rowids, and not whole rows
	if gathers {
		keep = where(keep).within(p.rowid+" IN (SELECT "+p.rowid+" FROM "+p.from, ")")
	}
	for _, by := range p.order {
		if by.column == p.rowid && (slices.Contains(sort, p.rowid) || slices.Contains(sort, p.rowid+" DESC")) {
			break // no ties are left, and a term that is repeated can keep SQLite from its index
		}
		if searches && !gathers {
			by.column = "+" + by.column // without the plus, SQLite would scan the table to avoid the sort
		}
		terms = append(terms, by.column+by.how)
	}
	r := p.newReader(p.offer)
	if p.json == nil && len(r.columns) < len(p.columns) {
		p.scan.Took |= source.Fields
	}
	var queries []fragment
	for _, keep := range p.inRanges(keep, sort != nil) {
		query := where(keep).within("SELECT "+r.outputs()+" FROM "+p.from, "")
		if terms != nil {
			query = query.within("", " ORDER BY "+strings.Join(terms, ", "))
		}
		if isExact {
			query = p.window(query)
		}
		p.show(query)
		queries = append(queries, query)
	}
	p.scan.Read = func(ctx context.Context, sink source.Sink) (err error) {
		for i := 0; i < len(queries) && err == nil; i++ {
			err = r.read(ctx, queries[i], sink, p.offer.Limit > 0)
		}
		return err
	}
	return p.scan
}

func (p *planner) window(query fragment) fragment {
	limit := int64(math.MaxInt64)
	if p.offer.Limit > 0 {
		p.scan.Took |= source.Limit
		limit = int64(p.offer.Limit)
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
