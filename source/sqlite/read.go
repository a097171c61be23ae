package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/source"
)

// A reader turns the rows of a statement into entries.
type reader struct {
	*table
	columns []*column // the first outputs
	more    []string  // the columns of the key that are not among those
	keyAt   []int
}

func (t *table) newReader(offer source.Offer) *reader {
	r := &reader{table: t, columns: []*column{t.json}}
	if t.json == nil {
		r.columns = slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return !offer.Needs(c.name) })
	}
	for _, key := range t.key {
		at := slices.IndexFunc(r.columns, func(c *column) bool { return c.sql == key.column })
		if at < 0 {
			at = len(r.columns) + len(r.more)
			r.more = append(r.more, key.column)
		}
		r.keyAt = append(r.keyAt, at)
	}
	return r
}

func (r *reader) outputs() string {
	var list []string
	for _, c := range r.columns {
		list = append(list, r.asStored(c.sql))
	}
	for _, key := range r.more {
		list = append(list, r.asStored(key))
	}
	return strings.Join(list, ", ")
}

// fetch passes each row of a statement to give, until that returns false.
func (r *reader) fetch(ctx context.Context, query fragment, give func(source.Entry) bool) error {
	values := make([]any, len(r.columns)+len(r.more))
	fields, names := make([]any, len(values)), make([]string, len(r.columns))
	for i := range values {
		fields[i] = &values[i]
	}
	for i, c := range r.columns {
		names[i] = c.name
	}
	var broken error
	err := r.each(ctx, query, fields, func() bool {
		r.stripPrefixes(values)
		entry := source.Entry{Key: r.keyOf(values)}
		if err := r.checkTimes(values); err != nil {
			broken = fmt.Errorf("key %.80q: UTCTime: %w", entry.Key, err)
			return false
		}
		if r.json != nil {
			entry.JSON, entry.Err = document(values[0])
		} else {
			entry.Columns, entry.Values = names, r.withBooleans(slices.Clone(values[:len(names)]))
		}
		return give(entry)
	})
	return cmp.Or(err, broken)
}

// checkTimes fails for a time in another layout, since SQLite may have missorted it or filtered out others like it.
func (r *reader) checkTimes(values []any) error {
	for i, c := range r.columns {
		if text, ok := values[i].(string); ok && c.layout != "" && isPromised(text) && !c.hasShape(text) {
			return layoutError(text, c.layout)
		}
	}
	return nil
}

func (r *reader) read(ctx context.Context, query fragment, sink source.Sink, endsEarly bool) error {
	var failure error
	put := sink.Entries(r.name, r.input...)
	var entries iter.Seq[source.Entry] = func(give func(source.Entry) bool) { failure = r.fetch(ctx, query, give) }
	if !endsEarly { // under a limit, reading ahead might scan far for a row that is not needed
		entries = prefetch(entries)
	}
	for entry := range entries {
		if err := put(entry); err != nil {
			return err
		}
	}
	if failure != nil {
		return r.explain(failure)
	}
	return nil
}

func (r *reader) keyOf(values []any) (key string) {
	for i, at := range r.keyAt {
		if i > 0 {
			key += ", "
		}
		switch v := values[at].(type) {
		case int64:
			key += strconv.FormatInt(v, 10)
		case []byte:
			key += fmt.Sprintf("x'%x'", v)
		default:
			key += fmt.Sprint(v)
		}
	}
	return key
}

func (r *reader) withBooleans(values []any) []any {
	for i, c := range r.columns {
		if !c.isBoolean {
			continue
		}
		switch values[i] {
		case int64(0), 0.0:
			values[i] = false
		case int64(1), 1.0:
			values[i] = true
		}
	}
	return values
}

func document(value any) (string, error) {
	switch v := value.(type) {
	case string:
		return v, nil
	case []byte:
		if len(v) > 0 && v[0]&0x0F == 12 { // JSONB's type code for an object
			return "", errors.New("the column holds JSONB, not JSON text: read it through a view with json(column)")
		}
		return string(v), nil
	case nil:
		return "", errors.New("the column is NULL, not a JSON object")
	}
	return "", errors.New("the column holds a number, not a JSON object")
}
