package openapi_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source/openapi"
)

type list = []string

var schemaCases = []struct {
	reason, versions, body, schemas string
	fit, breaks                     list // rows
	accepted, refused               list // conditions
}{
	{
		reason: "an object is the row", versions: "3.0.3 3.1.0", body: `{$ref: "@User"}`,
		fit: list{`{"name":"Ada","more":1}`}, breaks: list{`{}`, `{"name":1}`},
		accepted: list{`name == "Ada"`, `more == 1`}, refused: list{`nmae == "Ada"`, `name > 1`},
	},
	{
		reason: "an array has the rows", versions: "3.0.3 3.1.0", body: `{type: array, nullable: true, items: {$ref: "@User"}}`,
		fit: list{`[{"name":"Ada"}]`}, breaks: list{`[{}]`}, refused: list{`nmae == "Ada"`},
	},
	{
		reason: "no type is stated", versions: "3.0.3 3.1.0", body: `{items: {properties: {name: {type: string}}}}`,
		fit: list{`{}`}, breaks: list{`{"name":1}`}, refused: list{`nmae == "Ada"`},
	},
	{
		reason: "one or many", versions: "3.0.3 3.1.0", body: `{oneOf: [{$ref: "@User"}, {type: array, items: {required: [size], type: object}}]}`,
		fit: list{`{"name":"Ada"}`, `{"size":1}`}, breaks: list{`{}`}, refused: list{`szie == 1`},
	},
	{reason: "no schema", versions: "3.0.3 3.1.0", body: `null`, fit: list{`{"a":1}`}, accepted: list{`a.b > 1`}},
	{
		reason: "nullable", versions: "3.0.3 3.1.0",
		body: `{properties: {a: {type: string, enum: [x], nullable: true}, b: {nullable: true, allOf: [{$ref: "@User"}]}, c: {$ref: "@User", nullable: true}, d: {$ref: "@User"}}}`,
		fit:  list{`{"a":null,"b":null,"c":null}`}, breaks: list{`{"d":null}`, `{"c":{}}`}, refused: list{`b.nmae == "A"`, `c.nmae == "A"`, `a == "y"`},
	},
	{
		reason: "null as a type", versions: "3.1.0",
		body: `{properties: {a: {type: [string, "null"]}, b: {type: [string, null]}, c: {oneOf: [{$ref: "@User"}, {type: "null"}]}, d: {anyOf: [{$ref: "@User"}, {const: null}]}}}`,
		fit:  list{`{"a":null,"b":null,"c":null,"d":null}`}, breaks: list{`{"a":1}`, `{"b":1}`, `{"c":1}`, `{"d":1}`}, refused: list{`c.nmae == "A"`, `d.nmae == "A"`},
	},
	{
		reason: "allOf merges", versions: "3.0.3 3.1.0", body: `{allOf: [{$ref: "@User"}, {required: [size], properties: {size: {type: integer}}}]}`,
		fit: list{`{"name":"Ada","size":1}`}, breaks: list{`{"name":"Ada"}`, `{"size":1}`},
		accepted: list{`name == "Ada" and size > 1`}, refused: list{`nmae == "Ada"`, `szie > 1`},
	},
	{
		reason: "oneOf unites", versions: "3.0.3 3.1.0", body: `{oneOf: [{$ref: "@Cat"}, {$ref: "@Dog"}], discriminator: {propertyName: kind, mapping: {cat: "./cat.yaml"}}}`,
		schemas: `Cat: {properties: {kind: {enum: [cat]}, lives: {type: integer}}}, Dog: {properties: {kind: {enum: [dog]}, breed: {type: string}}}`,
		fit:     list{`{"kind":"cat","lives":9}`, `{"kind":"dog","breed":"pug"}`}, breaks: list{`{"kind":"cat","lives":"9"}`},
		accepted: list{`lives > 1 or breed == "pug"`}, refused: list{`kind == "cow"`, `bread == "pug"`},
	},
	{
		reason: "a required cycle", versions: "3.0.3 3.1.0", body: `{$ref: "@Node"}`,
		schemas: `Node: {type: object, required: [next], properties: {size: {type: number}, next: {$ref: "@Node", nullable: true}}}`,
		fit:     list{`{"next":{"next":null}}`}, breaks: list{`{"next":{"next":{}}}`},
		accepted: list{`next.next.next.size > 1`}, refused: list{`next.next.next.szie > 1`},
	},
	{
		reason: "a cycle through allOf", versions: "3.0.3 3.1.0", body: `{$ref: "@A"}`, schemas: `A: {allOf: [{$ref: "@A"}, {$ref: "@User"}]}`,
		fit: list{`{"name":"Ada"}`}, breaks: list{`{}`},
	},
	{
		reason: "keywords beside a $ref count", versions: "3.1.0 3.1.9 3.2.0", body: `{$ref: "@User", required: [size], allOf: [{required: [kind]}]}`,
		fit: list{`{"name":"Ada","size":1,"kind":1}`}, breaks: list{`{"name":"Ada","kind":1}`, `{"name":"Ada","size":1}`, `{"size":1,"kind":1}`},
	},
	{reason: "but not in 3.0", versions: "3.0.3 3.0", body: `{$ref: "@User", required: [size]}`, fit: list{`{"name":"Ada"}`}},
	{
		reason: "writeOnly is absent", versions: "3.0.3 3.1.0",
		body:    `{required: [id, password, token, pin], properties: {id: {readOnly: true}, password: {writeOnly: true}, token: {$ref: "@Secret"}, pin: {nullable: true, allOf: [{$ref: "@Secret"}]}}}`,
		schemas: `Secret: {type: string, writeOnly: true}`,
		fit:     list{`{"id":1}`}, breaks: list{`{}`, `{"id":1,"password":"x"}`}, refused: list{`password == "x"`, `token == "x"`, `pin == "x"`},
	},
	{
		reason: "though another part requires it", versions: "3.0.3 3.1.0",
		body: `{properties: {safe: {items: {allOf: [{$ref: "@User"}, {properties: {name: {writeOnly: true}}}]}}, plain: {$ref: "@User"}}}`,
		fit:  list{`{"safe":[{}]}`}, breaks: list{`{"plain":{}}`},
	},
	{reason: "writeOnly is for properties", versions: "3.0.3", body: `{writeOnly: true, allOf: [{$ref: "@User"}]}`, fit: list{`{"name":"Ada"}`}},
	{
		reason: "boolean schemas and $defs", versions: "3.1.0", body: `{$ref: "@A"}`,
		schemas: `A: {properties: {yes: true, no: false, blank: null, size: {$ref: "@A/$defs/a~1b%20c/oneOf/0"}}, $defs: {a/b c: {oneOf: [{type: number}]}}}`,
		fit:     list{`{"yes":[],"blank":1,"size":1}`}, breaks: list{`{"no":1}`, `{"size":"1"}`},
	},
	{
		reason: "other keys", versions: "3.0.3 3.1.0",
		body: `{additionalProperties: false, properties: {scores: {additionalProperties: {type: number}}, open: {additionalProperties: true, properties: {name: {}}}}}`,
		fit:  list{`{"scores":{"a":1}}`}, breaks: list{`{"more":1}`, `{"scores":{"a":"1"}}`},
		accepted: list{`open.nmae == 1`}, refused: list{`more == 1`, `scores.a == "1"`},
	},
	{
		reason: "what is not modelled widens", versions: "3.1.0",
		body: `{additionalProperties: false, patternProperties: {^x: true}, properties: {pair: {prefixItems: [{type: string}], items: false}, n: {minimum: 5, not: {$ref: "no.yaml"}}}}`,
		fit:  list{`{"x1":1,"pair":["a"],"n":1}`},
	},
	{
		reason: "formats and enums", versions: "3.0.3 3.1.0",
		body:     `{properties: {at: {type: string, format: date-time}, day: {type: string, enum: [2026-03-01]}, on: {enum: [yes, off]}, id: {type: integer, enum: [9007199254740993]}, n: {const: 0}}}`,
		fit:      list{`{"at":"2026-03-01T12:00:00Z","day":"2026-03-01","on":"off","id":9007199254740993,"n":0}`},
		breaks:   list{`{"at":"soon"}`, `{"day":"2026-03-02"}`, `{"n":1}`},
		accepted: list{`at > now-1h`, `id == 9007199254740993`},
	},
	{
		reason: "a string's enum keeps its spellings", versions: "3.0.3 3.1.0",
		body:     `{properties: {a: {type: string, enum: &codes [010, 2024_01, 1.10, 1e3, true]}, b: {type: integer, enum: *codes}, c: {type: [string, null], enum: [007, null]}, d: {const: 01, type: string}}}`,
		fit:      list{`{"a":"010","b":10,"c":"007","d":"01"}`, `{"a":"2024_01","c":null}`, `{"a":"1.10"}`, `{"a":"1e3"}`, `{"a":"true"}`},
		breaks:   list{`{"a":"8"}`, `{"a":"10"}`, `{"a":10}`, `{"b":8}`, `{"b":202401}`, `{"c":"null"}`},
		accepted: list{`a in ["010", "2024_01"]`},
	},
	{
		reason: "numbers are those of YAML 1.2", versions: "3.0.3 3.1.0",
		body:   `{required: [010], properties: {010: {enum: [010, -012, 00, 0o17, 0x1F, 1_000, 0b11, 1_0.5, -0x2, 1:30]}}}`,
		fit:    list{`{"010":10}`, `{"010":-12}`, `{"010":0}`, `{"010":15}`, `{"010":31}`, `{"010":"1_000"}`, `{"010":"0b11"}`, `{"010":"1_0.5"}`, `{"010":"-0x2"}`, `{"010":"1:30"}`},
		breaks: list{`{}`, `{"010":8}`, `{"010":1000}`, `{"010":3}`, `{"010":10.5}`},
	},
	{
		reason: "a discriminator loses no row of a subtype", versions: "3.0.3 3.1.0", body: `{$ref: "@Pet"}`,
		schemas: `Pet: {properties: {kind: {type: string}}, discriminator: {propertyName: kind}}, Cat: {allOf: [{$ref: "@Pet"}, {properties: {lives: {type: integer}}}]}`,
		fit:     list{`{"kind":"Cat","lives":9}`}, accepted: list{`kind == "Cat" and lives > 1`},
	},
	{
		reason: "fields named as keywords, or by number", versions: "3.0.3 3.1.0",
		body: `{required: [404], properties: {404: {required: true}, $ref: {type: string}, id: {$ref: "@User"}, type: {example: {$ref: no.yaml}}}}`,
		fit:  list{`{"404":1,"$ref":"a","type":1}`}, breaks: list{`{}`, `{"404":1,"$ref":1}`, `{"404":1,"id":1}`},
	},
}

