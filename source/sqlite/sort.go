package sqlite

import (
	"context"
	"strings"

	"github.com/winnow/winnow/source"
)

// sort translates the requested sort into ORDER BY terms, which are exact unless a row needs a recheck.
func (p *planner) sort() (terms []string, rechecks []recheck, ok bool) {
	const maxKeys = 100
	if p.offer.Count || p.json != nil || p.filter.mayBeBad || len(p.offer.Sort) > maxKeys {
		return nil, nil, false
	}
	for _, key := range p.offer.Sort {
		c, _ := p.column(key.Field)
		switch {
		case c == nil || c.layout == "" && c.affinity == textual:
			return nil, nil, false
		case c.layout != "":
			rechecks = union(rechecks, c.unlessTime())
		case c.isBoolean: // other numbers come before false
			rechecks = union(rechecks, []recheck{{c, c.noBoolean().sql, true}})
		default:
			rechecks = union(rechecks, c.unlessNumber())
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
	return terms, rechecks, terms != nil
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

// selectFirst finds the top rows of a sort. Rows that need a recheck are sorted first, so the same pass detects them.
func (p *planner) selectFirst(ctx context.Context, sort []string, rechecks []recheck) (source.Scan, error) {
	query := where(p.filter.keep()).within("SELECT "+p.rowid+", coalesce("+anyOf(rechecks).sql+", 0) FROM "+p.from,
		" ORDER BY 2 DESC, "+strings.Join(sort, ", ")+", 1 LIMIT ?", p.offer.Offset+p.offer.Limit)
	var rowids []any
	var rowid int64
	var needRecheck bool
	p.show(query)
	err := p.each(ctx, query, []any{&rowid, &needRecheck}, func() bool {
		rowids = append(rowids, rowid)
		return !needRecheck
	})
	if needRecheck {
		return p.selectRows(nil, p.filter.seeks && !p.filter.inTableOrder), err
	}
	p.filter = filter{predicate: oneOf(p.rowid, rowids)}
	p.scan.Took |= source.Sort
	return p.selectRows(sort, false), err
}
