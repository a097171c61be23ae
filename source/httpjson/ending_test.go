package httpjson_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source/httpjson"
)

func at(path string) httpjson.Option { return httpjson.Input(winnow.At(path)) }

// replies serves some texts in turn, and then 404. Headers may come first, each on a line that begins
// with "> ". ROWS stands for an array of two rows that no other reply has.
func replies(t *testing.T, texts ...string) *server {
	return serve(t, func(w http.ResponseWriter, r *http.Request, n int) {
		if n > len(texts) {
			http.NotFound(w, r)
			return
		}
		body := texts[n-1]
		for strings.HasPrefix(body, "> ") {
			var line string
			line, body, _ = strings.Cut(body[2:], "\n")
			name, value, _ := strings.Cut(line, ": ")
			w.Header().Add(name, value)
		}
		say(w, "%s", strings.ReplaceAll(body, "ROWS", fmt.Sprintf(`[{"id":%d},{"id":%d}]`, 2*n-1, 2*n)))
	})
}

func outcome(t *testing.T, url, query string, options ...httpjson.Option) string {
	return trial.Outcome(t, httpjson.Get(url, append(options, httpjson.Retries(0))...), query)
}

const (
	byCursor = "the Cursor option with the path "
	byURL    = "the NextURL option with the path "
	anyhow   = "the Cursor option, the Offset option or the PageNumber option"
)

// conventions has, for each API, a first page and an only page.
var conventions = map[string]struct{ at, first, only, sign, fix string }{
	"Stripe":        {"data", `{"object":"list","has_more":true,"data":ROWS}`, `{"has_more":false,"data":ROWS}`, "has_more", anyhow},
	"Google":        {"books", `{"books":ROWS,"nextPageToken":"s3cret"}`, `{"books":ROWS,"nextPageToken":""}`, "nextPageToken", byCursor + "nextPageToken"},
	"OData":         {"value", `{"@odata.nextLink":"https://h/?s3cret","value":ROWS}`, `{"@odata.deltaLink":"https://h/","value":ROWS}`, `'["@odata.nextLink"]'`, byURL + `'["@odata.nextLink"]'`},
	"Slack":         {"members", `{"ok":true,"members":ROWS,"response_metadata":{"next_cursor":"/s3cret=="}}`, `{"ok":true,"members":ROWS,"response_metadata":{"next_cursor":""}}`, "response_metadata.next_cursor", byCursor + "response_metadata.next_cursor"},
	"AWS":           {"Jobs", `{"Jobs":ROWS,"NextToken":"s3cret"}`, `{"Jobs":ROWS,"NextToken":null}`, "NextToken", byCursor + "NextToken"},
	"AWS, by flag":  {"Users", `{"Users":ROWS,"IsTruncated":true,"Marker":"s3cret"}`, `{"Users":ROWS,"IsTruncated":false}`, "IsTruncated", byCursor + "Marker"},
	"Kubernetes":    {"items", `{"metadata":{"continue":"s3cret"},"items":ROWS}`, `{"metadata":{"resourceVersion":"7"},"items":ROWS}`, "metadata.continue", byCursor + "metadata.continue"},
	"JSON:API":      {"data", `{"data":ROWS,"included":[{},{},{}],"links":{"next":"/a/2"}}`, `{"data":ROWS,"links":{"next":null,"last":"/a/1"}}`, "links.next", byURL + "links.next"},
	"HAL":           {"_embedded.orders", `{"_links":{"next":{"href":"?p=2"}},"_embedded":{"orders":ROWS}}`, `{"_links":{"self":{"href":"/"}},"_embedded":{"orders":ROWS}}`, "_links.next.href", byURL + "_links.next.href"},
	"Django":        {"results", `{"count":3,"next":"http://h/?page=2","results":ROWS}`, `{"count":2,"next":null,"results":ROWS}`, "next", byURL + "next"},
	"Jira":          {"issues", `{"startAt":0,"total":3,"issues":ROWS}`, `{"startAt":0,"total":2,"issues":ROWS}`, "total", "the Offset option"},
	"Jira, by flag": {"values", `{"startAt":0,"isLast":false,"values":ROWS}`, `{"startAt":0,"isLast":true,"values":ROWS}`, "isLast", "the Offset option"},
	"Elasticsearch": {"hits.hits", `{"hits":{"total":{"value":3},"hits":ROWS}}`, `{"timed_out":false,"_shards":{"total":5,"failed":0},"hits":{"total":{"value":2},"hits":ROWS}}`, "hits.total.value", anyhow},
	"GraphQL":       {"data.repo.issues.nodes", `{"data":{"repo":{"issues":{"nodes":ROWS,"pageInfo":{"hasNextPage":true,"endCursor":"s3cret"}}}}}`, `{"data":{"repo":{"issues":{"nodes":ROWS,"pageInfo":{"hasNextPage":false,"endCursor":"x"}}}}}`, "data.repo.issues.pageInfo.hasNextPage", byCursor + "data.repo.issues.pageInfo.endCursor"},
	"page numbers":  {"data", `{"data":ROWS,"meta":{"page":{"currentPage":1,"lastPage":2}}}`, `{"data":ROWS,"page":0,"total_pages":1}`, "meta.page.lastPage", "the PageNumber option"},
	"a bare cursor": {"records", `{"records":ROWS,"offset":"s3cret"}`, `{"records":ROWS,"cursor":"x","total":2}`, "offset", byCursor + "offset"},
	"a next id":     {"items", `{"items":ROWS,"next_max_id":"s3cret"}`, `{"items":ROWS,"next_update":"soon","nextSyncToken":"x"}`, "next_max_id", byCursor + "next_max_id"},
	"a count":       {"items", `{"items":ROWS,"count":3,"offset":0}`, `{"items":ROWS,"count":20,"total":2}`, "count", "the Offset option"},
	"link objects":  {"items", `{"items":ROWS,"links":[{"rel":"self"},{"rel":"next"}]}`, `{"items":ROWS,"links":[{"rel":"self"}]}`, "links", anyhow},
	"GitLab":        {"", "> X-Next-Page: 2\nROWS", "> X-Next-Page: \n> X-Total: 2\nROWS", "the header 'X-Next-Page'", "the PageNumber option"},
	"a total":       {"", "> X-Total-Count: 3\nROWS", "> X-Total-Count: 2\nROWS", "the header 'X-Total-Count'", anyhow},
	"a range":       {"", "> Content-Range: 0-1/3\nROWS", "> Content-Range: 0-1/*\nROWS", "the header 'Content-Range'", anyhow},
}

