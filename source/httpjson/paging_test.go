package httpjson_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source/httpjson"
	"github.com/winnow/winnow/source/sourcetest"
)

func TestPropertyPushdownKeepsTheAnswers(t *testing.T) {
	trial.ForAll(t, 6, func(g sample.Gen) error {
		var rows []string
		for id := range 14 {
			rows = append(rows, sample.Text(map[string]any{"id": id, "s": g.Value(), "a&b=c": g.Number()}))
		}
		paging := sample.Pick(g, "link", "offset", "cursor", "url")
		if paging == "cursor" || paging == "url" {
			rows = slices.Insert(rows, g.Rand.IntN(3), "null")
		} else {
			rows = slices.Insert(rows, g.Rand.IntN(3), "{junk")
		}
		s := api(t, paging, 4+g.Rand.IntN(8), rows)
		defer s.Close()
		options := append([]httpjson.Option{httpjson.PageSize("size", 8), httpjson.Filter("s", "contains", "s")}, pagings[paging]...)
		return sourcetest.Test(t.Context(), httpjson.Get(s.URL, options...), "id >= 3 | limit 2", `s contains "a" | limit 1`, "offset 2 | limit 2")
	})
}

func numbered(n int) (rows []string) {
	for id := range n {
		rows = append(rows, fmt.Sprintf(`{"id":%d}`, id))
	}
	return rows
}

func TestPagesAreFetchedOnlyAsFarAsNeeded(t *testing.T) {
	for paging, options := range pagings {
		s := api(t, paging, 4, numbered(10))
		get := httpjson.Get(s.URL, append([]httpjson.Option{httpjson.PageSize("size", 100)}, options...)...)
		assert.Equal(t, `{"id":5}`, trial.Outcome(t, get, "id == 5 | limit 1"), paging)
		assert.Len(t, s.got(), 2, paging)
		assert.Equal(t, `{"count":10,"sum_id":45}`, trial.Outcome(t, get, "stats count(), sum(id)"), "%s: a short page may be the server's cap", paging)
	}
}

func TestParameters(t *testing.T) {
	options := []httpjson.Option{
		httpjson.PageSize("size", 50), httpjson.Offset("from"),
		httpjson.Filter("id", ">=", "id_min"), httpjson.Filter("s", "==", "s"), httpjson.Filter("at", "<=", "until"),
	}
	for _, c := range []struct{ given, query, want string }{
		{"", `offset 1 | limit 2`, "size=3"},
		{"", `id >= 3 and s == "a&b #" | limit 2`, "id_min=3&s=a%26b+%23&size=2"},
		{"", `id > 3 | limit 2`, "id_min=3&size=50"},
		{"", `id between 3 and 5 and at < datetime("2026-03-01T01:00:00+01:00")`, "id_min=3&size=50&until=2026-03-01T00%3A00%3A00Z"},
		{"", `at between "2026-01-01" and "2026-03-01"`, "size=50&until=2026-03-01"},
		{"", `sort id | limit 2`, "size=50"},
		{"", `s != "a" and s == "a" ignorecase and s == null and (id >= 1 or id >= 2) and not (id >= 1) and id >= NaN`, "size=50"},
		{"?a=1;2&s=mine&size=9", `s == "other"`, "a=1;2&s=mine&size=50"},
		{"?page=3&size=50", `id >= 3 | limit 2`, "page=3&size=50"},
		{"?page=1&user=7&$filter=a eq 1", `limit 2`, "page=1&user=7&$filter=a%20eq%201&size=2"},
		{"?from=5", `id >= 3`, "from=5&size=50"},
	} {
		s := api(t, "offset", 100, nil)
		assert.Empty(t, trial.Outcome(t, httpjson.Get(s.URL+c.given, options...), c.query))
		assert.Equal(t, []string{c.want}, s.queries(), c.query)
	}
	s := api(t, "offset", 3, numbered(10))
	assert.Equal(t, `{"count":4}`, trial.Outcome(t, httpjson.Get(s.URL+"?from=5", options...), "id >= 6 | count"))
	assert.Equal(t, `{"count":3}`, trial.Outcome(t, httpjson.Get(s.URL, options...), "id > 6 | count"))
}

