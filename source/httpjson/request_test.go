package httpjson_test

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/httpjson"
)

// hangUp writes some bytes as they are, and closes the connection.
func hangUp(w http.ResponseWriter, text string) {
	conn, _, _ := w.(http.Hijacker).Hijack() // HTTP/1 always can
	_, _ = io.WriteString(conn, text)
	_ = conn.Close()
}

func count(t *testing.T, url string, options ...httpjson.Option) (int, error) {
	return winnow.FromSource(httpjson.Get(url, options...)).SkipBadRows().Count(t.Context())
}

func TestRowsFlowBeforeTheReplyEnds(t *testing.T) {
	for start, at := range map[string]string{`[{"a":1},`: "", "{\"a\":1}\n": "", `{"total":9,"data":{"items":[{"a":1},`: "data.items"} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			say(w, "%s", start)
			<-r.Context().Done()
		})
		assert.Equal(t, `{"a":1}`, trial.Outcome(t, httpjson.Get(s.URL, httpjson.Input(winnow.At(at)), httpjson.Timeout(0)), "limit 1"))
	}
}

func TestACutReplyIsNoShortResult(t *testing.T) {
	t.Parallel()
	for body, at := range map[string]string{`[ {"a":1}, {"a":"é"}]`: "", `{"data":[{"a":1},{"a":2}],"more":false}`: "data", `{"a":[1]}`: ""} {
		for cut := range len(body) {
			for _, framing := range []string{"", fmt.Sprintf("Content-Length: %d\r\n", len(body)), "Link: </2>; rel=next\r\n"} {
				s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
					hangUp(w, "HTTP/1.1 200 OK\r\n"+framing+"\r\n"+body[:cut])
				})
				_, err := count(t, s.URL, httpjson.Input(winnow.At(at)), httpjson.Retries(0))
				assert.Regexp(t, "cut short|unexpected EOF|is empty", err, "%s%s", framing, body[:cut])
				s.Close()
			}
		}
	}
}

func TestRetries(t *testing.T) {
	status := func(code int, retryAfter string) func(http.ResponseWriter) {
		return func(w http.ResponseWriter) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(code)
		}
	}
	raw := func(text string) func(http.ResponseWriter) { return func(w http.ResponseWriter) { hangUp(w, text) } }
	for _, c := range []struct {
		fail            func(http.ResponseWriter)
		failures, tries int
		want            string
	}{
		{status(429, "1"), 1, 2, ""},
		{status(503, "soon"), 2, 3, ""},
		{status(502, ""), 9, 3, "the status is 502 Bad Gateway (after 3 tries)"},
		{status(429, "99999999999999999999"), 1, 1, "429 Too Many Requests, and the server asks for a wait of"},
		{status(503, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), 1, 1, "asks for a wait of"},
		{status(500, ""), 1, 1, "the status is 500 Internal Server Error"},
		{status(206, ""), 1, 1, "the status is 206"},
		{raw(""), 2, 3, ""},
		{raw(""), 9, 3, "the server closed the connection without a reply"},
		{raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n"), 1, 2, ""},
		{raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\nLink: </2>; rel=next\r\n\r\n[{},{},"), 1, 2, ""},
		{raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n[{},{},"), 1, 1, "unexpected EOF"},
		{raw("HTTP/1.1 200 OK\r\n\r\n<!doctype html>\n"), 1, 1, "the reply is HTML or XML"},
		{raw("HTTP/1.1 200 OK\r\nContent-Encoding: br\r\n\r\nabc"), 1, 1, `Content-Encoding "br"`},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			s := serve(t, func(w http.ResponseWriter, _ *http.Request, n int) {
				if n <= c.failures {
					c.fail(w)
				} else {
					say(w, "[{}]")
				}
			})
			if n, err := count(t, s.URL, httpjson.Retries(2)); c.want != "" {
				assert.ErrorContains(t, err, c.want)
			} else if assert.NoError(t, err) {
				assert.Equal(t, 1, n)
			}
			assert.Len(t, s.got(), c.tries)
		})
	}
}

func TestAnEnvelopeMustHaveItsRows(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":"no"}`: "has nothing at this path", ``: "the reply is empty", `Forbidden`: "not a JSON object",
		`{"data":[{}],"data":[{}]`: "cut short", `{"data":[{}],}`: "the object around the rows is broken",
	} {
		s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) { say(w, "%s", body) })
		_, err := count(t, s.URL, httpjson.Input(winnow.At("data")), httpjson.Retries(0))
		assert.ErrorContains(t, err, want, body)
	}
}

