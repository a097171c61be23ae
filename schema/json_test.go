package schema

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/jsontext"
)

var documents = []struct {
	reason, document string
	fit, breaks      []string
}{
	{"true", `true`, []string{`1`, `{"a":[]}`}, nil},
	{"false", `false`, nil, []string{`null`, `{}`}},
	{"types", "\uFEFF" + `{"type":["integer","null"]}`, []string{`1`, `1.0`, `1e30`, `null`}, []string{`1.5`, `"1"`}},
	{"nullable", `{"type":"string","enum":["a"],"nullable":true}`, []string{`"a"`, `null`}, []string{`"b"`}},
	{"enum and const", `{"type":["number","array"],"enum":[1,2,"a",[1]],"allOf":[{"anyOf":[{"const":2},{"const":[1]}]}]}`, []string{`2`, `[1]`}, []string{`1`, `"a"`}},
	{"times", `{"type":["string","boolean"],"format":"date-time"}`, []string{`"2026-03-01T12:00:00Z"`, `"2016-12-31T23:59:60Z"`, `"0001-01-01T00:00:00+01:00"`, `true`}, []string{`"soon"`}},
	{"keywords apply to their own kind", `{"required":["a"],"items":false}`, []string{`1`, `[]`, `{"a":null}`}, []string{`{}`, `[1]`}},
	{"objects are open", `{"properties":{"a":{"type":"number"}}}`, []string{`{"b":"x"}`}, []string{`{"a":"x"}`}},
	{"unless closed", `{"properties":{"a":true},"additionalProperties":false}`, []string{`{"a":1}`}, []string{`{"b":1}`}},
	{"or typed", `{"properties":{"a":true},"additionalProperties":{"type":"null"}}`, []string{`{"a":1,"b":null}`}, []string{`{"b":1}`}},
	{
		"allOf", `{"allOf":[{"properties":{"a":{"type":"number"}},"required":["a"]},{"properties":{"a":{"type":["integer","string"]},"b":true}}]}`,
		[]string{`{"a":1,"b":1}`}, []string{`{"a":1.5}`, `{"a":"x"}`, `{"b":1}`},
	},
	{
		"oneOf keeps its members apart", `{"type":"object","oneOf":[{"properties":{"k":{"const":"n"},"v":{"type":"number"}}},{"properties":{"k":{"const":"s"},"v":{"type":"string"}}}]}`,
		[]string{`{"k":"n","v":1}`, `{"k":"s","v":"x"}`}, []string{`{"k":"n","v":"x"}`, `1`},
	},
	{
		"a cycle", `{"$ref":"#/$defs/a~1b%20c","$defs":{"a/b c":{"type":"object","properties":{"next":{"$ref":"#"},"n":{"$ref":"#/$defs/l/0"}}},"l":[{"type":"number"}]}}`,
		[]string{`{"next":{"next":{"n":1}}}`}, []string{`{"next":{"next":{"n":"x"}}}`},
	},
	{"a loop of references", `{"$ref":"#/$defs/a","$defs":{"a":{"anyOf":[{"$ref":"#"}]}}}`, []string{`1`}, nil},
	{"a reference has siblings", `{"$ref":"#/$defs/a","type":"number","$defs":{"a":true}}`, []string{`1`}, []string{`"x"`}},
	{"but not in draft 7", `{"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#/definitions/a","type":"number","definitions":{"a":true}}`, []string{`"x"`}, nil},

	{"other documents widen", `{"items":{"$ref":"other.json#/a"}}`, []string{`[1,"x"]`}, nil},
	{"bounds widen", `{"type":"number","minimum":5,"not":{"const":1},"if":true,"then":false}`, []string{`1`}, []string{`"x"`}},
	{"patternProperties widens", `{"patternProperties":{"^x":true},"additionalProperties":false}`, []string{`{"x1":1}`}, nil},
	{"prefixItems widens", `{"prefixItems":[{"type":"string"}],"items":false}`, []string{`["a"]`}, nil},
	{"a tuple widens", `{"items":[{"type":"string"},{"type":"number"}]}`, []string{`["a",1]`}, nil},
	{
		"a part with an id of its own widens its references", `{"$defs":{"a":false},"items":{"$id":"inner","$defs":{"a":true},"items":{"$ref":"#/$defs/a"}}}`,
		[]string{`[[1]]`}, nil,
	},
}

func load(t *testing.T, document string) Schema {
	s, err := FromJSONSchema([]byte(document))
	require.NoError(t, err)
	return s
}

func store(t *testing.T, s Schema) string {
	text, err := json.Marshal(s)
	require.NoError(t, err)
	return string(text)
}

