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

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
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

	hasEnvelope, skipsPrefix bool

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
		var rows int
		if err == nil {
			rows, err = p.inspect(ctx, u, r)
		}
		if err == nil {
			if err := sink.JSON(name, bytes.NewReader(r.whole), p.input...); err != nil {
				return err
			}
			u, err = p.after(r, rows)
		}
		if err != nil {
			return fmt.Errorf("GET %s: %w", name, err)
		}
	}
	return nil
}

// inspect counts the rows of a page, bad ones too, and refuses a page that has come before.
func (p *pager) inspect(ctx context.Context, u *url.URL, r *reply) (rows int, _ error) {
	var seen digest
	seen.SetSeed(p.seed)
	err := winnow.FromBytes(r.whole, p.input...).OnBadRow(func(*source.RowError) error {
		rows++
		return nil
	}).WriteJSON(ctx, &seen)
	if rows += seen.lines; seen.lines > 0 {
		p.empty = 0
	} else {
		p.empty++
		_, _ = seen.Hash.Write(r.whole) // it never fails
	}
	if err == nil && rows > 0 && p.pages[seen.Sum64()] { // the sink meets any other error itself, in its place
		return 0, errors.New("the paging loops: this page has the rows of an earlier one")
	}
	p.pages[seen.Sum64()], p.urls[maphash.String(p.seed, u.RequestURI())] = true, true
	return rows, nil
}

type digest struct {
	maphash.Hash
	lines int
}

func (d *digest) Write(text []byte) (int, error) {
	d.lines += bytes.Count(text, []byte("\n"))
	return d.Hash.Write(text)
}

// after returns the URL of the page after r, or nil.
func (p *pager) after(r *reply, rows int) (next *url.URL, err error) {
	marker := r.nextLink
	switch {
	case p.by == byOffset && rows > 0:
		p.offset += rows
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

// markerIn returns the cursor or URL in an envelope. A number stays as it is written.
func (p *pager) markerIn(page []byte) (string, error) {
	if len(page) == 0 {
		return "", nil
	}
	format, _ := exec.NewFormat(p.input) // it has been checked
	format.MaxRowBytes, format.MaxDepth = longestPage, 10_000
	scanner := scan.NewScanner(format.Options, new(jsontext.Keys))
	scanner.Shapes = new(scan.Shapes)
	envelope, problem := scanner.One(jsontext.AsString(page))
	if problem != nil {
		return "", fmt.Errorf("the envelope cannot be read for %.80s: %s", p.marker, problem.Cause)
	}
	path, scratch := p.marker.Path, new(field.Scratch)
	switch v, _ := path.Walk(semantics.Raw(envelope), scratch); {
	case v.IsNull() || v.Kind() == semantics.KindString || v == semantics.Bool(false):
		return v.Str(), nil
	case v.Kind() != semantics.KindNumber:
		return "", fmt.Errorf("%.80s is %s, which leads to no page", p.marker, v.Describe())
	default:
		numeral := semantics.ReadText(v).Str()
		if holder, _ := path.Prefix(path.Len()-1).Walk(semantics.Raw(envelope), scratch); holder.Kind() == semantics.KindObject {
			for key, text := range jsontext.Members(holder.Raw()) {
				if key == path.Keys()[path.Len()-1] {
					numeral = text
				}
			}
		}
		return numeral, nil
	}
}
