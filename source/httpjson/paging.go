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

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/source"
)

type paging struct {
	by              pagingKind
	path, parameter string
}

type pagingKind uint8

const (
	byLink pagingKind = iota
	byCursor
	byURL
	byOffset
)

const mostEmptyPages = 1000

// A pager is one run. It reads a page to its end before it gives any of it, so
// that a cut page can be asked for again, and a repeated one gives no row twice.
type pager struct {
	endpoint
	paging
	first  *url.URL
	marker *field.Field // the path of the paging
	offset int
	empty  int // pages since the last good row

	hasEnvelope, skipsPrefix, hadArray bool

	seed        maphash.Seed
	urls, pages map[uint64]bool // hashes of those so far
}

func (e *endpoint) newPager(first *url.URL) (p *pager, err error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	format := exec.Options(e.input)
	p = &pager{
		endpoint: *e, first: new(*first), hasEnvelope: format.At != "" && format.At != ".", skipsPrefix: format.SkipPrefix,
		seed: maphash.MakeSeed(), urls: map[uint64]bool{}, pages: map[uint64]bool{},
	}
	p.input = append(slices.Clip(e.input), func(f *source.Format) { f.Reply = true })

	// As a header, a password also goes with a link to the next page.
	request := http.Request{Header: e.header.Clone()}
	if password, _ := first.User.Password(); first.User != nil && e.header.Get("Authorization") == "" {
		request.SetBasicAuth(first.User.Username(), password)
	}
	p.header, p.first.User = request.Header, nil
	p.client = confined(cmp.Or(e.client, http.DefaultClient), e.client == nil && len(p.header) == 0)
	if p.header.Get("Accept") == "" {
		p.header.Set("Accept", "application/json, application/x-ndjson, */*;q=0.1")
	}

	if len(e.pagings) > 0 {
		p.paging = e.pagings[0]
	}
	switch start, given := parameter(first, p.parameter); {
	case p.parameter == "" && (p.by == byCursor || p.by == byOffset):
		return nil, errors.New("the paging needs a parameter")
	case p.by == byOffset && given:
		if p.offset, err = strconv.Atoi(start); err != nil {
			return nil, fmt.Errorf("the parameter %.80q in the URL is not a whole number", p.parameter)
		}
	case p.by == byOffset || p.by == byLink:
	case !p.hasEnvelope:
		return nil, errors.New("paging by the envelope needs the path of its rows: add Input(winnow.At(path))")
	default:
		if p.marker, err = field.ParsePath(p.path); err != nil {
			return nil, fmt.Errorf("the path for paging: %w", err)
		}
	}
	return p, nil
}

func (p *pager) read(ctx context.Context, sink source.Sink) error {
	for u, number := p.first, 1; u != nil; number++ {
		name := shown(u)
		if number > 1 {
			name += fmt.Sprintf(" (page %d)", number)
		}
		r, err := p.fetch(ctx, u, number > 1 || p.by != byLink)
		if err == nil && r.stream != nil {
			defer r.close()
			return sink.JSON(name, r.stream, p.input...)
		}
		if err == nil {
			err = p.admit(u, r)
		}
		if err == nil {
			if err := sink.JSON(name, bytes.NewReader(r.whole), p.input...); err != nil {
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
	if r.rows+r.badRows > 0 && p.pages[r.digest] {
		return errors.New("the paging loops: this page has the rows of an earlier one")
	}
	p.pages[r.digest], p.urls[maphash.String(p.seed, u.RequestURI())] = true, true
	if p.empty++; r.rows > 0 {
		p.empty, p.hadArray = 0, r.opening == '[' && !p.skipsPrefix
	}
	return nil
}

// after returns the URL of the page after r, or nil.
func (p *pager) after(r *reply) (next *url.URL, err error) {
	marker := r.nextLink
	switch {
	case p.by == byOffset && r.rows+r.badRows > 0:
		p.offset += r.rows + r.badRows
		marker = strconv.Itoa(p.offset)
	case p.by == byOffset:
		marker = ""
	case p.by != byLink:
		marker, err = p.markerIn(r.whole)
	}
	switch {
	case marker == "" || err != nil:
		return nil, err
	case p.empty >= mostEmptyPages:
		return nil, fmt.Errorf("the paging loops: the last %d pages had no row", p.empty)
	case p.parameter != "":
		next = with(p.first, url.Values{p.parameter: {marker}})
	default:
		if next, err = r.url.Parse(marker); err != nil {
			return nil, fmt.Errorf("the link to the next page: %w", discreet{err})
		}
		if err := sameOrigin("the link to the next page", r.url, next); err != nil {
			return nil, err
		}
	}
	if p.urls[maphash.String(p.seed, next.RequestURI())] {
		return nil, errors.New("the paging loops: the next page is one that was already read")
	}
	return next, nil
}