func TestAReplyThatShowsMoreIsAnError(t *testing.T) {
	const rows = `{"id":1} {"id":2}`
	for name, c := range conventions {
		t.Run(name, func(t *testing.T) {
			get := func(reply, query string, options ...httpjson.Option) string {
				return outcome(t, replies(t, reply).URL, query, options...)
			}
			got := get(c.first, "", at(c.at))
			assert.Regexp(t, `^`+rows+` \[error GET .*the OnePage option`, got)
			assert.Contains(t, got, "there is more, as "+c.sign+" shows; use "+c.fix)
			assert.NotContains(t, got, "s3cret")
			if c.at != "" {
				assert.Contains(t, get(c.first, "count"), "use the At option with the path "+c.at+" and "+c.fix)
				assert.Equal(t, `{"count":1}`, get(c.only, "count"))
			}
			assert.Equal(t, rows, get(c.only, "", at(c.at)))
			assert.Equal(t, rows, get(c.first, "", at(c.at), httpjson.OnePage()))
			assert.Equal(t, rows, get(c.first, "limit 2", at(c.at)))
			assert.Contains(t, get(c.first, "limit 3", at(c.at)), "there is more")
			assert.Contains(t, get(c.first, "sort id | limit 1", at(c.at)), "there is more")
		})
	}
}

