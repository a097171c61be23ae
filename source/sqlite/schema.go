package sqlite

import (
	"context"
	"database/sql"

	"github.com/winnow/winnow/schema"
)

// Schema returns the schema of the rows of [Table], from what its columns can hold.
// Unless the table is STRICT, a column of numbers can hold text too.
func Schema(ctx context.Context, db *sql.DB, name string) (schema.Schema, error) {
	t, err := newStore(db, name, nil, nil).open(ctx)
	if err != nil {
		return schema.Schema{}, err
	}
	defer t.close()
	fields := schema.Fields{}
	for _, c := range t.columns {
		fields[c.name] = c.schema()
		if !c.noNulls {
			fields[c.name] = fields[c.name].Nullable()
		}
	}
	return schema.Object(fields), nil
}

func (c *column) schema() schema.Schema {
	text := schema.Union(schema.String(), schema.Time()) // SQLite has no type for times, and a BLOB is given as text
	switch {
	case c.isBoolean: // with numbers, "== 1" would be accepted and never match
		return schema.Union(schema.Bool(), text)
	case c.noText && c.declares("INT"):
		return schema.Integer()
	case c.noText:
		return schema.Number()
	case c.affinity == textual || c.onlyBlobs:
		return text
	}
	return schema.Union(text, schema.Number())
}
