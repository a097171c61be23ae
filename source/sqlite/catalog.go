package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/source"
)

// A table is a store as one transaction sees it. Its alias in SQL is t.
type table struct {
	*store
	conn  *sql.Conn
	close func()

	driverParsesTimes bool

	from    string
	columns []*column
	rowid   string    // or "" if it has none
	order   []orderBy // empty if it has none
	key     []orderBy // the columns that identify a row in errors

	fields map[string]*column       // by name
	json   *column                  // the column that holds the rows, for JSONColumn
	inJSON map[source.Field]*column // the fields inside it that have a JSONIndex
}

type orderBy struct{ column, how string }

// An affinity is how SQLite converts what a column is compared with.
type affinity uint8

const (
	unknown affinity = iota // as in a view
	unconverted
	textual
	numeric
)

type column struct {
	name, sql string
	declared  string // its type, in upper case
	affinity  affinity
	layout    string // the time layout, if the caller has declared one with UTCTime
	shape     string // the layout, with a question mark for each digit that varies

	isBoolean                           bool
	isExtracted, isNested               bool
	noNulls, noText, noBlobs, onlyBlobs bool

	leadsIndex        string // the collation of an index whose first column this is, or ""
	leadsPartialIndex bool   // it is the first column of a partial index
	inIndex           bool
	leadsOrder        bool // the table is stored in its order
}

// each scans every row of a query into fields and calls visit, until that returns false.
func (t *table) each(ctx context.Context, query fragment, fields []any, visit func() bool) error {
	rows, err := t.conn.QueryContext(ctx, query.sql, query.args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // rows.Err has any error
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil || !visit() {
			return err
		}
	}
	return rows.Err()
}

// describe reads what SQLite knows of the table.
func (t *table) describe(ctx context.Context) error {
	var database, name, kind string
	var withoutRowid, strict bool
	var date any
	// As for a name in SQL, a temporary table comes first, and then the databases in their order.
	err := t.conn.QueryRowContext(ctx, `SELECT `+prefixed("schema")+`, `+prefixed("name")+`, type, wr, strict, '2006-01-02'
		FROM pragma_table_list(?) ORDER BY schema != 'temp' LIMIT 1`, t.name).
		Scan(unprefixed{&database}, unprefixed{&name}, &kind, &withoutRowid, &strict, &date)
	if errors.Is(err, sql.ErrNoRows) || err == nil && len(name) != len(t.name) {
		return errors.New("there is no such table")
	} else if err != nil {
		return err
	}
	_, t.driverParsesTimes = date.(time.Time)
	t.from = quote(database) + "." + quote(name) + " AS t"
	t.fields = map[string]*column{}
	isStored := kind == "table" || kind == "shadow"

	var c column
	var keyPosition, hidden int
	var primary []*column
	err = t.each(ctx, bind(`SELECT `+prefixed("name")+`, upper(type), "notnull", pk, hidden FROM pragma_table_xinfo(?, ?) WHERE hidden != 1`, name, database),
		[]any{unprefixed{&c.name}, &c.declared, &c.noNulls, &keyPosition, &hidden}, func() bool {
			own := new(c)
			own.sql = "t." + quote(c.name)
			own.isBoolean = c.declared == "BOOLEAN" || c.declared == "BOOL"
			own.noNulls = c.noNulls && isStored
			if isStored {
				own.setType(strict, hidden != 0)
			} else if kind == "virtual" {
				own.sql = "+" + own.sql // the plus makes SQLite compare the values itself, and not the virtual table's module
			}
			t.columns = append(t.columns, own)
			t.fields[c.name] = own
			if keyPosition > 0 {
				primary = append(primary, own)
			}
			return true
		})
	if err == nil && isStored {
		err = t.describeIndexes(ctx, database, name)
	}
	if err != nil || withoutRowid || kind == "view" {
		return err
	}
	if len(primary) == 1 && t.order == nil && isStored { // a primary key with no index is the rowid
		c := primary[0]
		t.rowid = c.sql
		c.noNulls, c.noText, c.noBlobs = true, true, true
	}
	for _, alias := range []string{"_rowid_", "rowid", "oid"} {
		if t.rowid == "" && !slices.ContainsFunc(t.columns, func(c *column) bool { return strings.EqualFold(c.name, alias) }) {
			t.rowid = "t." + alias
		}
	}
	for _, c := range t.columns {
		c.leadsOrder = c.sql == t.rowid
	}
	t.order = nil
	if t.rowid != "" {
		t.order = []orderBy{{column: t.rowid}}
	}
	return nil
}

// setType follows "Determination Of Column Affinity" in SQLite's manual.
func (c *column) setType(strict, generated bool) {
	switch {
	case c.declares("INT"):
		c.affinity = numeric
	case c.declares("CHAR", "CLOB", "TEXT"):
		c.affinity = textual
	case c.declares("BLOB") || c.declared == "" || strict && c.declared == "ANY":
		c.affinity = unconverted
	default:
		c.affinity = numeric
	}
	if strict && !generated { // not every version checks a generated column
		c.noText, c.noBlobs = c.affinity == numeric, c.affinity != unconverted
		c.onlyBlobs = c.declared == "BLOB"
	}
}

func (c *column) declares(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.declared, word) })
}

// describeIndexes also sets the order to that of the primary key, if that has an index.
func (t *table) describeIndexes(ctx context.Context, database, table string) error {
	var name, collation string
	var isFirst, isPrimary, isPartial, descending bool
	return t.each(ctx, bind(`SELECT `+prefixed("x.name")+`, x.coll, x.seqno = 0, i.origin = 'pk', i.partial, x."desc"
		FROM pragma_index_list(?, ?) AS i, pragma_index_xinfo(i.name, ?) AS x
		WHERE x."key" AND x.name IS NOT NULL ORDER BY i.seq, x.seqno`, table, database, database),
		[]any{unprefixed{&name}, &collation, &isFirst, &isPrimary, &isPartial, &descending}, func() bool {
			c := t.fields[name]
			c.inIndex = true
			if isFirst && isPartial {
				c.leadsPartialIndex = true
			} else if isFirst && c.leadsIndex != binary {
				c.leadsIndex = strings.ToUpper(collation)
			}
			if isPrimary {
				by := orderBy{c.sql, " COLLATE " + quote(collation)}
				if descending {
					by.how += " DESC"
				}
				t.order = append(t.order, by)
				c.leadsOrder = isFirst
			}
			return true
		})
}
