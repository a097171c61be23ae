package openapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/winnow/winnow/source/openapi"
)

type options = []openapi.Option

func answering(id, key string) string {
	return "{operationId: " + id + ", responses: {200: " + jsonResponse(having(key)) + "}}"
}

var service = `openapi: 3.1.0
paths:
  x-note: {get: ` + answering("getUser", "note") + `}
  /users/{id}: {get: ` + answering("getUser", "got") + `, put: ` + answering("save", "put") + `}
  /teams: {$ref: "#/components/pathItems/Teams", post: ` + answering("save", "posted") + `}
  /old: {get: {operationId: 7, responses: {200: {$ref: "#/components/responses/Old"}}}}
components:
  pathItems: {Teams: {get: ` + answering("list teams", "teams") + `}}
  responses: {Old: {$ref: "#/paths/~1users~1%7Bid%7D/get/responses/200"}}
`

func TestOperations(t *testing.T) {
	for operation, want := range map[string]string{
		"getUser": "got", "GET /users/{id}": "got", " put  /users/{id} ": "put", "list teams": "teams", "POST /teams": "posted", "7": "got",
	} {
		s, err := openapi.Schema([]byte(service), operation, nil)
		require.NoError(t, err, operation)
		assert.Equal(t, want, fields(s), operation)
	}
	for operation, want := range map[string]string{
		"getUsers":        `unknown operation "getUsers"; did you mean "getUser"?`,
		"GET /user/{id}":  `unknown operation "GET /user/{id}"; did you mean "GET /users/{id}"?`,
		"DELETE /nothing": `unknown operation "DELETE /nothing"; the document has "GET /old", "GET /teams", "POST /teams", "GET /users/{id}", "PUT /users/{id}"`,
		"save":            `operation "save" is ambiguous; name one of "POST /teams", "PUT /users/{id}"`,
	} {
		_, err := openapi.Schema([]byte(service), operation)
		assert.EqualError(t, err, "OpenAPI: "+want)
	}
}

func TestResponses(t *testing.T) {
	for _, c := range []struct {
		codes   string
		options options
		want    string
	}{
		{"default 2XX 201 200", nil, "200"},
		{"default 2XX 206 201", nil, "201"},
		{"default 2XX 404", nil, "2XX"},
		{"default 2xx", nil, "2xx"},
		{"default 404", nil, "default"},
		{"200 404 4XX default", options{openapi.Status(404)}, "404"},
		{"200 404 4XX default", options{openapi.Status(410)}, "4XX"},
		{"200 404 4XX default", options{openapi.Status(500)}, "default"},
	} {
		var responses string
		for code := range strings.FieldsSeq(c.codes) {
			responses += code + ": " + jsonResponse(having("of"+code)) + ", "
		}
		assert.Equal(t, "of"+c.want, fields(load(t, responding("3.0.3", responses, ""), c.options...)), c.codes)
	}
	assert.Equal(t, "name", fields(load(t, responding("3.0.3", "200: {content: {text/csv: {}}}, 201: "+jsonResponse(user), ""))))
}

func TestMediaTypes(t *testing.T) {
	for wanted, other := range map[string]string{
		"application/json": "application/hal+json", "Application/JSON ; charset=utf-8": "*/*", "application/vnd.api+json": "application/x-ndjson",
		"text/json": "text/csv", "application/x-ndjson": "*/*", "application/jsonl": "*/*", "application/x-jsonlines": "*/*",
		"application/*": "*/*", "*/*": "application/xml",
	} {
		content := fmt.Sprintf(`200: {content: {%q: {schema: %s}, %q: {schema: %s}}}`, other, having("other"), wanted, user)
		assert.Equal(t, "name", fields(load(t, responding("3.0.3", content, ""))), wanted)
	}
	undescribed := `200: {content: {application/json: {}, application/hal+json: {schema: ` + user + `}}}`
	assert.Equal(t, "name", fields(load(t, responding("3.0.3", undescribed, ""))))
}

func TestVersion32(t *testing.T) {
	document := responding("3.2.0", `200: {content: {application/jsonl: {$ref: "@Lines"}}}`, `Lines: {itemSchema: {$ref: "@User"}}`)
	assert.Equal(t, "name", fields(load(t, strings.Replace(document, "get:", "query:", 1))))
}

func TestDocumentsAsTheyAreSaved(t *testing.T) {
	for form, text := range map[string]string{
		"YAML": "---\n# Users\n" + returning("3.0", having("naïve"), ""),
		"YAML with aliases": "x-base: &base " + having("naïve") + "\nx-ok: &ok 200\n" +
			responding("3.1", "*ok : "+jsonResponse("{<<: *base, type: object}"), ""),
		"JSON": "{\n\t" + `"openapi": "3.0.3", "info": {"title": "\ud83d\ude00", "title": 1e999}, "paths": {"\/users": {"get": {"operationId": "list",
			"responses": {"200": {"content": {"application/json": {"schema": {"properties": {"naïve": {}}}}}}}}}}}`,
	} {
		little, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		big, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for saved, document := range map[string]string{
			"plain": text, "BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16LE": little, "UTF-16BE": big,
		} {
			t.Run(form+"/"+saved, func(t *testing.T) { assert.Equal(t, "naïve", fields(load(t, document))) })
		}
	}
}