func TestTheSuggestedPathsWork(t *testing.T) {
	for name, c := range conventions {
		if path, ok := strings.CutPrefix(c.fix, byCursor); ok {
			s := replies(t, c.first, c.only)
			got := outcome(t, s.URL, "count", at(c.at), httpjson.Cursor(path, "c"))
			assert.Equal(t, `{"count":4}`, got, name)
			assert.Contains(t, s.queries()[1], "s3cret", name)
		}
	}
	s := replies(t, `{"value":ROWS,"@odata.nextLink":"/2"}`, `{"value":ROWS}`)
	assert.Equal(t, `{"count":4}`, outcome(t, s.URL, "count", at("value"), httpjson.NextURL(`["@odata.nextLink"]`)))
}

func TestOrdinaryRowsRaiseNoAlarm(t *testing.T) {
	for reply, path := range map[string]string{
		`{"name":"a","next":"b","tags":["x"],"more":true}`:                "",
		`{"id":1,"next":"/posts/2","authors":ROWS,"total_count":9}`:       "",
		`{"id":1,"next_url":"/welcome","has_more":true}`:                  "",
		`{"id":1,"subscriptions":{"data":ROWS,"has_more":true}}`:          "",
		`{"total":59,"by_day":ROWS}`:                                      "",
		`{"title":"a","pages":320,"authors":ROWS}`:                        "",
		`{"level":"error","error":"disk full"}`:                           "",
		`{"ok":false}`:                                                    "",
		`{"checks":ROWS,"errors":["x"]}`:                                  "",
		`[{"items":ROWS,"next":"b","has_more":true}]`:                     "",
		"{\"items\":ROWS,\"next\":\"b\"}\n{\"has_more\":true}\n":          "",
		"> Content-Type: application/x-ndjson\n{\"has_more\":true}\n":     "",
		`{"id":7,"total":59,"items":ROWS}`:                                "items",
		`{"total":59.9,"more":"words","last":"Smith","items":ROWS}`:       "items",
		`{"items":[{"next":"b","has_more":true}],"song":{"next":"b"}}`:    "items",
		`{"data":{"name":"a","next":"b"},"error":{"code":"ok"}}`:          "data",
		`{"status":"failed","tests":ROWS}`:                                "tests",
		`{"errors":ROWS}`:                                                 "errors",
		`{"ids":ROWS,"next_cursor":0,"next_cursor_str":"0","errors":[]}`:  "ids",
		`{"items":ROWS,"next_cursor":"for new rows","has_more":false}`:    "items",
		`{"items":null,"error":null,"success":true,"status":"completed"}`: "items",
	} {
		assert.Regexp(t, `^{"count":\d}$`, outcome(t, replies(t, reply).URL, "count", at(path)), reply)
	}
}

