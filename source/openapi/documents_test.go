package openapi_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/schema"
	"github.com/winnow/winnow/source/openapi"
)

const user = `{type: object, required: [name], properties: {name: {type: string}}}`

// responding returns a document whose operation "list" has these responses. In them and in the schemas, @A refers to the schema A.
func responding(version, responses, schemas string) string {
	return strings.ReplaceAll(fmt.Sprintf(`openapi: %s
paths:
  /users:
    get:
      operationId: list
      responses: {%s}
components:
  schemas: {User: %s, %s}
`, version, responses, user, schemas), "@", "#/components/schemas/")
}

func returning(version, body, schemas string) string {
	return responding(version, "200: "+jsonResponse(body), schemas)
}

func jsonResponse(body string) string { return "{content: {application/json: {schema: " + body + "}}}" }

// having returns a schema with one field, by which a test knows it.
func having(key string) string { return "{properties: {" + key + ": {}}}" }

// levels returns n entries, each formatted with its number and the next.
func levels(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func load(t *testing.T, document string, options ...openapi.Option) schema.Schema {
	t.Helper()
	s, err := openapi.Schema([]byte(document), "list", options...)
	require.NoError(t, err)
	return s
}

func fields(s schema.Schema) string {
	var all []string
	for path := range s.Paths() {
		all = append(all, path)
	}
	return strings.Join(all, " ")
}

func checkQuery(t *testing.T, s schema.Schema, text string) error {
	t.Helper()
	cond, err := winnow.ParseCond(text)
	require.NoError(t, err)
	return winnow.From([]winnow.Row{}).WithSchema(s).Where(cond).Err()
}

func checkRows(s schema.Schema, text string, options ...winnow.InputOption) error {
	_, err := winnow.FromBytes([]byte(text), options...).WithSchema(s).CheckRows().Rows(context.Background())
	return err
}
