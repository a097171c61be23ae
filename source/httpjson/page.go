package httpjson

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// inspect counts the rows of a page, and fails unless it is whole.
func (p *pager) inspect(ctx context.Context, r *reply) error {
	var seen digest
	seen.SetSeed(p.seed)
	err := winnow.FromBytes(r.whole, p.input...).OnBadRow(func(*source.RowError) error {
		r.badRows++
		return nil
	}).WriteJSON(ctx, &seen)
	if r.rows = seen.lines; r.rows == 0 {
		_, _ = seen.Hash.Write(r.whole) // it never fails
	}
	if r.digest = seen.Sum64(); err == nil && r.rows == 0 && r.badRows > 0 && r.opening != '{' && r.opening != '[' {
		return errors.New("the page is not JSON")
	} else if err != nil {
		return errors.New(err.Error()) // it is no bad row
	}
	return nil
}

type digest struct {
	maphash.Hash
	lines int
}

func (d *digest) Write(text []byte) (int, error) {
	d.lines += bytes.Count(text, []byte("\n"))
	return d.Hash.Write(text)
}

// markerIn returns the cursor or URL in an envelope. A number stays as it is written.
func (p *pager) markerIn(page []byte) (string, error) {
	if len(page) == 0 {
		return "", nil
	}
	format, _ := exec.NewFormat(p.input)                                            // it has been checked
	format.MaxRowBytes, format.MaxDepth, format.Lenient = longestPage, 10_000, true // a bad row is no obstacle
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
