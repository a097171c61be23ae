package winnow_test

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
)

// The names are those that "go list std" prints.
func TestSearchFindsWhatAPersonMeans(t *testing.T) {
	var packages []winnow.Row
	paths, err := os.ReadFile("testdata/import-paths.txt")
	require.NoError(t, err)
	for path := range strings.FieldsSeq(string(paths)) {
		packages = append(packages, winnow.Row{"path": path})
	}
	for typed, meant := range map[string]string{
		"httptest": "net/http/httptest", "enc json": "encoding/json", "tmpl": "html/template text/template",
		"txt tmpl": "text/template", "HTTP": "net/http", "sql": "database/sql", "db sql": "database/sql",
		"ctx": "context", "b64": "encoding/base64", "tabw": "text/tabwriter", "regex": "regexp", "go ast": "go/ast",
		"os sig": "os/signal", "crc": "hash/crc32 hash/crc64", "sync": "sync", "strcnv": "strconv", "fpath": "path/filepath",
	} {
		rows, err := winnow.From(packages).Search(typed, "path").Limit(strings.Count(meant, " ") + 1).Rows(ctx)
		require.NoError(t, err)
		var found []string
		for _, row := range rows {
			found = append(found, row["path"].(string))
		}
		assert.Equal(t, meant, strings.Join(found, " "), typed)
	}
}

func TestHitsSayWhereTheyMatched(t *testing.T) {
	const row = `{"title":"Caf\u00e9 guide","parts":[{"name":7},{"name":"Old Town"}],"a^b":"x"}`
	q := winnow.FromJSON(strings.NewReader(row)).Tag(winnow.Rule{Tag: "all", When: winnow.And()})
	hits, err := q.Search("twn CAFÉ x", "title ^ 2", "parts.name", winnow.Key("a^b")).Select("title").Hits(ctx)
	require.NoError(t, err)
	require.Len(t, hits, 1)
	assert.Equal(t, winnow.Row{"title": "Café guide"}, hits[0].Row)
	assert.Equal(t, []string{"all"}, hits[0].Tags)
	assert.Equal(t, []winnow.Match{
		{Field: "title", Text: "Café guide", Spans: []winnow.Span{{Start: 0, End: 5}}},
		{Field: "parts.name", Item: 1, Text: "Old Town", Spans: []winnow.Span{{Start: 4, End: 5}, {Start: 6, End: 8}}},
		{Field: `["a^b"]`, Text: "x", Spans: []winnow.Span{{Start: 0, End: 1}}},
	}, hits[0].Matches)

	hits, err = winnow.FromBytes([]byte(row)).Hits(ctx)
	require.NoError(t, err)
	assert.Equal(t, winnow.Hit{Row: hits[0].Row}, hits[0], "with no search or tags")
}

func TestWhatSearchRefuses(t *testing.T) {
	structs, _, _ := sample.Requests(t, 1)
	for want, fields := range map[string][]string{
		"it needs a field":           nil,
		"expected a number":          {"message^high"},
		"must be above 0":            {"message^-1"},
		"did you mean message?":      {"mesage"},
		"use text(user)":             {"message", "user"},
		"len(message) gives a numbe": {"len(message)"},
	} {
		assert.ErrorContains(t, winnow.From(structs).Search("a", fields...).Err(), want)
	}
	assert.NoError(t, winnow.From(structs).Search("a", "tags", "items.sku^2").Select("user").Where(winnow.Gt("$score", 0.5)).Err())
}

func TestCancellingEndsALongSearch(t *testing.T) {
	long := strings.Repeat("a", 500_000)
	ending, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
	defer cancel()
	q := winnow.From([]winnow.Row{{"s": strings.Repeat(long, 20) + "-b"}}).Search(long+"b", "s")
	assert.ErrorIs(t, q.WriteJSON(ending, io.Discard), context.DeadlineExceeded)
}