func TestHowPagingEnds(t *testing.T) {
	const (
		first  = `{"items":ROWS,"next":"b"}`
		linked = "> Link: </2>; rel=next\n"
		more   = "there is more, as "
		empty  = `(page 2): the reply is empty or null`
		noRows = "items: the object has nothing at this path"
	)
	items, cursor, offset, numbers := at("items"), httpjson.Cursor("next", "c"), httpjson.Offset("o"), httpjson.PageNumber("p", 1)
	type options = []httpjson.Option
	for reason, c := range map[string]struct {
		query   string
		options options
		replies []string
		want    string // a count, or part of an error
	}{
		"an absent cursor":          {"", options{items, cursor}, []string{first, `{"items":ROWS}`}, "4"},
		"an absent cursor, at once": {"", options{items, cursor}, []string{`{"items":ROWS}`}, "2"},
		"only a link to itself":     {"", options{items, httpjson.NextURL("_links.next.href")}, []string{`{"href":"/","items":ROWS,"_links":{"self":{"href":"/"}}}`}, "2"},
		"an echo of the cursor":     {"", options{items, cursor}, []string{first, `{"items":ROWS,"cursor":"b"}`}, "4"},
		"a flag beside a cursor":    {"", options{items, httpjson.Cursor("items[-1].id", "c")}, []string{`{"items":ROWS,"has_more":false}`}, "2"},
		"a vague flag":              {"", options{items, cursor}, []string{`{"items":ROWS,"next":"b","is_truncated":false}`, `{"items":ROWS}`}, "4"},
		"a null cursor and a flag":  {"", options{items, cursor}, []string{first, `{"items":ROWS,"next":null,"has_more":true}`}, "(page 2): the paging has ended, but " + more + "has_more"},
		"a null cursor and a link":  {"", options{items, httpjson.NextURL("next")}, []string{linked + `{"items":ROWS,"next":null}`}, "the Link header shows; to follow it, leave out the NextURL option"},
		"another path":              {"", options{items, cursor}, []string{`{"items":ROWS,"meta":{"next":"b"}}`}, byCursor + "meta.next"},
		"a misspelt path":           {"", options{items, httpjson.NextURL("nav.onwrad")}, []string{`{"items":ROWS,"nav":{"onward":"/2"}}`}, byURL + "nav.onward"},
		"a path at another depth":   {"", options{items, httpjson.Cursor("meta.bookmark", "c")}, []string{`{"items":ROWS,"bookmark":"b"}`}, byCursor + "bookmark"},
		"a misspelt key of a row":   {"", options{items, httpjson.Cursor("items[-1].uid", "c")}, []string{`{"items":ROWS}`}, "nothing at items[-1].uid"},

		"an empty page after a link":   {"", nil, []string{linked + "{}\n{}\n", ""}, empty},
		"null after a link":            {"", nil, []string{linked + "ROWS", "null"}, empty},
		"null that links on":           {"", nil, []string{linked + "ROWS", "> Link: </3>; rel=next\nnull", "ROWS"}, "4"},
		"null after an offset":         {"", options{offset}, []string{"ROWS", "null"}, "2"},
		"null before a total":          {"", options{offset}, []string{"> X-Total: 3\nROWS", "null"}, empty},
		"errors in the place of rows":  {"", options{items, cursor}, []string{first, `{"items":null,"errors":[{"message":"s3cret"}]}`}, "reports a failure in errors"},
		"an error and no paging":       {"", options{items}, []string{`{"items":[],"error":"s3cret"}`}, "reports a failure in error"},
		"an error on the one page":     {"", options{items, httpjson.OnePage()}, []string{`{"items":null,"success":false}`}, "reports a failure in success"},
		"an error and no At":           {"", nil, []string{`{"data":null,"error":"s3cret"}`}, "reports a failure in error"},
		"an error as the wanted row":   {"", options{httpjson.OnePage()}, []string{`{"error":"x"}`}, "1"},
		"errors beside rows":           {"", options{items}, []string{`{"items":ROWS,"errors":[{}]}`}, "incomplete, as errors shows"},
		"an error beside rows":         {"", options{items, cursor}, []string{first, `{"items":ROWS,"error":"s3cret"}`}, "incomplete, as error shows"},
		"a failed shard":               {"", options{items}, []string{`{"_shards":{"failed":1},"items":ROWS}`}, "incomplete, as _shards.failed shows"},
		"a search that ran out":        {"", options{items}, []string{linked + `{"incomplete_results":true,"items":ROWS}`}, "incomplete, as incomplete_results shows"},
		"one page of those with links": {"", options{httpjson.OnePage()}, []string{linked + "ROWS"}, "2"},

		"a token and no array":        {"", options{items, cursor}, []string{`{"next":"a","took":5}`, first, `{"kind":"list"}`}, "2"},
		"only tokens":                 {"", options{items, cursor}, []string{`{"next":"a"}`, `{}`}, "0"},
		"an empty list":               {"", options{items}, []string{`{}`}, "0"},
		"an empty list, deeper":       {"", options{at("a.items")}, []string{`{"kind":"list","estimate":0}`}, "0"},
		"a token and no paging":       {"", options{items}, []string{`{"nextPageToken":"a"}`}, byCursor + "nextPageToken"},
		"a token and no At":           {"", nil, []string{`{"nextPageToken":"a"}`}, byCursor + "nextPageToken"},
		"a total and no array":        {"", options{items}, []string{`{"total":5}`}, more + "total"},
		"a message for a last page":   {"", options{items, cursor}, []string{first, `{"message":"busy"}`}, "(page 2): " + noRows},
		"a misspelt At":               {"", options{items, cursor}, []string{`{"next":"a"}`, `{"things":ROWS,"next":"b"}`}, "(page 2): " + noRows + ", where the rows should be; use the At option with the path things"},
		"a misspelt At and no rows":   {"", options{items}, []string{`{"things":[]}`}, noRows},
		"a misspelt At and links":     {"", options{items}, []string{`{"links":ROWS}`}, noRows},
		"a misspelt At and null":      {"", options{items}, []string{`{"things":null}`}, noRows},
		"a misspelt At and an object": {"", options{items, cursor}, []string{`{"item":{"id":1},"next":"a"}`, `{}`}, noRows},
		"a misspelt At and one page":  {"", options{items, httpjson.OnePage()}, []string{`{"item":{"id":1},"next":"a"}`}, noRows},
		"a path that is no shell's":   {"", nil, []string{`{"a'; b":ROWS,"next":"a"}`}, "the At option with the path PATH and"},

		"a cap on the results":         {"", options{items}, []string{linked + `{"total_count":9,"items":ROWS}`, `{"total_count":9,"items":ROWS}`}, "the paging has ended, but " + more + "total_count"},
		"a total that grows":           {"", options{items}, []string{linked + `{"total":4,"items":ROWS}`, `{"total":5,"items":ROWS}`}, "4"},
		"links from a later place":     {"?from=5", nil, []string{"> X-Total: 9\n> Link: <?from=7>; rel=next\nROWS", "> X-Total: 9\nROWS"}, "4"},
		"a later cursor":               {"?c=a", options{items, cursor}, []string{`{"total":9,"items":ROWS}`}, "2"},
		"a later offset":               {"?o=7", options{items, offset}, []string{`{"total":9,"items":ROWS}`, `{"total":9,"items":[]}`}, "2"},
		"the last offset, unpaged":     {"?startAt=7", options{items}, []string{`{"total":9,"items":ROWS}`}, "2"},
		"the last number, unpaged":     {"?page=5", options{items}, []string{`{"total":10,"pages":5,"items":ROWS}`}, "2"},
		"an empty page too early":      {"", options{items, offset}, []string{`{"total":9,"items":ROWS}`, `{"items":[]}`}, more + "total"},
		"numbers up to a null link":    {"", options{items, numbers}, []string{first, `{"items":ROWS,"next":null}`}, "4"},
		"numbers beside a null cursor": {"", options{items, numbers}, []string{`{"items":ROWS,"next_cursor":null}`, `{"items":[]}`}, "2"},
		"numbers up to their total":    {"", options{numbers}, []string{"> X-WP-TotalPages: 2\nROWS", "> X-WP-TotalPages: 2\nROWS"}, "4"},
		"a total for each page":        {"", options{items, numbers}, []string{`{"total":2,"items":ROWS}`, `{"total":2,"items":ROWS}`, `{"items":[]}`}, "4"},
	} {
		t.Run(reason, func(t *testing.T) {
			s := replies(t, c.replies...)
			n, err := count(t, s.URL+c.query, append(c.options, httpjson.Retries(0))...)
			if want, notCount := strconv.Atoi(c.want); notCount == nil {
				require.NoError(t, err)
				assert.Equal(t, want, n)
			} else {
				require.ErrorContains(t, err, c.want)
				assert.NotContains(t, err.Error(), "s3cret")
			}
			assert.Len(t, s.got(), len(c.replies))
		})
	}
}

