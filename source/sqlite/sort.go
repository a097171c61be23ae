package sqlite

import (
	"context"
	"strings"

	"github.com/winnow/winnow/source"
)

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
