// Package httpjson reads rows from a URL, a page at a time.
package httpjson

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// Get returns the rows that an http or https URL gives: an array, JSON Lines
// or, with winnow.At in [Input], an envelope. Like a file, it may be compressed.
// A Link header with rel="next" is followed, as far as the query needs. If a
// reply shows in another way that there is more, and no option says how to get
// it, the run fails after the rows that came.
//
// Requests go to the URL's scheme, host and port alone, and an error shows of
// the URL only those and the path.
func Get(url string, options ...Option) source.Source {
	e := &endpoint{rawURL: url, header: http.Header{}, timeout: 30 * time.Second, retries: 3}
	for _, option := range options {
		if option != nil {
			option(e)
		}
	}
	return e
}

// An Option says how to ask for the rows.
type Option func(*endpoint)

// Client makes the requests with client, in the place of http.DefaultClient.
func Client(client *http.Client) Option { return func(e *endpoint) { e.client = client } }

// Header adds a header to every request.
func Header(name, value string) Option { return func(e *endpoint) { e.header.Add(name, value) } }

// Timeout sets how long the server may stay silent, before its reply or within
// it: 30 seconds by default, and 0 for ever. The context bounds the whole run.
func Timeout(d time.Duration) Option { return func(e *endpoint) { e.timeout = d } }

// Retries sets how often to ask again for one page, 3 times by default, after a
// failed connection or the status 408, 429, 502, 503 or 504, or a 403 that asks for a wait.
func Retries(n int) Option { return func(e *endpoint) { e.retries = n } }

// Input says how a reply is read, as by winnow.At.
func Input(options ...source.Option) Option {
	options = slices.Clone(options)
	return func(e *endpoint) { e.input = append(e.input, options...) }
}

// Cursor pages by sending, as a parameter, the string or number at a path in the
// envelope. The last page has null, false, "" or nothing there.
func Cursor(path, parameter string) Option {
	return paging{by: byCursor, path: path, parameter: parameter}.addTo
}

// NextURL is like [Cursor] for an envelope that has the URL of the next page.
func NextURL(path string) Option { return paging{by: byURL, path: path}.addTo }

// Offset pages by sending, as a parameter, how many rows have come so far. It stops at an empty page.
func Offset(parameter string) Option { return paging{by: byOffset, parameter: parameter}.addTo }

// PageNumber pages by sending, as a parameter, the number of each page. The API
// counts them from first, which is 1 or 0 for most. It stops at an empty page,
// or at one that says that it is the last.
func PageNumber(parameter string, first int) Option {
	return paging{by: byNumber, parameter: parameter, start: first}.addTo
}

// OnePage takes the first reply as it is, even if it shows that there is more. It follows no Link header.
func OnePage() Option { return paging{by: onePage}.addTo }

// PageSize asks an API that pages for size rows at a time, by a parameter. A
// query with a lower limit asks for fewer.
func PageSize(parameter string, size int) Option {
	return func(e *endpoint) { e.sizeParameter, e.size = parameter, size }
}

// Filter sends the operand of a test, such as "created" ">=", as a parameter. It
// promises that the server then leaves out only rows for which that test is
// false, and keeps the order of the rest. A time is sent as RFC 3339.
func Filter(field, op, parameter string) Option {
	return func(e *endpoint) { e.filters = append(e.filters, mapping{field, plan.Op(op), parameter}) }
}

type endpoint struct {
	rawURL  string
	client  *http.Client
	header  http.Header
	timeout time.Duration
	retries int
	input   []source.Option

	pagings       []paging
	sizeParameter string
	size          int
	filters       []mapping
}

func (e *endpoint) Hints() source.Hints { return source.Hints{Repeatable: true} }

func (e *endpoint) Read(ctx context.Context, sink source.Sink) error {
	return source.ReadPlain(ctx, e, sink)
}

func (e *endpoint) Prepare(_ context.Context, offer source.Offer) (scan source.Scan, _ error) {
	first, err := url.Parse(e.rawURL)
	switch {
	case err != nil:
		return scan, fmt.Errorf("the URL cannot be parsed: %w", redacted{err})
	case first.Scheme != "http" && first.Scheme != "https" || first.Host == "":
		return scan, errors.New("the URL must begin with http:// or https:// and a host")
	}
	added := url.Values{}
	pages, err := e.newPager(first)
	if err == nil {
		scan.Took, err = pages.push(offer, added)
	}
	if err != nil {
		return scan, fmt.Errorf("GET %s: %w", shown(first), err)
	}
	if pages.by == byNumber {
		added.Set(pages.parameter, strconv.Itoa(pages.position))
	}
	pages.first = with(pages.first, added)
	scan.Read = pages.read
	scan.Commands = []source.Command{{Text: "GET " + with(&url.URL{Scheme: first.Scheme, Host: first.Host, Path: first.Path}, added).String()}}
	return scan, nil
}

var (
	headerName  = lazyregexp.New("^[\\w!#$%&'*+.^`|~-]+$")
	headerValue = lazyregexp.New(`^[^\x00-\x08\x0A-\x1F\x7F]*$`)
)

func (e *endpoint) check() error {
	for name, values := range e.header {
		if !headerName().MatchString(name) {
			return errors.New("the name of a header is not valid") // not shown, since it may be a misplaced secret
		}
		if !headerValue().MatchString(strings.Join(values, "")) {
			return fmt.Errorf("the header %s has a line break or another control character", name)
		}
	}
	_, err := format.New(e.input)
	switch {
	case e.timeout < 0 || e.retries < 0:
		return errors.New("neither Timeout nor Retries can be negative")
	case len(e.pagings) > 1:
		return errors.New("give only one of Cursor, NextURL, Offset, PageNumber and OnePage")
	case (e.sizeParameter == "") != (e.size == 0) || e.size < 0:
		return errors.New("PageSize needs a parameter, and a size above zero")
	}
	return err
}