func TestPageNumbers(t *testing.T) {
	for _, c := range []struct {
		given, query string
		first        int
		want         []string
	}{
		{"", "", 1, []string{"n=9&p=1", "n=9&p=2"}},
		{"", "limit 3", 0, []string{"n=3&p=0", "n=3&p=1"}},
		{"?p=1", "limit 3", 1, []string{"n=3&p=1", "n=3&p=2"}},
		{"?p=1", "limit 3", 0, []string{"n=9&p=1", "n=9&p=2"}},
	} {
		s := replies(t, "ROWS", "[]")
		assert.Equal(t, `{"id":1} {"id":2}`, outcome(t, s.URL+c.given, c.query, httpjson.PageNumber("p", c.first), httpjson.PageSize("n", 9)))
		assert.Equal(t, c.want, s.queries())
	}
}

func TestAFilterDoesNotMoveAPlaceOfAnyName(t *testing.T) {
	filter := httpjson.Filter("id", ">=", "id_min")
	s := api(t, "link", 3, numbered(10))
	assert.Equal(t, `{"count":4}`, outcome(t, s.URL+"?from=5", "id >= 6 | count", filter))
	assert.Equal(t, `{"count":1}`, outcome(t, s.URL, "id >= 2 | count", filter, httpjson.OnePage()))
	for given, want := range map[string]string{"at=MTA": "at=MTA", "page=1": "page=1", "s=open&per_page=5&key=A1": "s=open&per_page=5&key=A1&id_min=6"} {
		s := replies(t, "[]")
		assert.Empty(t, outcome(t, s.URL+"?"+given, "id >= 6", filter))
		assert.Equal(t, []string{want}, s.queries())
	}
}

