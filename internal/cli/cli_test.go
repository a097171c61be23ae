package cli

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestRun(t *testing.T) {
	const clean = "{\"a\":\"é\"}\n"
	var compressed bytes.Buffer
	zipper := gzip.NewWriter(&compressed)
	_, err := zipper.Write([]byte(clean))
	require.NoError(t, err)
	require.NoError(t, zipper.Close())
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)

	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"clean": clean, "dirty": "{\"a\":1}\noops\n{\"a\":2}", "empty": "", "a.json": `{"properties":{"a":{"type":"string"}},"additionalProperties":false}`, "wide": wide,
		"rules": `[{"tag": "one", "when": "a == 1"},` + "\r\n" + `{"tag": "some", "when": "a > 0"}]`, "wrong": `[` + "\n" + `{"tag": "x", "when": "a =="}]`,
		"none": "[]", "zipped": compressed.String(), "cut": compressed.String()[:compressed.Len()-4],
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}

	const warning = "winnow: dirty:2: the text is not a JSON object\n"
	for _, c := range []struct {
		reason, stdin  string
		args           []string
		code           int
		stdout, stderr string
	}{
		{"standard input is the default", clean, []string{"a != 1"}, 0, clean, ""},
		{"files are one input, each with its own lines", clean, []string{"count", "clean", "empty", "-", "dirty"}, 1, "{\"count\":4}\n", warning},
		{"skip is silent", "", []string{"count", "dirty", "--bad-rows=skip"}, 0, "{\"count\":2}\n", ""},
		{"fail stops", "", []string{"--bad-rows", "fail", "", "dirty"}, 1, "{\"a\":1}\n", warning},
		{"gzip and UTF-16 read as the plain file", wide, []string{"", "zipped", "wide", "-"}, 0, clean + clean + clean, ""},
		{"a cut archive is no short result", "", []string{"--bad-rows=skip", "count", "cut"}, 1, "", `reading "cut" at line 2: unexpected EOF`},
		{"a missing file", "", []string{"count", "clean", "no\x1b[2J"}, 1, "", "open no�[2J"},
		{"a folder", "", []string{"count", "."}, 1, "", `reading "."`},
		{"a fix names the flag", `{"a":NaN}`, []string{""}, 1, "", "stdin:1:6: NaN and Infinity are not JSON; use --lenient"},
		{"and the flag works", `x {"r":[{"a":NaN}]}`, []string{"--lenient", "--skip-prefix", "--at=r", ""}, 0, "{\"a\":NaN}\n", ""},
		{"a bad query", "", []string{"a ==", "no"}, 2, "", "column 5: expected a value, found the end\n  a ==\n      ^\n"},
		{"a schema refuses a query", "", []string{"--schema=a.json", "A == 1", "no"}, 2, "", "unknown field A; did you mean a?"},
		{"or lets it run", "", []string{"--schema=a.json", "limit 1", "dirty"}, 0, "{\"a\":1}\n", ""},
		{"and checks rows if asked", `{"a":1}`, []string{"--schema=a.json", "--check-rows", ""}, 1, "", "stdin:1: a: the schema has string, not the number 1"},
		{"which takes a schema", "", []string{"--check-rows", ""}, 2, "", "--check-rows needs --schema"},
		{"a schema in UTF-16", clean, []string{"--schema=wide", ""}, 0, clean, ""},
		{"not a schema", "", []string{"--schema=dirty", ""}, 2, "", "--schema: dirty: JSON Schema: unexpected 'o'"},
		{"no schema", "", []string{"--schema=no", ""}, 2, "", "--schema: open no"},
		{"nothing to infer from", "", []string{"--infer-schema"}, 1, "", "there are no rows"},
		{"rules tag the rows", `{"a":1} {} {"$tags":0, "a":2 }`, []string{"--rules=rules", ""}, 0, `{"a":1,"$tags":["one","some"]}` + "\n" + `{"$tags":[]}` + "\n" + `{"a":2,"$tags":["some"]}` + "\n", ""},
		{"before the query", `{"a":1} {"a":2}`, []string{"--rules=rules", `$tags != "one" | select a`}, 0, "{\"a\":2}\n", ""},
		{"from each file", `{"a":1}`, []string{"--rules=rules", "--rules=none", "select $tags"}, 0, `{"$tags":["one","some"]}` + "\n", ""},
		{"a bad rule is named", `{"a":"1"}`, []string{"--rules=rules", ""}, 1, "", `stdin:1: rule "some": a: cannot order`},
		{"and so is a wrong one", "", []string{"--rules=wrong", ""}, 2, "", `--rules: wrong: line 2: rule "x": column 5: expected a value`},
		{"no query", "", nil, 2, "", "the query is missing"},
		{"an unknown flag", "", []string{"--nope", ""}, 2, "", "unknown flag: --nope"},
		{"an unknown policy", "", []string{"--bad-rows=drop", ""}, 2, "", "takes warn, skip or fail"},
		{"a bad limit", "", []string{"--max-depth=0", ""}, 2, "", "--max-depth is 0"},
		{"a bad number of workers", "", []string{"--workers=-1", ""}, 2, "", "the number of workers"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			var stdout, stderr strings.Builder
			assert.Equal(t, c.code, Run(context.Background(), c.args, strings.NewReader(c.stdin), &stdout, &stderr))
			assert.Equal(t, c.stdout, stdout.String())
			assert.Contains(t, stderr.String(), c.stderr)
			assert.Equal(t, c.stderr == "", stderr.Len() == 0, stderr.String())
		})
	}
}