func TestLinkHeaders(t *testing.T) {
	for want, headers := range map[string][]string{
		"/a/b?x=1,2;3": {`</first>; rel=prev`, `<b?x=1,2;3>; REL="last NEXT"`},
		"/right":       {`</wrong>; title="a, </trap>; rel=next"; rel="prev"; rel="next", </right> ;rel=next,</last>;rel=last`},
		"":             {`</a>; rel="nextish", </b>; anchor=next`, `</c>; rel="next"; results="false"; cursor="0:100:0"`},
		"/sentry":      {`</a>; rel="previous"; results="false", </sentry>; rel="next"; results="true"`},
		"/own": {
			`</a>; rel=next; anchor="/other", </b>; anchor="#part"; rel=next, </c>; rel=next; anchor="//other.invalid/a/start"`,
			`</d>; rel=next; anchor="?list=2", </e>; rel=next; anchor="%zz", </own>; rel=next; anchor="start"`,
		},
	} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request, n int) {
			if n == 1 {
				http.Redirect(w, r, "/a/start", http.StatusFound)
				return
			}
			if n == 2 {
				w.Header()["Link"] = headers
			}
			say(w, `[{"n":%d}]`, n)
		})
		require.NotContains(t, trial.Outcome(t, httpjson.Get(s.URL), ""), "error")
		if want == "" {
			assert.Len(t, s.got(), 2)
		} else {
			assert.Equal(t, want, s.got()[2].RequestURI)
		}
	}
}

func TestCursors(t *testing.T) {
	cursors := []string{`12345678901234567890123`, `1700000000.1234567890`, `"a b\u0026"`, `{}`}
	s := serve(t, func(w http.ResponseWriter, _ *http.Request, n int) {
		say(w, `{"next":"old","next":%s,"data":[]}`, cursors[n-1])
	})
	assert.Contains(t, trial.Outcome(t, httpjson.Get(s.URL, httpjson.Input(winnow.At("data")), httpjson.Cursor("next", "c")), ""), "(page 4): next is an object, which leads to no page")
	assert.Equal(t, []string{"", "c=12345678901234567890123", "c=1700000000.1234567890", "c=a+b%26"}, s.queries(), "an empty page is not the end")

	s = serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		say(w, `{"data":[%s]}`, map[string]string{"": `{"id":"a"},{"id":"b"}`, "b": `{"id":"c"}`}[r.FormValue("after")])
	})
	assert.Equal(t, `{"count":3}`, trial.Outcome(t, httpjson.Get(s.URL, httpjson.Input(winnow.At("data")), httpjson.Cursor("data[-1].id", "after")), "count"))
}

func TestAPagingLoopIsAnErrorAndGivesNoRowTwice(t *testing.T) {
	for reason, c := range map[string]struct {
		option httpjson.Option
		reply  func(w http.ResponseWriter, n int)
		rows   string
	}{
		"a link to itself": {nil, func(w http.ResponseWriter, n int) {
			w.Header().Set("Link", "</>; rel=next")
			say(w, `{"data":[{"n":%d}]}`, n)
		}, `{"n":1} `},
		"cursors in a ring":     {httpjson.Cursor("next", "c"), func(w http.ResponseWriter, n int) { say(w, `{"data":[{"n":%d}],"next":%d}`, n, n%2) }, `{"n":1} {"n":2} {"n":3} `},
		"a cursor ignored":      {httpjson.Cursor("next", "c"), func(w http.ResponseWriter, n int) { say(w, `{"data":[{"n":1}],"next":%d}`, n) }, `{"n":1} `},
		"an offset ignored":     {httpjson.Offset("o"), func(w http.ResponseWriter, n int) { say(w, `{"request":%d,"data":[{"n":1}]}`, n) }, `{"n":1} `},
		"nothing but bad rows":  {httpjson.Offset("o"), func(w http.ResponseWriter, n int) { say(w, `{"request":%d,"data":[1]}`, n) }, `\[bad .*`},
		"empty pages, for ever": {httpjson.Cursor("next", "c"), func(w http.ResponseWriter, n int) { say(w, `{"data":[],"next":%d}`, n) }, ""},
	} {
		s := serve(t, func(w http.ResponseWriter, _ *http.Request, n int) { c.reply(w, n) })
		assert.Regexp(t, `^`+c.rows+`\[error GET .*the paging loops`, trial.Outcome(t, httpjson.Get(s.URL, at("data"), c.option), "limit 5"), reason)
	}
}

func TestAPageThatIsNoPageIsAskedForAgain(t *testing.T) {
	for _, body := range []string{"", "\n", "upstream timed out", `{"error":"busy"}`, `[{"n":2},`, "\uFEFF\n<html>\n{}\n"} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			for retries, want := range []string{`^{"n":1} \[error GET \S+ \(page 2\): `, `^{"n":1} {"n":2}$|HTML`} {
				s := serve(t, func(w http.ResponseWriter, _ *http.Request, n int) {
					say(w, "%s", []string{`[{"n":1}]`, body, `[{"n":2}]`, "null\n"}[n-1])
				})
				assert.Regexp(t, want, trial.Outcome(t, httpjson.Get(s.URL, httpjson.Offset("o"), httpjson.Retries(retries)), ""))
			}
		})
	}
}