func TestPropertyARunIsWholeOrFails(t *testing.T) {
	trial.ForAll(t, 60, func(g sample.Gen) error {
		n, paging := g.Rand.IntN(9), sample.Pick(g, "link", "cursor", "url")
		s := api(t, paging, 1+g.Rand.IntN(4), numbered(n))
		defer s.Close()
		path := ""
		if paging != "link" {
			path = sample.Pick(g, "data", "data", "dat", "data.rows")
		}
		option := sample.Pick(g, nil, httpjson.Offset("from"), httpjson.Offset("form"), httpjson.PageNumber("page", 1),
			httpjson.Cursor("meta.next", "from"), httpjson.Cursor("next", "from"), httpjson.Cursor("meta.next", "form"), httpjson.NextURL("meta.url"), httpjson.NextURL("url"))
		if got, err := count(t, s.URL, at(path), option, httpjson.Retries(0)); err == nil && got != n {
			return fmt.Errorf("%d of %d rows, paged by %s at %q", got, n, paging, path)
		}
		return nil
	})
}

func TestALongReplyShowsMoreAtItsEnd(t *testing.T) {
	const n = 100_000
	rows := "[" + strings.Repeat(`{"id":12345,"message":"neither short nor long, as they go"},`, n-1) + "{}]"
	for end, want := range map[string]string{`"next":"b"`: "as next shows", `"total":100001`: "as total shows", `"total":100000`: ""} {
		for _, workers := range []int{1, 4} {
			s := replies(t, `{"items":`+rows+","+end+"}")
			got, err := winnow.FromSource(httpjson.Get(s.URL, at("items"))).Workers(workers).Count(t.Context())
			if want != "" {
				assert.ErrorContains(t, err, want)
			} else if assert.NoError(t, err) {
				assert.Equal(t, n, got)
			}
		}
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, _ = zipper.Write([]byte(text)) // a buffer takes everything
	_ = zipper.Close()
	return packed.String()
}

func TestAReplyThatEndsWithItsConnection(t *testing.T) {
	const lines, encoded = "{}\n{}\n", "Content-Encoding: gzip\r\n\r\n"
	for _, c := range []struct {
		reply  string
		option httpjson.Option
		want   string
	}{
		{"\r\n" + lines, nil, "a cut would look like their end"},
		{"Link: </2>; rel=next\r\n\r\n" + lines, nil, "a cut would look like their end"},
		{"Content-Type: application/jsonl\r\n\r\n{}\n", nil, "a cut would look like their end"},
		{"\r\n" + lines, httpjson.OnePage(), `{"count":2}`},
		{"\r\n[{},{}]", nil, `{"count":2}`},
		{"\r\n{}", nil, `{"count":1}`},
		{"\r\nnull", nil, `{"count":0}`},
		{"\r\n" + gzipped(lines), nil, `{"count":2}`},
		{encoded + gzipped(gzipped(lines)), nil, `{"count":2}`},
		{encoded + gzipped(""), nil, `{"count":0}`},
		{"Content-Length: " + strconv.Itoa(len(gzipped(""))) + "\r\n" + encoded + gzipped(""), nil, `{"count":0}`},
		{encoded, nil, "the reply is empty"},
		{encoded + gzipped(lines)[:len(gzipped(lines))-8], nil, "unexpected EOF"},
	} {
		s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) { hangUp(w, "HTTP/1.1 200 OK\r\n"+c.reply) })
		assert.Contains(t, outcome(t, s.URL, "count", c.option), c.want, "%q", c.reply)
	}
}