func TestFromJSONSchemaAndBack(t *testing.T) {
	for _, c := range documents {
		t.Run(c.reason, func(t *testing.T) {
			first := load(t, c.document)
			for _, s := range []Schema{first, load(t, store(t, first))} {
				for _, text := range c.fit {
					assert.Empty(t, offence(s, text), text)
				}
				for _, text := range c.breaks {
					assert.NotEmpty(t, offence(s, text), text)
				}
			}
		})
	}
}

func TestMalformedDocuments(t *testing.T) {
	for document, want := range map[string]string{
		``:                                      "cut short",
		`type: object`:                          "unexpected",
		`[]`:                                    `at "#": a schema is an object or a boolean, not an array`,
		`{"properties":{"a":{"type":"int"}}}`:   `at "#/properties/a": "type" has the string "int", and takes null, boolean`,
		`{"anyOf":{}}`:                          `"anyOf" must be an array, not an object`,
		`{"items":{"$ref":"#/definitions/no"}}`: `at "#/items": "$ref" is "#/definitions/no", where the document has nothing`,
	} {
		_, err := FromJSONSchema([]byte(document))
		assert.ErrorContains(t, err, want)
	}
}

// What a release has stored must open in every later one.
func TestTheStoredForm(t *testing.T) {
	type node struct {
		Next *node `json:"next"`
	}
	s := Object(Fields{
		"id": Union(Integer(), String()), "at": Time().Nullable().Optional(), "role": Enum("a", "b").Nullable(), "tags": Array(Bool()),
		"scores": Map(Number()), "extra": Object(Fields{"x": Any()}).Open(), "list": Of[node](),
	})
	golden, err := os.ReadFile("testdata/stored.json")
	require.NoError(t, err)
	assert.JSONEq(t, string(golden), store(t, s))
	var loaded Schema
	require.NoError(t, json.Unmarshal(golden, &loaded))
	assert.Equal(t, `at? time | null; extra object; extra.x any; id string | integer; list object; list.next object | null; `+
		`role "a" | "b" | null; scores object; tags array of boolean`, listing(loaded))
	assert.Empty(t, offence(loaded, `{"id":1,"role":null,"tags":[],"scores":{"a":1},"extra":{"x":1,"y":2},"list":{"next":{"next":null}}}`))
}

// Done in full, each of these would take 2^40 steps or more.
func TestExponentialDocumentsAndValues(t *testing.T) {
	var defs, choices []string
	for i := range 60 {
		defs = append(defs, fmt.Sprintf(`"%d":{"allOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1))
		choices = append(choices, fmt.Sprintf(`{"anyOf":[{"required":["a%d"]},{"required":["b"]}]}`, i))
	}
	assert.Empty(t, offence(load(t, `{"$ref":"#/$defs/0","$defs":{"60":{"type":"number"},`+strings.Join(defs, ",")+`}}`), `1`))
	assert.Empty(t, offence(load(t, `{"allOf":[`+strings.Join(choices, ",")+`]}`), `{"b":1}`))

	arrays := load(t, `{"anyOf":[`+strings.Repeat(`{"type":"array","items":{"$ref":"#"}},`, 500)+`false]}`)
	assert.Less(t, len(offence(arrays, `1`)), 500)

	expression := load(t, `{"type":"object","anyOf":[{"properties":{"a":{"$ref":"#"},"op":{"const":"+"}}},{"properties":{"a":{"$ref":"#"},"op":{"const":"-"}}}]}`)
	assert.Equal(t, strings.Repeat("a.", 59)+"a: the schema has object, not the number 1", offence(expression, strings.Repeat(`{"op":"-","a":`, 60)+"1"+strings.Repeat("}", 60)))
}

func FuzzJSONSchema(f *testing.F) {
	for _, c := range documents {
		for _, value := range append(c.fit, c.breaks...) {
			f.Add(c.document, value)
		}
	}
	f.Fuzz(func(t *testing.T, document, value string) {
		s, err := FromJSONSchema([]byte(document))
		value, problem := jsontext.Check(value)
		if err != nil || problem != "" {
			return
		}

		assert.Equal(t, offence(s, value) == "", offence(load(t, store(t, s)), value) == "", "storing changes nothing")
	})
}

func TestADeepSchemaLoadsOnceStored(t *testing.T) {
	s := Number()
	for range 1000 {
		s = Object(Fields{"a": s.Optional()})
	}
	assert.Equal(t, "a.a: the schema has object, not null", offence(load(t, store(t, s)), `{"a":{"a":null}}`))
}