func TestHelp(t *testing.T) {
	var stdout strings.Builder
	assert.Zero(t, Run(context.Background(), []string{"-h"}, nil, &stdout, nil))
	assert.Contains(t, stdout.String(), "--bad-rows warn|skip|fail")
}

func TestInferSchema(t *testing.T) {
	var stdout strings.Builder
	assert.Zero(t, Run(context.Background(), []string{"--infer-schema", "--at=r"}, strings.NewReader(`{"r":[{"a":1},{"a":null,"b":"2026-03-01"}]}`), &stdout, nil))
	assert.JSONEq(t, `{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","required":["a"],"additionalProperties":false,
		"properties":{"a":{"type":["number","null"]},"b":{"type":"string","format":"date-time"}}}`, stdout.String())
}

func TestURLs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "a: b" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.RawQuery == "" {
			w.Header().Set("Link", "<?2>; rel=next")
		}
		_, _ = io.WriteString(w, `{"items":[{"page":"`+r.URL.RawQuery+`"}],"next":"`+map[string]string{"": "?b"}[r.URL.RawQuery]+`"}`)
	}))
	defer server.Close()
	for _, c := range []struct {
		args           []string
		code           int
		stdout, stderr string
	}{
		{[]string{"-H", "X-Key: a: b", "--at=items", "", "-", server.URL}, 0, "{}\n{\"page\":\"\"}\n{\"page\":\"2\"}\n", ""},
		{[]string{"count", server.URL + "/x?key=s3cret"}, 1, "", "winnow: GET " + server.URL + "/x: the status is 401 Unauthorized\n"},
		{[]string{server.URL + "?key=s3cret", "count"}, 2, "", "winnow: the query is missing\nRun winnow --help for usage\n"},
		{[]string{"-H", "X-Key: a: b", "--at=items", "--next-url=next", "", server.URL}, 0, "{\"page\":\"\"}\n{\"page\":\"b\"}\n", ""},
		{[]string{"-H", "s3cret", "", server.URL}, 2, "", "winnow: -H takes 'Name: value'\n"},
		{[]string{"-H", "A: b", ""}, 2, "", "winnow: -H needs an http or https URL to go to\n"},
		{[]string{"-H", "A: b", "", server.URL, strings.Replace(server.URL, "http", "HTTPS", 1)}, 2, "", "winnow: with -H, the URLs must have the same scheme, host and port, so that a credential for one goes to no other\n"},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, c.code, Run(t.Context(), c.args, strings.NewReader(`{"items":[{}]}`), &stdout, &stderr), c.args)
		assert.Equal(t, c.stdout, stdout.String(), c.args)
		assert.Equal(t, c.stderr, stderr.String(), c.args)
	}
}
