package httpjson

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/source"
)

type paging struct {
	by              pagingKind
	path, parameter string
	start           int // the offset or number of the API's first page
}

func (p paging) addTo(e *endpoint) { e.pagings = append(e.pagings, p) }

// A pagingKind is the name of an option.
type pagingKind string

const (
	byLink   pagingKind = ""
	byCursor pagingKind = "Cursor"
	byURL    pagingKind = "NextURL"
	byOffset pagingKind = "Offset"
	byNumber pagingKind = "PageNumber"
	onePage  pagingKind = "OnePage"
)

func (p paging) counts() bool { return p.by == byOffset || p.by == byNumber }

const maxEmptyPages = 1000

// A pager is one run. It reads a page to its end before it gives any of it, so
// that a cut page can be asked for again, and a repeated one gives no row twice.
type pager struct {
	endpoint
	paging
	progress
	first    *url.URL
	at       field.Path
	marker   *field.Path // the path of the cursor or next URL in the envelope
	position int         // the offset or number of the current page
	empty    int         // pages since the last good row

	skipsPrefix bool
	isPromised  bool // the page before showed that there is one more
	isFlagged   bool // it showed that with a flag such as has_more; a cursor may be sent even if there is no more

	// What any page so far had: an array as a whole, the path of At, or something else in its place.
	hadArray, hadPath, hadData bool

	seed          maphash.Seed
	urls, digests map[uint64]bool // hashes of the URLs and pages so far, to detect loops
}

func (e *endpoint) newPager(first *url.URL) (p *pager, err error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	options := format.Apply(e.input)
	p = &pager{
		endpoint: *e, first: new(*first), skipsPrefix: options.SkipPrefix,
		seed: maphash.MakeSeed(), urls: map[uint64]bool{}, digests: map[uint64]bool{},
	}
	p.input = append(slices.Clip(e.input), func(f *source.Format) { f.Reply = true })
	if at, err := expr.ParsePath(options.At); err == nil { // an empty At does not parse, and means the root
		p.at = at
	}

	// As a header, a password also goes with a link to the next page.
	request := http.Request{Header: e.header.Clone()}
	if password, _ := first.User.Password(); first.User != nil && e.header.Get("Authorization") == "" {
		request.SetBasicAuth(first.User.Username(), password)
	}
	p.header = request.Header
	p.first.User = nil
	p.client = confined(cmp.Or(e.client, http.DefaultClient), e.client == nil && len(p.header) == 0)
	if p.header.Get("Accept") == "" {
		p.header.Set("Accept", "application/json, application/x-ndjson, */*;q=0.1")
	}
	// Left to itself, net/http would unpack a reply and hide how it was framed.
	if p.header.Get("Accept-Encoding") == "" {
		p.header.Set("Accept-Encoding", "gzip")
	}
	if len(e.pagings) > 0 {
		p.paging = e.pagings[0]
	}
	return p, p.begin()
}

// begin checks the paging, and finds where the URL has it start.
func (p *pager) begin() (err error) {
	start, given := parameter(p.first, p.parameter)
	p.position = p.start
	p.isLate = given && p.by != byOffset && !p.isStart(p.parameter, start)
	switch {
	case p.by == byLink || p.by == onePage:
	case p.parameter == "" && p.by != byURL:
		return errors.New("the paging needs a parameter")
	case p.counts() && given:
		p.position, err = strconv.Atoi(start)
		if err != nil {
			return fmt.Errorf("the parameter %.80q in the URL is not a whole number", p.parameter)
		}
	case p.counts():
	case p.at.IsRoot():
		return errors.New("paging by the envelope needs the path of its rows: add Input(winnow.At(path))")
	default:
		p.marker = new(field.Path)
		*p.marker, err = expr.ParsePath(p.path)
		if err != nil {
			return fmt.Errorf("the path for paging: %w", err)
		}
	}
	if p.by == byOffset {
		p.rows = int64(p.position)
	}
	return nil
}

func (p *pager) read(ctx context.Context, sink source.Sink) error {
	for u := p.first; u != nil; {
		name := shown(u)
		if p.pages > 0 {
			name += fmt.Sprintf(" (page %d)", p.pages+1)
		}
		r, err := p.fetch(ctx, u)
		if err == nil {
			err = p.admit(u, r)
		}
		if err == nil {
			if err := p.give(sink, name, r); err != nil {
				return err
			}
			u, err = p.after(r)
		}
		if err != nil {
			return fmt.Errorf("GET %s: %w", name, err)
		}
	}
	return nil
}

// admit refuses a page that has come before.
func (p *pager) admit(u *url.URL, r *reply) error {
	if r.rows+r.badRows > 0 && p.digests[r.digest] {
		return errors.New("the paging loops: this page has the rows of an earlier one")
	}
	p.digests[r.digest] = true
	p.urls[maphash.String(p.seed, u.RequestURI())] = true
	p.empty++
	if r.rows > 0 {
		p.empty = 0
		p.hadArray = r.opening == '[' && !p.skipsPrefix
	}
	return nil
}

// give sends the rows of r to the sink. For a streamed reply, the count and the envelope are known only afterwards.
func (p *pager) give(sink source.Sink, name string, r *reply) error {
	if r.stream == nil {
		return sink.JSON(name, bytes.NewReader(r.whole), p.input...)
	}
	defer r.close()
	return sink.JSON(name, r.stream, append(slices.Clip(p.input), func(f *source.Format) {
		f.OnEnd = func(rows int, envelope string) {
			r.rows = rows
			if envelope != "" {
				p.open(r, envelope)
			}
		}
	})...)
}

// after returns the URL of the page after r, or nil if the run has everything.
func (p *pager) after(r *reply) (next *url.URL, err error) {
	if err := p.checkFailure(r); err != nil || p.by == onePage {
		return nil, err
	}
	if err := checkWhole(r); err != nil {
		return nil, err
	}
	r.addHeaders(r.header)
	p.record(r)
	p.hadPath = p.hadPath || r.opening != 0 && !r.lacksRows
	p.hadData = p.hadData || r.lacksRows && r.hasData
	p.isPromised = !p.counts() || p.signOfMore(r) != nil
	p.isFlagged = r.find(hasMore) != nil

	marker, err := p.markerAfter(r)
	switch {
	case err != nil:
		return nil, err
	case marker == "":
		return nil, p.checkEnd(r)
	case p.empty >= maxEmptyPages:
		return nil, fmt.Errorf("the paging loops: the last %d pages had no row", p.empty)
	case p.parameter != "":
		next = with(p.first, url.Values{p.parameter: {marker}})
	default:
		next, err = r.url.Parse(marker)
		if err != nil {
			return nil, fmt.Errorf("the link to the next page: %w", redacted{err})
		}
		if err := sameOrigin("the link to the next page", r.url, next); err != nil {
			return nil, err
		}
		p.isLate = p.isLate || p.movesOn(next)
	}
	if p.urls[maphash.String(p.seed, next.RequestURI())] {
		return nil, errors.New("the paging loops: the next page is one that was already read")
	}
	return next, nil
}

// markerAfter returns the link, cursor or number that leads on from r, or "".
func (p *pager) markerAfter(r *reply) (string, error) {
	rows := r.rows + r.badRows
	switch {
	case p.by == byLink:
		return r.nextLink, nil
	case r.denies(hasMore):
		return "", nil
	case !p.counts():
		return p.cursorAfter(r)
	case rows == 0 || p.by == byNumber && p.isLastPage(r):
		return "", nil
	case p.by == byNumber:
		p.position++
	default:
		p.position += rows
	}
	return strconv.Itoa(p.position), nil
}