func TestTimeouts(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.Path == "/stall" {
			say(w, "{}\n")
		}
		<-r.Context().Done()
	})
	for _, path := range []string{"/", "/stall"} {
		_, err := count(t, s.URL+path, httpjson.Timeout(30*time.Millisecond), httpjson.Retries(0))
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.ErrorContains(t, err, "the server sent nothing for 30ms")

		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		_, err = winnow.FromSource(httpjson.Get(s.URL + path)).Count(ctx)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		cancel()
	}
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAReplyThatEndsBecauseOfATimeoutIsNoResult(t *testing.T) {
	client := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		body, w := io.Pipe()
		go func() {
			_, _ = io.WriteString(w, "{}\n")
			<-r.Context().Done()
			_ = w.Close()
		}()
		return &http.Response{StatusCode: http.StatusOK, Body: body, Request: r}, nil
	})}
	_, err := count(t, "http://localhost", httpjson.Client(client), httpjson.Timeout(50*time.Millisecond))
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
}

func TestAWaitPastTheDeadlineIsNotBegun(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.Header().Set("Retry-After", "100")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := winnow.FromSource(httpjson.Get(s.URL)).Count(ctx)
	var status *httpjson.StatusError
	require.ErrorAs(t, err, &status)
	assert.Equal(t, httpjson.StatusError{Code: 429, RetryAfter: 100 * time.Second}, *status)
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) { say(w, "[{}]") })
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, other.URL+"/?key=s3cret", http.StatusFound)
		case "/link":
			w.Header().Set("Link", "<"+other.URL+"/?key=s3cret>; rel=next")
		case "/round":
			http.Redirect(w, r, r.RequestURI, http.StatusFound)
		case "/location":
			w.Header().Set("Location", "/%zz?key=s3cret")
			w.WriteHeader(http.StatusFound)
		case "/badlink":
			w.Header().Set("Link", "</%zz?key=s3cret>; rel=next")
		case "/echo":
			hangUp(w, "GET "+r.RequestURI+" HTTP/1.1\r\n\r\n")
		case "/own":
			w.Header().Set("Link", "<http://"+r.Host+"/last>; rel=next")
		case "/last":
			say(w, "[]")
		case "/denied":
			http.Error(w, r.RequestURI, http.StatusUnauthorized)
		}
	})
	key, withPassword := httpjson.Header("X-Api-Key", "s3cret"), strings.Replace(s.URL, "//", "//me:s3cret@", 1)
	for _, c := range []struct {
		url    string
		option httpjson.Option
		want   string
	}{
		{s.URL + "/away", key, "a redirect leads to " + other.URL},
		{s.URL + "/away", httpjson.Client(s.Client()), "a redirect leads to"},
		{withPassword + "/away", nil, "a redirect leads to"},
		{s.URL + "/link", nil, "the link to the next page leads to"},
		{s.URL + "/round", key, "10 redirects"},
		{s.URL + "/location", key, "failed to parse Location"},
		{s.URL + "/badlink", key, "invalid URL escape"},
		{s.URL + "/echo", key, "malformed HTTP"},
		{withPassword + "/denied", key, "GET " + s.URL + "/denied: the status is 401"},
		{"http://me:s3cret/x", nil, "the URL cannot be parsed"},
		{"me:s3cret@host/x", nil, "must begin with http://"},
		{s.URL, httpjson.Header("X-Key", "s3cret\n"), "the header X-Key has a line break"},
		{s.URL, httpjson.Header("Bearer s3cret", ""), "the name of a header is not valid"},
	} {
		_, err := count(t, c.url+"?key=s3cret", c.option, httpjson.Retries(0))
		require.ErrorContains(t, err, c.want)
		for ; err != nil && !strings.Contains(err.Error(), "(not shown)"); err = errors.Unwrap(err) {
			assert.NotContains(t, err.Error(), "s3cret")
		}
		assert.NotContains(t, fmt.Sprint(err), "s3cret")
	}
	assert.Empty(t, other.got())

	n, err := count(t, s.URL+"/away?key=s3cret")
	require.NoError(t, err)
	assert.Equal(t, 1, n, "with no client and no header, a redirect is followed")
	assert.Empty(t, other.got()[0].Referer())

	_, err = count(t, withPassword+"/own")
	require.NoError(t, err)
	_, password, _ := s.got()[len(s.got())-1].BasicAuth()
	assert.Equal(t, "s3cret", password, "a link within the origin keeps the password")

	p, err := trial.Query(t, httpjson.Get(withPassword+"/a?key=s3cret", key, httpjson.PageSize("n", 9)), "limit 2").PhysicalPlan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "pushed: limit\nrun:    GET "+s.URL+"/a?n=2\nengine: limit 2", p.String())
}

