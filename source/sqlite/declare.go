package sqlite

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/source"
)

// declare applies the caller's options to the table.
func (t *table) declare(ctx context.Context) (err error) {
	var order []orderBy
	for _, name := range t.orderBy {
		c, err := t.named(name)
		if err != nil {
			return err
		}
		order = append(order, orderBy{column: c.sql})
	}
	t.key, t.order = t.order, append(order, t.order...)
	if t.key == nil && order != nil {
		t.key, t.order = order, append(t.order, t.tieBreakers()...)
	}
	if order != nil {
		t.rowid = "" // the rows are no longer in rowid order
	}

	if t.document != nil {
		t.json, err = t.named(*t.document)
		if err != nil {
			return err
		}
	} else if t.jsonIndexes != nil || t.input != nil {
		return errors.New("the options JSONIndex and Input are for JSONColumn")
	}
	t.inJSON = map[source.Field]*column{}
	for _, text := range t.jsonIndexes {
		if err := t.extract(text); err != nil {
			return fmt.Errorf("JSONIndex: %w", err)
		}
	}
	for _, declared := range t.times {
		if err := t.declareTime(ctx, declared); err != nil {
			return fmt.Errorf("UTCTime: %w", err)
		}
	}
	return nil
}

// tieBreakers keep the order of a view from depending on SQLite's plan.
func (t *table) tieBreakers() (order []orderBy) {
	for _, c := range t.columns {
		order = append(order, orderBy{c.sql, " COLLATE " + binary})
	}
	return order
}

func (t *table) named(name string) (*column, error) {
	if c := t.fields[name]; c != nil {
		return c, nil
	}
	var names []string
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	return nil, fmt.Errorf("there is no column %.80q: the columns are %s", name, syntax.Brief(fmt.Sprintf("%q", names), 200))
}

// extract adds the column for a JSONIndex. The path is written into the SQL, since an index serves only that exact expression.
func (t *table) extract(text string) error {
	f, err := expr.ParsePath(text)
	if err != nil {
		return err
	}
	path := "$"
	for _, key := range f.Keys() {
		switch {
		case strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) || strings.Trim(key, "-0123456789") == "":
			return fmt.Errorf("the key %.80q is empty, is a number or needs an escape", key)
		case syntax.IsWord(key):
			path += "." + key
		default:
			path += `."` + key + `"`
		}
	}
	t.inJSON[source.Field(f.String())] = &column{
		sql:      fmt.Sprintf("json_extract(%s, '%s')", t.json.sql, strings.ReplaceAll(path, "'", "''")),
		affinity: unconverted, isExtracted: true, isNested: f.Len() > 1, noBlobs: true, leadsIndex: binary,
	}
	return nil
}

func (t *table) declareTime(ctx context.Context, declared timeField) (err error) {
	var c *column
	if t.json == nil {
		c, err = t.named(declared.field)
	} else if f, _ := source.ParseField(declared.field); t.inJSON[f] == nil {
		err = fmt.Errorf("the field %.80q has no JSONIndex", declared.field)
	} else {
		c = t.inJSON[f]
	}
	if err != nil {
		return err
	}
	return t.setLayout(ctx, c, declared.layout)
}

// column returns the column that f reads, directly or as a declared time, or nil if there is none.
func (t *table) column(f source.Field) (c *column, asTime bool) {
	f, asTime = f.WithoutTime()
	if t.json != nil {
		c = t.inJSON[f]
	} else if name, ok := f.Column(); ok {
		c = t.fields[name]
	}
	if c == nil || asTime && c.layout == "" {
		return nil, false
	}
	return c, asTime
}
