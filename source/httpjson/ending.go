package httpjson

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/winnow/winnow/semantics"
)

// A progress is how far a run has come, to compare with the totals that replies state.
type progress struct {
	pages, rows int64
	total       *member // the smallest total stated so far, since rows that were added meanwhile are not missing
	isLate      bool    // the URL began at an unknown place among the rows
}

func (t *progress) record(r *reply) {
	t.pages++
	t.rows += r.listed()
	if m := cmp.Or(r.find(rowTotal), r.find(rowCount)); m != nil && (t.total == nil || m.number() < t.total.number()) {
		t.total = &member{place: m.place, role: rowTotal, value: semantics.Int(m.number())}
	}
}

// listed counts the rows as the server does.
func (r *reply) listed() int64 { return int64(max(r.list.length, r.rows+r.badRows)) }

// pageOf returns the number of a page, or one less where they count from 0.
func (t *progress) pageOf(r *reply) int64 {
	return max(t.pages, r.number(pageNumber), numberIn(r.url, pageNumber))
}

// numberIn returns the value of the URL's parameter that has a role, or 0.
func numberIn(u *url.URL, r role) int64 {
	for _, pair := range pairs(u) {
		// start and from count as offsets only here: in a reply they are as often times.
		if name, value := cutPair(pair); roleOf(name) == r || r == rowOffset && (name == "start" || name == "from") {
			n, _ := strconv.ParseInt(value, 10, 32) // 0 if it is no number
			return n
		}
	}
	return 0
}

// signOfMore returns what shows that rows come after those of r, or nil.
func (t *progress) signOfMore(r *reply) *member {
	switch {
	case r.nextLink != "":
		return &member{place: "the Link header"}
	case r.has(hasMore):
		return r.find(hasMore)
	case r.find(nextPage) != nil:
		return r.find(nextPage)
	case t.isLate:
		return nil
	case r.number(pageTotal) > t.pageOf(r):
		return r.find(pageTotal)
	case r.number(pageTotal) > 0 && t.pageOf(r) > t.pages: // the pages before were not counted
		return nil
	case t.total != nil && t.total.number() > max(t.rows, numberIn(r.url, rowOffset)+r.listed()):
		return t.total
	case t.pages == 1 && t.total == nil && r.listed() > 0 && !r.has(nextPage):
		return r.find(cursor)
	}
	return nil
}

// isLastPage reports whether r says that it is the last. Asking for the page after that is often an error.
func (t *progress) isLastPage(r *reply) bool {
	// An API that also has cursors may leave them null while it is paged by number.
	hasNoNext := slices.ContainsFunc(r.members, func(m member) bool { return !m.isSet() && (m.name == "next" || m.name == "nextpage") })
	return t.signOfMore(r) == nil && (hasNoNext || r.number(pageTotal) > 0 && t.pageOf(r) >= r.number(pageTotal))
}

// checkFailure returns an error for a reply that reports a failure instead of rows. It omits the text, which may echo a secret.
func (p *pager) checkFailure(r *reply) error {
	isWanted := p.at.IsRoot() && p.by == onePage // the user asked for the reply itself as a row
	hasRows := !p.at.IsRoot() && r.rows+r.badRows > 0
	if m := r.find(failure); m != nil && !isWanted && !hasRows {
		return fmt.Errorf("the reply has no rows, and reports a failure in %s", m.place)
	}
	if p.isFlagged && (r.lacksRows || r.hasNullRows) && !r.has(hasMore) && !r.has(nextPage) {
		return errors.New("the page before said that there is more, and this one has neither rows nor a word on that")
	}
	return nil
}

// checkWhole returns an error for a reply that lacks, or may lack, some of its own rows.
func checkWhole(r *reply) error {
	const fix = "to take the reply as it is, use the OnePage option"
	i := slices.IndexFunc(r.members, func(m member) bool { return m.role == isPartial && m.isSet() || m.isError() })
	switch {
	case i >= 0:
		return fmt.Errorf("the reply is incomplete, as %s shows; %s", r.members[i].place, fix)
	case r.mayBeCut && r.object.Kind() == semantics.KindMissing:
		return errors.New("the server sent JSON Lines with neither a length nor chunks, so a cut would look like their end; " + fix)
	}
	return nil
}

// checkEnd returns an error unless the run has everything, now that r leads to no further page.
func (p *pager) checkEnd(r *reply) error {
	sign := p.signOfMore(r)
	switch {
	case p.hadData && !p.hadPath:
		return p.noRowsError(r)
	case sign == nil:
		return p.checkMarkerPath(r)
	case r.nextLink != "":
		return fmt.Errorf("there is more, as the Link header shows; to follow it, leave out the %s option", p.by)
	case p.pages > 1 && sign.role != nextPage:
		return fmt.Errorf("the paging has ended, but there is more, as %s shows; ask for fewer rows, in the URL or with a limit", sign.place)
	}
	fix := pagingFor(r)
	if r.list.keys != nil {
		fix = "the At option with the path " + shownPath(r.list.path) + " and " + fix
	}
	return fmt.Errorf("there is more, as %s shows; use %s, or the OnePage option for the first page alone", sign.place, fix)
}

// pagingFor names the option that would lead on from r.
func pagingFor(r *reply) string {
	switch next := cmp.Or(r.find(nextPage), r.find(cursor)); {
	case next != nil && next.path != "" && next.isURL():
		return "the NextURL option with the path " + next.place
	case next != nil && next.path != "" && next.value.IsScalar():
		return "the Cursor option with the path " + next.place
	case r.has(rowOffset):
		return "the Offset option"
	case r.has(pageNumber) || r.has(pageTotal) || next != nil && next.name == "nextpage":
		return "the PageNumber option"
	}
	return "the Cursor option, the Offset option or the PageNumber option, as the API pages"
}
