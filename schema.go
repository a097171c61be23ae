package winnow

import (
	"errors"
	"reflect"

	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/schema"
	"github.com/winnow/winnow/source"
)

// WithSchema says what the input's rows look like, wherever in the chain it
// stands. [Query.Err] then reports every step that makes no sense for them,
// such as one with a misspelled field. The answer to a query that passes is
// unchanged, and rows are not checked: see [Query.CheckRows].
//
// A query over structs has the schema of their type, which this replaces.
// schema.Any() allows everything.
func (q Query) WithSchema(s schema.Schema) Query {
	q.run.RowType = types.Unwrap(types.Handle(s)).Rows()
	return q
}

// CheckRows makes every row of the input that breaks the query's schema a bad
// row, whichever fields the query reads.
func (q Query) CheckRows() Query {
	q.run.CheckRows = true
	return q
}

// WithSchema is [Query.WithSchema] as an option of [Compile].
func WithSchema(s schema.Schema) InputOption { return func(f *source.Format) { f.Schema = &s } }

// CheckRows is [Query.CheckRows] as an option of [Compile].
func CheckRows() InputOption { return func(f *source.Format) { f.CheckRows = true } }

// structType returns the type of rows that are structs, and else nil. typ may be nil.
func structType(typ reflect.Type) *types.Type {
	if typ == nil || pointee(typ).Kind() != reflect.Struct {
		return nil
	}
	return types.RowsOfGo(typ)
}

// mistakes returns those that the schema shows, and the one that a call has recorded.
func (q Query) mistakes() error {
	if q.run.RowType != nil {
		if ofType := q.run.CheckTypes(); ofType != nil {
			return refusal(errors.Join(ofType, q.err))
		}
	} else if q.run.CheckRows && q.err == nil {
		return errors.New("CheckRows needs a schema: add WithSchema")
	}
	return q.err
}
