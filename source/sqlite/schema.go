package sqlite

import (
	"context"
	"database/sql"

	"github.com/winnow/winnow/schema"
)

// Schema returns that of the rows of [Table], from the declared types of its
// columns. A table that is not STRICT may hold values of other types too.
func Schema(ctx context.Context, db *sql.DB, name string) (schema.Schema, error) {
	t, err := newStore(db, name, nil, nil).open(ctx)
	if err != nil {
		return schema.Schema{}, err
	}
	defer t.close()
	fields := schema.Fields{}
	for _, c := range t.columns {
		if fields[c.name] = c.schema(); !c.noNulls {
			fields[c.name] = fields[c.name].Nullable()
		}
	}
	return schema.Object(fields), nil
}

func (c *column) schema() schema.Schema {
	text := schema.Union(schema.String(), schema.Time()) // SQLite has no type for times
	switch {
	case c.isBoolean:
		return schema.Bool()
	case c.declares("DATE", "TIME"):
		return schema.Union(text, schema.Number())
	case c.declares("INT"):
		return schema.Integer()
	case c.declares("CHAR", "CLOB", "TEXT"):
		return text
	case c.declares("REAL", "FLOAT", "DOUBLE", "NUM", "DEC"):
		return schema.Number()
	}
	return schema.Union(text, schema.Number())
}