func TestTheCallersClient(t *testing.T) {
	s := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		zipper := gzip.NewWriter(w)
		_, _ = io.WriteString(zipper, "[{},{}]")
		_ = zipper.Close()
	}))
	defer s.Close()
	client := s.Client()
	for _, encoding := range []httpjson.Option{nil, httpjson.Header("Accept-Encoding", "gzip")} {
		n, err := count(t, s.URL+"/moved", httpjson.Client(client), encoding)
		require.NoError(t, err)
		assert.Equal(t, 2, n)
	}
	assert.Nil(t, client.CheckRedirect, "it is not changed")

	client.CheckRedirect = func(*http.Request, []*http.Request) error { return io.ErrClosedPipe }
	_, err := count(t, s.URL+"/moved", httpjson.Client(client))
	require.ErrorIs(t, err, io.ErrClosedPipe)
	_, err = count(t, s.URL)
	assert.Regexp(t, "certificate[^(]*$", err, "and no second try")
}

func TestMistakesAreLeftToTheRun(t *testing.T) {
	s := api(t, "link", 1, nil)
	for want, options := range map[string][]httpjson.Option{
		"can be negative":      {httpjson.Retries(-1)},
		"only one of":          {httpjson.Offset("a"), httpjson.NextURL("b")},
		"PageSize needs":       {httpjson.PageSize("n", 0)},
		"needs a parameter":    {httpjson.Offset("")},
		"not a whole number":   {httpjson.Offset("x")},
		"add Input":            {httpjson.Cursor("a", "b")},
		"the path for paging":  {httpjson.Cursor("a[", "b"), httpjson.Input(winnow.At("d"))},
		"the path for At":      {httpjson.Input(winnow.At("a["))},
		"the field of a Filte": {httpjson.Filter("a[", "==", "a")},
		"and one of ==":        {httpjson.Filter("a", "in", "a")},
	} {
		_, err := count(t, s.URL+"?x=y", options...)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, s.got())
}

func flood(t testing.TB, n int, before, between, after string) source.Source {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		buffered := bufio.NewWriterSize(w, 64<<10)
		for i, separator := 0, before; i < n; i, separator = i+1, between {
			_, _ = buffered.WriteString(separator + `{"id":12345,"message":"neither short nor long, as they go"}`)
		}
		_, _ = buffered.WriteString(after)
		_ = buffered.Flush()
	})
	if before == "" {
		return httpjson.Get(s.URL)
	}
	return httpjson.Get(s.URL, httpjson.Input(winnow.At("data")))
}

func TestMemoryStaysFlat(t *testing.T) {
	n := trial.Scaled(1_000_000)
	for _, s := range []source.Source{flood(t, n, "", "\n", ""), flood(t, n, `{"data":[`, ",", "]}"), flood(t, n, "{\"data\":[\n", ",\n", "]}")} {
		rows, growth, err := trial.HeapGrowth(t.Context(), trial.Query(t, s, "select id").Workers(2))
		require.NoError(t, err)
		assert.Equal(t, n, rows)
		assert.Less(t, growth, int64(40<<20))
	}
}

func BenchmarkGet(b *testing.B) {
	for _, n := range []int{100, 200_000} {
		q := trial.Query(b, flood(b, n, `{"data":[`, ",", "]}"), "id > 1 | count")
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, q.WriteJSON(b.Context(), io.Discard))
			}
		})
	}
}
