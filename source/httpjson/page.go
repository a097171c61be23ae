package httpjson

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/source"
)

// inspect counts the rows of a page, and fails unless it is whole.
func (p *pager) inspect(ctx context.Context, r *reply) error {
	if text, problem := p.onlyObject(r.whole); problem == nil {
		p.open(r, text)
	} else {
		r.problem = problem
	}
	if r.lacksRows {
		r.whole = nil
		return cmp.Or(p.checkIsEmptyPage(r), p.checkFailure(r))
	}
	var seen digest
	seen.SetSeed(p.seed)
	err := winnow.FromBytes(r.whole, p.input...).OnBadRow(func(*source.RowError) error {
		r.badRows++
		return nil
	}).WriteJSON(ctx, &seen)
	r.rows = seen.lines
	if r.rows == 0 {
		_, _ = seen.Hash.Write(r.whole) // it never fails
	}
	r.digest = seen.Sum64()
	if err != nil {
		return errors.New(err.Error()) // unwrapped, so that it is not taken for a bad row
	}
	if r.rows == 0 && r.badRows > 0 && r.opening != '{' && r.opening != '[' {
		return errors.New("the page is not JSON")
	}
	return p.checkFailure(r)
}

// onlyObject returns the text of a page that is one object.
func (p *pager) onlyObject(page []byte) (string, *scan.Problem) {
	options := scan.Options{MaxRowBytes: longestPage, MaxDepth: 10_000, Lenient: true} // lenient, so that a bad row does not hide the envelope
	scanner := scan.NewScanner(options, new(jsontext.Keys))
	scanner.Shapes = new(scan.Shapes)
	return scanner.One(jsontext.AsString(page))
}

// open reads the only object of a reply as its envelope, unless it is declared to be a line of JSON Lines.
func (p *pager) open(r *reply, text string) {
	if !p.at.IsRoot() || !linesType().MatchString(r.header.Get("Content-Type")) {
		r.envelope = readEnvelope(text, p.at)
	}
}

var linesType = lazyregexp.New(`(?i)ndjson|jsonl|json-lines`)

// checkIsEmptyPage tells a page that leaves out an empty array, as Google's do, from one for which At is wrong.
func (p *pager) checkIsEmptyPage(r *reply) error {
	marker, _ := p.markerIn(r) // markerAfter reports any error, after the rows
	leadsOn := p.by != onePage && (marker != "" || r.nextLink != "" || r.find(nextPage) != nil)
	switch {
	case r.list.length > 0 || r.list.keys != nil && !p.hadPath:
		return permanentError{p.noRowsError(r)}
	case r.find(failure) == nil && (leadsOn || !r.hasData && !r.hasNull):
		return nil
	case p.pages == 0:
		return permanentError{p.noRowsError(r)}
	}
	return p.noRowsError(r)
}

func (p *pager) noRowsError(r *reply) error {
	err := fmt.Errorf("%.80s: the object has nothing at this path, where the rows should be", p.at)
	if m := r.find(failure); m != nil {
		return fmt.Errorf("%w, and reports a failure in %s", err, m.place)
	}
	if r.list.keys != nil {
		return fmt.Errorf("%w; use the At option with the path %s", err, shownPath(r.list.path))
	}
	return err
}

type digest struct {
	maphash.Hash
	lines int
}

func (d *digest) Write(text []byte) (int, error) {
	d.lines += bytes.Count(text, []byte("\n"))
	return d.Hash.Write(text)
}