func TestACutPageIsAnErrorUnderEveryPaging(t *testing.T) {
	for body, path := range map[string]string{`[{"a":1},{"a":2}]`: "", `{"data":[{"a":1},{"a":2}]}`: "data"} {
		options := []httpjson.Option{nil, httpjson.OnePage(), httpjson.Offset("o"), httpjson.PageNumber("p", 1)}
		if path != "" {
			options = append(options, httpjson.Cursor("next", "c"), httpjson.NextURL("next"))
		}
		for cut := 1; cut < len(body); cut++ {
			s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) { say(w, "%s", body[:cut]) })
			for _, option := range options {
				_, err := count(t, s.URL, at(path), option, httpjson.Retries(0))
				assert.ErrorContains(t, err, "cut short", body[:cut])
			}
			s.Close()
		}
	}
}

func TestAPageWithoutRowsCannotEndWhatAFlagPromised(t *testing.T) {
	paged := func(pages ...string) string {
		return outcome(t, replies(t, pages...).URL, "count", at("items"), httpjson.Cursor("next", "c"))
	}
	const flagged, unflagged = `{"items":ROWS,"has_more":true,"next":"a"}`, `{"items":ROWS,"next":"a"}`
	assert.Contains(t, paged(flagged, `{}`), "said that there is more")
	assert.Contains(t, paged(flagged, `{"items":null}`), "said that there is more")
	assert.Contains(t, paged(unflagged, `{"items":null,"message":"slow down","code":429}`), "reports a failure in code")
	assert.Equal(t, `{"count":2}`, paged(flagged, `{"items":null,"has_more":false}`))
	assert.Equal(t, `{"count":2}`, paged(unflagged, `{}`))
}

func TestRarerSignsOfMore(t *testing.T) {
	for reply, path := range map[string]string{
		`{"hits":{"total":{"value":2,"relation":"gte"},"hits":ROWS}}`: "hits.hits",
		`{"Items":ROWS,"LastEvaluatedKey":{"id":{"S":"a"}}}`:          "Items",
		`{"features":ROWS,"exceededTransferLimit":true}`:              "features",
		`{"m":ROWS,"hydra:view":{"hydra:next":"/a?page=2"}}`:          "m",
		`{"names":["a","b"],"next":"/names?p=2"}`:                     "",
	} {
		assert.Contains(t, outcome(t, replies(t, reply).URL, "count", at(path)), "there is more", reply)
	}
}

func TestRarerEnds(t *testing.T) {
	for path, last := range map[string]string{
		"next_cursor":      `{"items":[],"next_cursor":0}`,
		"nextForwardToken": `{"items":[],"nextForwardToken":"a"}`,
	} {
		s := replies(t, `{"items":ROWS,"`+path+`":"a"}`, last)
		assert.Equal(t, `{"count":2}`, outcome(t, s.URL, "count", at("items"), httpjson.Cursor(path, "c")), path)
	}
	s := replies(t, `{"items":ROWS,"next":0}`, `{"items":ROWS}`)
	assert.Equal(t, `{"count":4}`, outcome(t, s.URL, "count", at("items"), httpjson.Cursor("next", "c")), "beside rows, 0 is a cursor")
	assert.Equal(t, `{"count":2}`, outcome(t, replies(t, `{"items":ROWS,"numFound":5}`).URL+"?start=3", "count", at("items")))
}
