package httpjson

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/spelling"
	"github.com/winnow/winnow/semantics"
)

// cursorAfter returns the next cursor, or "" after an empty page whose cursor is 0 or repeats, as CloudWatch's does.
func (p *pager) cursorAfter(r *reply) (string, error) {
	marker, err := p.markerIn(r)
	sent, _ := parameter(r.url, p.parameter)
	isIdle := marker == "0" || marker == sent && r.find(nextPage) == nil
	if p.by == byCursor && isIdle && r.rows+r.badRows == 0 && !p.isFlagged {
		return "", err
	}
	return marker, err
}

// markerIn returns the cursor or URL in an envelope. A number stays as it is written.
func (p *pager) markerIn(r *reply) (string, error) {
	if p.marker == nil {
		return "", nil
	}
	if r.problem != nil {
		return "", fmt.Errorf("the envelope cannot be read for %.80s: %s", p.marker, r.problem.Cause)
	}
	path := *p.marker
	switch v := valueAt(path, r.object); {
	case v.IsNull() || v.Kind() == semantics.KindString || v == semantics.Bool(false):
		return v.Str(), nil
	case v.Kind() != semantics.KindNumber:
		return "", fmt.Errorf("%.80s is %s, which leads to no page", p.marker, v.Describe())
	default:
		numeral := semantics.ReadText(v).Str()
		if holder := valueAt(path.Prefix(path.Len()-1), r.object); holder.Kind() == semantics.KindObject {
			for key, text := range jsontext.Members(holder.Raw()) {
				if key == path.Keys()[path.Len()-1] {
					numeral = text
				}
			}
		}
		return numeral, nil
	}
}

// checkMarkerPath decides whether a missing cursor or URL means the last page, or that the user's path is wrong.
func (p *pager) checkMarkerPath(r *reply) error {
	if p.marker == nil || r.denies(hasMore) || valueAt(*p.marker, r.object).Kind() != semantics.KindMissing {
		return nil
	}
	path, isInRow := *p.marker, false
	for n, segment := range path.Segments() {
		object := valueAt(path.Prefix(n), r.object)
		isInRow = isInRow || segment.IsIndex && object.Kind() == semantics.KindArray && object.Len() > 0
	}
	if isInRow {
		return fmt.Errorf("the page has rows, but nothing at %.80s to lead on from them", p.marker)
	}
	if p.pages > 1 { // the path has worked
		return nil
	}
	if meant, ok := respell(r.object, nil, tail(path.Keys())); ok {
		return fmt.Errorf("the reply has nothing at %.80s; use the %s option with the path %s", p.marker, p.by, shownPath(meant))
	}
	return nil
}

// respell suggests a path for a misspelt one: that of a scalar which is set, and whose last keys resemble wanted.
func respell(v semantics.Value, keys []string, wanted string) (meant string, ok bool) {
	if v.IsScalar() && (member{value: v}).isSet() {
		_, ok = spelling.Closest([]string{wanted}, []string{tail(keys)})
		for _, key := range keys {
			meant = field.AppendKey(meant, key)
		}
		return meant, ok
	}
	if len(keys) > deepestGroup {
		return "", false
	}
	for key, inner := range v.Members {
		if meant, ok := respell(inner, append(keys, key), wanted); ok {
			return meant, true
		}
	}
	return "", false
}

// tail returns the last of some keys, or the last two if one alone would say little: next.href is not self.href.
func tail(keys []string) string {
	from := max(len(keys)-1, 0)
	if from > 0 && slices.Contains([]string{"href", "url", "uri", "link", "id", "offset", "page"}, keys[from]) {
		from--
	}
	return fold(strings.Join(keys[from:], ""))
}
