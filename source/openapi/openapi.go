// Package openapi takes the schema of rows from an OpenAPI 3.0, 3.1 or 3.2
// document, for WithSchema in package winnow.
package openapi

import (
	"fmt"

	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/schema"
)

// An Option says where an operation's rows are.
type Option func(*settings)

type settings struct {
	at     string
	status *int
}

// At takes the rows from a path inside the response, such as "data.items", as At in package winnow does.
func At(path string) Option { return func(s *settings) { s.at = path } }

// Status takes the response for an HTTP status: that of the code, or else of its range, such as 4XX, or else the default.
func Status(code int) Option { return func(s *settings) { s.status = &code } }

// Schema returns the schema of the rows in an operation's response: the items
// of an array, or an object itself. The document is JSON or YAML, and the
// operation is an operationId, or a method and path such as "GET /users/{id}".
//
// Without [Status], the response is the first with JSON among 200, the other
// 2xx codes and 2XX or, if the operation has none of these, the default.
//
// Keywords mean what they do to [schema.FromJSONSchema], and a writeOnly property
// is absent. A $ref to another document is an error, and is never followed.
func Schema(document []byte, operation string, options ...Option) (schema.Schema, error) {
	var s settings
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	rows, err := s.rowType(document, operation)
	if err != nil {
		return schema.Schema{}, fmt.Errorf("OpenAPI: %w", err)
	}
	return schema.Schema(types.Wrap(types.Field{Type: rows})), nil
}

func (s settings) rowType(text []byte, name string) (*types.Type, error) {
	d, err := readDocument(text)
	if err != nil {
		return nil, err
	}
	op, err := d.operation(name)
	if err != nil {
		return nil, err
	}
	rows, err := s.rowTypeOf(d, op)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", quote(op.route), err)
	}
	return rows, nil
}

func (s settings) rowTypeOf(d *document, op operation) (*types.Type, error) {
	body, err := d.body(op, s.status)
	if err != nil {
		return nil, err
	}
	schemas, err := d.load(body)
	if err != nil {
		return nil, err
	}
	response, err := responseType(schemas)
	if err != nil {
		return nil, err
	}
	return rowsAt(response, s.at)
}
