// Package sqlite reads rows from a SQLite database, and has it do the part of a
// query that it can do exactly as the engine would. It needs SQLite 3.37 or
// later, through any database/sql driver.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/source"
)

// Table returns the rows of a table or view, in the order of their rowid or
// primary key. Each column is a field. A run is one read transaction, and holds
// a connection until it ends.
func Table(db *sql.DB, name string, options ...Option) source.Source {
	return newStore(db, name, nil, options)
}

// JSONColumn is like [Table], but each row is the JSON object in one column.
// SQLite does none of the query, unless there is a [JSONIndex].
func JSONColumn(db *sql.DB, table, column string, options ...Option) source.Source {
	return newStore(db, table, &column, options)
}

// An Option declares something about a table.
type Option func(*store)

// OrderBy gives the rows in the order of these columns. Ties go by a table's own order,
// or by a view's other columns. A view has no order without it, and so takes only a count.
func OrderBy(columns ...string) Option {
	columns = slices.Clone(columns)
	return func(s *store) { s.orderBy = columns }
}

// UTCTime promises that each text in a field which begins with a digit is a time
// in UTC, written in one layout of package time, such as time.DateTime or
// "2006-01-02T15:04:05.000Z". SQLite can then test and sort it as a time.
// A run fails if it meets such a text in another layout.
func UTCTime(field, layout string) Option {
	return func(s *store) { s.times = append(s.times, timeField{field, layout}) }
}

// JSONIndex has SQLite filter a [JSONColumn] on a field such as "user.id", for
// the sake of an index on json_extract(column, '$.user.id'). It promises that
// every row is a valid object, in which the keys on that path have no escapes and
// are not repeated.
func JSONIndex(field string) Option {
	return func(s *store) { s.jsonIndexes = append(s.jsonIndexes, field) }
}

// Input says how the text of a [JSONColumn] is read, as by winnow.Lenient.
func Input(options ...source.Option) Option {
	options = slices.Clone(options)
	return func(s *store) { s.input = append(s.input, options...) }
}

type store struct {
	db       *sql.DB
	name     string
	document *string // the name of the JSON column, if the rows are there

	orderBy     []string
	times       []timeField
	jsonIndexes []string
	input       []source.Option
}

func newStore(db *sql.DB, name string, document *string, options []Option) *store {
	s := &store{db: db, name: name, document: document}
	for _, option := range options {
		if option != nil {
			option(s)
		}
	}
	return s
}

func (*store) Hints() source.Hints { return source.Hints{Repeatable: true} }

func (s *store) Read(ctx context.Context, sink source.Sink) error {
	return source.ReadPlain(ctx, s, sink)
}

func (s *store) Prepare(ctx context.Context, offer source.Offer) (source.Scan, error) {
	t, err := s.open(ctx)
	if err != nil {
		return source.Scan{}, err
	}
	scan, err := (&planner{table: t, offer: offer, cleared: map[string]bool{}}).plan(ctx)
	if err != nil {
		t.close()
		return source.Scan{}, s.explain(err)
	}
	scan.Close = t.close
	return scan, nil
}

// open begins a transaction, so that what is found out about the table stays true until it is closed.
func (s *store) open(ctx context.Context) (*table, error) {
	if s.db == nil {
		return nil, s.explain(errors.New("the database is nil"))
	}
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, s.explain(err)
	}
	// With BeginTx, a driver may take the write lock, as mattn does for _txlock=immediate.
	// If these two statements ended with ctx, the connection might be thrown away.
	lasting := context.WithoutCancel(ctx)
	if _, err := conn.ExecContext(lasting, "BEGIN DEFERRED"); err != nil {
		return nil, s.explain(errors.Join(err, conn.Close()))
	}
	t := &table{store: s, conn: conn, close: func() {
		_, _ = conn.ExecContext(lasting, "ROLLBACK") // nothing was written
		_ = conn.Close()
	}}
	err = t.describe(ctx)
	if err == nil {
		err = t.declare(ctx)
	}
	if err != nil {
		t.close()
		return nil, s.explain(err)
	}
	return t, nil
}

func (s *store) explain(err error) error { return fmt.Errorf("sqlite table %.80q: %w", s.name, err) }
