package sqlite

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"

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
		case c == nil || c.layout == "" && c.affinity == textual && c.leadsIndex != binary:
			return nil, nil, false
		case c.layout != "":
			rechecks = union(rechecks, c.unlessTime())
		case c.affinity == textual:
			rechecks = union(rechecks, p.unlessPlainText(c))
		case c.isBoolean: // other numbers come before false
			rechecks = union(rechecks, []recheck{{c, c.noBoolean().sql, true}})
		default:
			rechecks = union(rechecks, c.unlessNumber())
		}
		term := c.asSorted()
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

// asSorted returns the column as a sort compares it.
func (c *column) asSorted() string {
	if c.layout == "" && c.affinity == textual {
		return c.sql + " COLLATE " + binary
	}
	return c.sql
}

// unlessPlainText rechecks what the engine does not sort by the bytes that SQLite has: a BLOB, all text
// unless that is UTF-8, and text that may spell a time. An index finds the last by how it begins.
func (t *table) unlessPlainText(c *column) []recheck {
	const firstNotUTF8 = `CASE CAST('a' AS BLOB) WHEN x'61' THEN x'' ELSE '' END`
	hasDigits := fmt.Sprintf(`(%s >= '/' AND %[1]s < ':' AND (substr(%[2]s, 5, 4) GLOB '[-/][01][0-9][-/]' OR substr(%[2]s, 3, 1) = '/' OR `+
		`substr(%[2]s, 6, 1) = '(' OR substr(%[2]s, 9, 1) IN ('T', 't')))`, c.asSorted(), c.sql)
	// With an OR of so many ranges, SQLite would scan the index.
	hasWeekday := fmt.Sprintf(`%s IN (SELECT %[1]s FROM (VALUES %s) AS day CROSS JOIN %s WHERE %[1]s >= day.column1 || ',' AND %[1]s < day.column1 || '-')`,
		c.asSorted(), weekdays(), t.from)
	return []recheck{{c, c.asSorted() + " >= " + firstNotUTF8, true}, {c, hasDigits, true}, {c, hasWeekday, true}}
}

// weekdays returns a row for each name with which a time may begin, in every mix of cases.
var weekdays = sync.OnceValue(func() string {
	var rows []string
	for day := range time.Saturday + 1 {
		for uppers := range 8 {
			name := []rune(strings.ToLower(day.String()[:3]))
			for i := range name {
				if uppers>>i&1 == 1 {
					name[i] = unicode.ToUpper(name[i])
				}
			}
			rows = append(rows, "('"+string(name)+"')")
		}
	}
	return strings.Join(rows, ", ")
})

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
	keep := p.filter.keep()
	if p.ranges != nil {
		keep = and(keep, or(append(p.ranges, anyOf(rechecks))...))
		p.ranges = nil
	}
	query := where(keep).within("SELECT "+p.rowid+", coalesce("+anyOf(rechecks).sql+", 0) FROM "+p.from,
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