func TestSchemas(t *testing.T) {
	for _, c := range schemaCases {
		for version := range strings.FieldsSeq(c.versions) {
			t.Run(c.reason+"/"+version, func(t *testing.T) {
				s := load(t, returning(version, c.body, c.schemas))
				for _, row := range c.fit {
					assert.NoError(t, checkRows(s, row), row)
				}
				for _, row := range c.breaks {
					assert.ErrorContains(t, checkRows(s, row), "the schema", row)
				}
				for _, cond := range c.accepted {
					assert.NoError(t, checkQuery(t, s, cond), cond)
				}
				for _, cond := range c.refused {
					assert.Error(t, checkQuery(t, s, cond), cond)
				}
			})
		}
	}
}

func TestAtMeansWhatItDoesToAQuery(t *testing.T) {
	const users = `{type: array, nullable: true, items: {$ref: "@User"}}`
	for _, c := range []struct{ at, body, response string }{
		{"", users, `[ROW]`},
		{".", users, `[ROW]`},
		{"data", `{properties: {data: ` + users + `}}`, `{"data":[ROW]}`},
		{"data", `{properties: {data: {$ref: "@User"}}}`, `{"data":ROW}`},
		{"data", `{type: array, items: {properties: {data: ` + users + `}}}`, `[{"data":[ROW]}]`},
		{"data", `{oneOf: [{properties: {data: ` + users + `}}, {properties: {error: {}}}]}`, `{"data":[ROW]}`},
		{"data.items", `{allOf: [{properties: {data: {type: object}}}, {properties: {data: {properties: {items: ` + users + `}}}}]}`, `{"data":{"items":[ROW]}}`},
		{"data.items", `{properties: {data.items: ` + users + `}}`, `{"data.items":[ROW]}`},
		{`["a b"]`, `{properties: {a b: ` + users + `}}`, `{"a b":[ROW]}`},
		{"edges.node", `{properties: {edges: {type: array, items: {properties: {node: {$ref: "@User"}}}}}}`, `{"edges":[{"node":ROW}]}`},
		{"pages[0]", `{properties: {pages: {type: array, items: ` + users + `}}}`, `{"pages":[[ROW]]}`},
		{"anything", `{type: object, additionalProperties: ` + users + `}`, `{"anything":[ROW]}`},
	} {
		t.Run(c.response, func(t *testing.T) {
			s := load(t, returning("3.0.3", c.body, ""), openapi.At(c.at))
			require.Equal(t, "name", fields(s))
			assert.ErrorContains(t, checkQuery(t, s, `nmae == "Ada"`), "did you mean name?")
			assert.NoError(t, checkRows(s, strings.ReplaceAll(c.response, "ROW", `{"name":"Ada"}`), winnow.At(c.at)))
			assert.ErrorContains(t, checkRows(s, strings.ReplaceAll(c.response, "ROW", `{"name":1}`), winnow.At(c.at)), "the schema has string")
		})
	}
}

func TestAtInAnUndescribedObjectAllowsAnything(t *testing.T) {
	assert.Equal(t, "any", load(t, returning("3.0.3", `{type: object}`, ""), openapi.At("data")).String())
}