func TestUnrelatedFlawsAreNoObstacle(t *testing.T) {
	document := responding("3.0.3", `404: {$ref: no.yaml}, 200: {headers: {A: {$ref: "#/no"}}, content: {application/json: {schema: {$ref: "@User"}}}}`,
		`A: {$ref: no.yaml}, B: {$ref: "@B"}, C: {type: 7, properties: [1]}, D: {$ref: "@No"}, E: 1, E: 2`)
	document = strings.Replace(document, "paths:\n", "info: []\npaths:\n  /a: {$ref: no.yaml}\n  /b: 1\n  /c: {get: []}\n", 1)
	assert.Equal(t, "name", fields(load(t, document)))
}

var errorCases = []struct {
	document string
	options  options
	want     string
}{
	{"", nil, `no "openapi" field`},
	{"[1]", nil, `no "openapi" field`},
	{`{"swagger": "2.0", "paths": {}}`, nil, "the document is Swagger 2"},
	{"openapi: 3.10.0", nil, `version "3.10.0", not 3.0, 3.1 or 3.2`},
	{"openapi: 3.0.3\npaths:\n  a: b: c\n", nil, "line 3"},
	{`{"openapi": "3.0.3"`, nil, "cannot be read as JSON or YAML"},
	{"openapi: 3.0.3\nx: &a [*a]", nil, "cannot be read as JSON or YAML"},
	{"openapi: 3.0.3\nx: &a {<<: *a}", nil, "cannot be read as JSON or YAML"},
	{"openapi: 3.0.3", nil, `unknown operation "list"; the document has none`},
	{"openapi: 3.0.3\npaths: {/a: {$ref: a.yaml}}", nil, `unless it is in a path that cannot be read: at "#/paths/~1a": $ref "a.yaml" is in another document`},
	{responding("3.0.3", "404: {}", ""), nil, `"GET /users": no response for success; the operation has "404"`},
	{responding("3.0.3", "200: {content: {text/csv: {}}}", ""), nil, `no JSON response for success; the media types of "200" are "text/csv"`},
	{responding("3.0.3", "204: {}, default: "+jsonResponse(user), ""), nil, `no JSON response for success; the media types of "204" are none`},
	{responding("3.0.3", `200: {$ref: "#/paths/~1users/get/responses/200"}`, ""), nil, "$ref leads into a loop"},
	{responding("3.2.0", "200: {content: {application/json: {$ref: no.yaml}}}", ""), nil, "is in another document"},
	{returning("3.0.3", user, ""), options{openapi.Status(404)}, `no response for status 404; the operation has "200"`},
	{returning("3.0.3", user, ""), options{openapi.Status(0)}, "the Status option is 0"},
	{returning("3.0.3", "{type: array, items: {type: string}}", ""), nil, "rows must be objects, but the type of the response is array of string"},
	{returning("3.0.3", "{type: array, items: {type: array, items: "+user+"}}", ""), nil, "is array of array of object"},
	{returning("3.1.0", "false", ""), nil, "is nothing"},
	{returning("3.0.3", user, ""), options{openapi.At("name")}, `the type of "name" is string`},
	{returning("3.0.3", user, ""), options{openapi.At("nmae")}, "did you mean name?"},
	{returning("3.0.3", user, ""), options{openapi.At("data")}, `the path "data" for At: unknown field data; the fields there are name`},
	{returning("3.0.3", user, ""), options{openapi.At("name.first")}, "the type of name is string, with no fields"},
	{returning("3.0.3", user, ""), options{openapi.At("a..b")}, `the path "a..b" for At: `},
	{returning("3.0.3", user, ""), options{openapi.At("len(name)")}, `the path "len(name)" for At: `},
	{returning("3.0.3", `{$ref: "@A"}`, `A: {$ref: "@B"}, B: {$ref: "@A"}`), nil, `loop of "#/components/schemas/A", "#/components/schemas/B"`},
	{returning("3.1.0", `{properties: {a: {$ref: "@A"}}}`, `A: {$ref: "@A", description: itself}`), nil, `schema/properties/a": $ref leads into a loop`},
	{returning("3.0.3", `{$ref: "@A"}`, `A: {items: {$ref: "@No"}}`), nil, `at "#/components/schemas/A/items": $ref "#/components/schemas/No" leads to nothing`},
	{returning("3.1.0", `{$ref: "#user"}`, ""), nil, `$ref "#user" must begin with "#/"`},
	{returning("3.0.3", `{$ref: 1}`, ""), nil, "$ref must be a string"},
	{returning("3.0.3", `{$ref: "@A"}`, `A: {properties: {a: {type: int}}}`), nil, `at "#/components/schemas/A/properties/a": unknown type "int"`},
	{returning("3.0.3", `{$ref: "@A"}`, `A: {enum: 1}`), nil, `at "#/components/schemas/A": `},
	{returning("3.0.3", `{items: string}`, ""), nil, `a schema is an object or a boolean, not the string "string"`},
	{returning("3.0.3", `{allOf: {}}`, ""), nil, `allOf": this must be an array of schemas`},
	{returning("3.0.3", `{properties: []}`, ""), nil, `properties": this must be an object of schemas`},
}

func TestErrors(t *testing.T) {
	for _, c := range errorCases {
		_, err := openapi.Schema([]byte(c.document), "list", c.options...)
		assert.ErrorContains(t, err, c.want, c.document)
	}
}

func TestOtherDocumentsAreNeverRead(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a $ref was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "user.yaml")
	require.NoError(t, os.WriteFile(file, []byte(user), 0o600))

	for _, ref := range []string{server.URL + "/user.yaml", server.URL + "/all.yaml#/User", file, "file://" + file} {
		_, err := openapi.Schema([]byte(returning("3.1.0", fmt.Sprintf("{items: {$ref: %q}}", ref), "")), "list")
		assert.ErrorContains(t, err, "is in another document, which is never read", ref)
	}
}
