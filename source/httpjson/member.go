package httpjson

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/semantics"
)

// A role is what APIs mean by the name of a key, a header or a parameter.
type role uint8

const (
	noRole   role = iota
	group         // an object that has more such keys
	label         // metadata that says nothing about the rows
	nextPage      // a cursor or URL that the last page lacks
	cursor        // a cursor that the last page may have too
	hasMore
	isLast
	isPartial
	failure
	success
	rowTotal
	rowCount // the total, unless some member is a rowTotal
	pageTotal
	rowOffset
	pageNumber
	pageSize
)

// fold normalises a name, so that next_page, nextPage and Next-Page are equal.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func roleOf(name string) role {
	switch fold(name) {
	case "meta", "metadata", "responsemetadata", "info", "resultinfo", "pageinfo", "paging", "pagination", "links", "link", "hydraview":
		return group
	case "kind", "etag", "object", "apiversion", "requestid", "odatacontext", "nextsynctoken":
		return label
	case "next", "nextpage", "nextlink", "odatanextlink", "nexturl", "nexturi", "nexthref", "nextpageurl", "nextpageuri", "nextpagelink",
		"nextrecordsurl", "nexttoken", "nextpagetoken", "nextcursor", "nextpagecursor", "nextmarker", "nextoffset", "nextpagestart",
		"continue", "continuation", "continuationtoken", "nextcontinuationtoken", "lastevaluatedkey", "hydranext":
		return nextPage
	case "cursor", "endcursor", "after", "aftercursor", "marker", "pagetoken", "paginationtoken", "nextforwardtoken":
		return cursor
	case "more", "hasmore", "hasnext", "hasnextpage", "hasmorepages", "hasmoreresults", "moreresults", "moreitemsincollection", "istruncated",
		"exceededtransferlimit":
		return hasMore
	case "last", "islast", "lastpage", "islastpage", "endofstream":
		return isLast
	case "incompleteresults", "incompletesearch", "truncated", "timedout", "shards", "unreachable":
		return isPartial
	case "error", "errors", "errorcode", "errormessage", "errormessages":
		return failure
	case "ok", "success", "status":
		return success
	case "total", "totalcount", "totalresults", "totalitems", "totalelements", "totalentries", "totalrecords", "totalrows", "totalsize",
		"totalhits", "numfound", "nbhits", "odatacount", "hydratotalitems":
		return rowTotal
	case "count":
		return rowCount
	case "pages", "totalpages", "pagecount", "numpages", "nbpages":
		return pageTotal
	case "offset", "pageoffset", "startat", "skip":
		return rowOffset
	case "page", "pagenumber", "currentpage":
		return pageNumber
	case "limit", "pagelimit", "size", "pagesize", "perpage", "maxresults", "top":
		return pageSize
	}
	if cursorName().MatchString(fold(name)) {
		return cursor
	}
	return noRole
}

// innerKeys lead to the value of a member that is an object, as in HAL's next.href and Elasticsearch's total.value.
var innerKeys = map[role][]string{
	nextPage:  {"href", "url", "uri", "link", "after", "cursor"},
	rowTotal:  {"value"},
	isPartial: {"failed"},
}

// A member is a key of an envelope, or a header, with its value.
type member struct {
	name  string // folded
	path  string // empty for a header
	place string // for errors
	role  role
	value semantics.Value
}

// newMember returns the member for a key, or for the one inside it that has its value.
func newMember(name, path string, v semantics.Value) member {
	m := member{name: fold(name), path: path, role: roleOf(name), value: v}
	for _, key := range innerKeys[m.role] {
		if inner := v.Key(key); !inner.IsNull() {
			m.path, m.value = field.AppendKey(path, key), inner
			break
		}
	}
	m.place = shownPath(m.path)
	if m.role == rowTotal && v.Key("relation").Str() == "gte" { // Elasticsearch has stopped counting
		m.value = semantics.Int(m.number() + 1)
	}
	if m.role == isLast && m.isBool() {
		m.role, m.value = hasMore, semantics.Bool(!m.isSet())
	}
	if m.role == success && m.says("false", "error", "fail", "failed", "failure") {
		m.role, m.value = failure, semantics.Bool(true)
	}
	m.role = m.settledRole()
	return m
}

// settledRole lets the value decide what the name leaves open.
func (m member) settledRole() role {
	switch {
	case m.value.Kind() == semantics.KindObject && slices.Contains([]role{pageNumber, pageTotal, cursor}, m.role):
		return group
	case m.role == isLast && m.name == "lastpage":
		return pageTotal
	case m.role == hasMore && (!m.isBool() && !m.says("0", "1") || m.hasCommonName() && !m.isSet()):
		return label
	case m.role == success && !m.says("true", "ok", "success"):
		return noRole
	case m.role == rowOffset && m.number() == 0 && m.isSet(): // Airtable's offset is an opaque string
		return cursor
	}
	return m.role
}

// says reports whether the value is a scalar with one of some texts.
func (m member) says(texts ...string) bool {
	return m.value.IsScalar() && slices.Contains(texts, strings.ToLower(semantics.ReadText(m.value).Str()))
}

func (m member) isBool() bool { return m.says("true", "false") }

// number returns the value, or 0 unless it is or spells a whole number.
func (m member) number() int64 {
	n, isWhole := semantics.ReadNumber(m.value).Int64()
	if !isWhole {
		return 0
	}
	return n
}

// isSet reports whether the value is anything but empty, false, 0 or -1.
func (m member) isSet() bool {
	if !m.value.IsScalar() {
		return m.value.Len() > 0
	}
	return !m.says("", "false", "0", "-1")
}

// isURL reports whether the value is a URL rather than a cursor. In base64, a cursor too may begin with a slash.
func (m member) isURL() bool { return urlLike().MatchString(m.value.Str()) }

// hasCommonName reports whether the name is one that a record may use for something else.
func (m member) hasCommonName() bool {
	return slices.Contains([]string{"next", "more", "last", "continue", "continuation", "istruncated"}, m.name)
}

// mayBeAmount reports whether the name could be that of an order's price or a book's length.
func (m member) mayBeAmount() bool {
	return slices.Contains([]string{"total", "count", "pages", "pagecount", "numpages"}, m.name) && m.role != group
}

// isError reports whether the member holds an error. Some APIs put "ok" there, and a "status" may describe the data instead.
func (m member) isError() bool {
	code := member{value: m.value.Key("code")}
	return strings.HasPrefix(m.name, "error") && m.isSet() && !m.says("ok", "none") && !code.says("ok", "0")
}

func (m member) isSurelyMore() bool {
	hasQuery := m.role == nextPage && strings.Contains(m.value.Str(), "?")
	return hasQuery || (m.role == nextPage || m.role == hasMore) && m.isSet() && !m.hasCommonName()
}

var (
	cursorName = lazyregexp.New(`^next.*(id|key|token|cursor|start|index|batch|link|url)$`)
	urlLike    = lazyregexp.New(`^https?://|\?|^/[a-z\d_.-]+(/|$)`)
	plainPath  = lazyregexp.New(`^[\w.]{1,120}$`)
	quotedPath = lazyregexp.New(`^[\w.@$:"\[\] -]{1,120}$`)
)

// shownPath spells a path so that it is safe to paste into a shell, since its keys are the server's.
func shownPath(path string) string {
	switch {
	case plainPath().MatchString(path):
		return path
	case quotedPath().MatchString(path):
		return "'" + path + "'"
	}
	return "PATH"
}
