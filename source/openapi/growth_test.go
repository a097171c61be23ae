package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/source/openapi"
)

// chained returns a document with n schemas, each formatted with its number and the next, that end in a user.
func chained(n int, format string) string {
	return returning("3.1.0", `{$ref: "@S0"}`, levels(n, "S%[1]d: "+format+", ")+fmt.Sprintf("S%d: %s", n, user))
}

const diamond = `{type: object, properties: {left: {$ref: "@S%[2]d"}, right: {$ref: "@S%[2]d"}}}`

func TestDeepAndDiamondShapedDocumentsLoad(t *testing.T) {
	for shape, document := range map[string]string{
		"diamonds":                    chained(2000, diamond),
		"diamonds outside components": strings.ReplaceAll(chained(100, diamond), "components", "x-parts"),
		"diamonds of allOf":           chained(100, `{allOf: [{$ref: "@S%[2]d"}, {$ref: "@S%[2]d"}]}`),
		"diamonds of oneOf":           chained(100, `{oneOf: [{$ref: "@S%[2]d"}, {$ref: "@S%[2]d"}]}`),
		"diamonds with cycles":        chained(100, `{properties: {a: {$ref: "@S%[2]d"}, b: {$ref: "@S%[2]d"}, c: {$ref: "@S0"}}}`),
		"$refs with keywords":         chained(2000, `{$ref: "@S%[2]d", type: object}`),
		"many $refs to a wide schema": returning("3.1.0", "{properties: {"+levels(4000, `a%[1]d: {$ref: "@W"}, `)+"}}", "W: {properties: {"+levels(4000, `b%[1]d: {}, `)+"}}"),
		"nesting":                     returning("3.0.3", strings.Repeat("{properties: {a: ", 2000)+"{}"+strings.Repeat("}}", 2000), ""),
	} {
		t.Run(shape, func(t *testing.T) { assert.NoError(t, checkRows(load(t, document), `{"name":"Ada"}`)) })
	}
	assert.ErrorContains(t, checkQuery(t, load(t, chained(100, diamond)), `left.right.lfet == null`), "did you mean left.right.left?")
}

func TestDocumentsPastTheLimits(t *testing.T) {
	for _, c := range []struct{ document, want string }{
		{"a0: &a0 [x]\n" + levels(100, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n"), "aliases expand too far"},
		{"a0: &a0 {x: 1}\n" + levels(100, "a%[2]d: &a%[2]d {<<: [*a%[1]d, *a%[1]d]}\n"), "aliases expand too far"},
		{"a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a, ", 1000) + "]", "aliases expand too far"},
		{strings.Repeat("[", 100_000), "depth"},
		{chained(1000, `{$ref: "@S%[2]d"}`), "$ref leads through more than 100 others"},
	} {
		_, err := openapi.Schema([]byte(c.document), "list")
		assert.ErrorContains(t, err, c.want)
	}
}

func FuzzSchema(f *testing.F) {
	f.Add(service, "GET /teams", "teams")
	for _, c := range schemaCases {
		f.Add(returning("3.1.0", c.body, c.schemas), "list", "")
	}
	f.Fuzz(func(t *testing.T, document, operation, at string) {
		s, err := openapi.Schema([]byte(document), operation, openapi.At(at))
		if err != nil {
			assert.NotContains(t, err.Error(), "JSON Schema: at", "an error names a place in the user's document")
			return
		}
		_ = checkRows(s, `{"name":"Ada","next":{"a":[1]}}`)
	})
}

func BenchmarkSchema(b *testing.B) {
	for _, n := range []int{10, 1000} {
		document := []byte(chained(n, `{type: object, required: [id], properties: {id: {type: integer}, name: {type: string}, next: {$ref: "@S%[2]d"}}}`))
		b.Run(fmt.Sprintf("schemas=%d", n), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(document)))
			for b.Loop() {
				_, err := openapi.Schema(document, "list")
				require.NoError(b, err)
			}
		})
	}
}
