package httpjson_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source/httpjson"
)

// A server records the requests that it gets.
type server struct {
	*httptest.Server
	lock     sync.Mutex
	requests []*http.Request
}

// serve calls handle with the number of each request, from 1.
func serve(t testing.TB, handle func(w http.ResponseWriter, r *http.Request, n int)) *server {
	s := new(server)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.lock.Lock()
		s.requests = append(s.requests, r)
		n := len(s.requests)
		s.lock.Unlock()
		handle(w, r, n)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) got() []*http.Request {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.requests
}

func (s *server) queries() (all []string) {
	for _, r := range s.got() {
		all = append(all, r.URL.RawQuery)
	}
	return all
}

func say(w http.ResponseWriter, format string, args ...any) {
	_, _ = fmt.Fprintf(w, format, args...) // the client may have gone
	w.(http.Flusher).Flush()
}

// pagings are the ways in which an api pages, with the options for each.
var pagings = map[string][]httpjson.Option{
	"link":   nil,
	"offset": {httpjson.Offset("from")},
	"cursor": {httpjson.Input(winnow.At("data")), httpjson.Cursor("meta.next", "from")},
	"url":    {httpjson.Input(winnow.At("data")), httpjson.NextURL("meta.url")},
}

// api serves rows in pages of at most most, and filters them by "id_min" and "s".
func api(t testing.TB, paging string, most int, rows []string) *server {
	return serve(t, func(w http.ResponseWriter, r *http.Request, n int) {
		query := r.URL.Query()
		var kept []string
		for _, text := range rows {
			var row map[string]any
			_ = json.Unmarshal([]byte(text), &row) // a row that is no object is kept
			least, noLeast := strconv.ParseFloat(query.Get("id_min"), 64)
			id, hasID := row["id"].(float64)
			s, hasS := row["s"].(string)
			if fails := noLeast == nil && hasID && id < least || hasS && !strings.Contains(s, query.Get("s")); !fails {
				kept = append(kept, text)
			}
		}
		from, _ := strconv.Atoi(query.Get("from"))
		size, _ := strconv.Atoi(query.Get("size"))
		to := min(from+min(cmp.Or(size, most), most), len(kept))
		page, cursor, link := strings.Join(kept[min(from, to):to], ","), "null", ""
		query.Set("from", strconv.Itoa(to))
		if to < len(kept) {
			cursor, link = strconv.Itoa(to), "?"+query.Encode()
		}
		if paging == "link" && link != "" {
			w.Header().Set("Link", "<"+link+`>; rel="next"`)
		}
		if paging == "link" || paging == "offset" {
			say(w, "%s", strings.Join(kept[min(from, to):to], "\n"))
		} else {
			say(w, `{"request":%d,"data":[%s],"meta":{"next":%s,"url":%q}}`, n, page, cursor, link)
		}
	})
}
