package httpjson

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/semantics"
)

// An envelope is what a reply says beside its rows.
type envelope struct {
	object  semantics.Value // missing unless the reply is one object
	members []member        // the keys and headers that have a role
	list    list            // rows that lie deeper than At says

	lacksRows        bool // nothing is at the path of At
	hasNullRows      bool
	hasData, hasNull bool // some other member has data, or is null, and so could be the rows
}

// A list is an array of objects.
type list struct {
	keys   []string
	path   string
	length int
}

// How far to look for a list, and for groups of members. GraphQL's data.repository.issues.nodes is 4 deep.
const deepestList, deepestGroup = 5, 3

// readEnvelope looks into each object on the way to the rows. The text is one valid object.
func readEnvelope(text string, at field.Path) (e envelope) {
	e.object = semantics.Raw(text)
	endsInEmptyArray := false
	for n, key := range at.Keys() {
		v := valueAt(at.Prefix(n), e.object)
		e.add(v, at.Prefix(n).String(), key, deepestGroup)
		endsInEmptyArray = endsInEmptyArray || v.Kind() == semantics.KindArray && v.Len() == 0
	}
	switch rows := valueAt(at, e.object); {
	case rows.Kind() == semantics.KindObject:
		e.addRow(rows, at.String())
	case rows.Kind() == semantics.KindNull:
		e.hasNullRows = true
		e.addStatusCode()
	case rows.Kind() == semantics.KindMissing && !endsInEmptyArray:
		e.lacksRows, e.list = true, findList(e.object, "", deepestList)
	}
	return e
}

// addStatusCode records an HTTP error status in the body, where some APIs send it.
func (e *envelope) addStatusCode() {
	for _, key := range []string{"code", "status", "statusCode", "status_code"} {
		if code := (member{value: e.object.Key(key)}).number(); code >= 400 && code <= 599 {
			e.members = append(e.members, member{place: key, role: failure, value: semantics.Bool(true)})
		}
	}
}

func valueAt(path field.Path, from semantics.Value) semantics.Value {
	v, _ := path.Walk(from, new(arena.Arena))
	return v
}

// add records the members of an object, except the key that leads to the rows.
func (e *envelope) add(object semantics.Value, path, toRows string, depth int) {
	if object.Kind() != semantics.KindObject {
		e.hasData = e.hasData || object.Kind() != semantics.KindMissing
		return
	}
	isRecord := hasID(object)
	for key, v := range object.Members {
		m := member{value: v}
		if roleOf(key) != noRole {
			m = newMember(key, field.AppendKey(path, key), v)
		}
		switch {
		case key == toRows || isRecord && m.mayBeAmount():
		case m.role == group && v.Kind() == semantics.KindObject && depth > 0:
			e.add(v, m.path, "", depth-1)
		case m.role == group && hasNextLink(v):
			e.members = append(e.members, member{place: m.place, role: hasMore, value: semantics.Bool(true)})
		case m.role != noRole:
			e.members = append(e.members, m)
			e.hasData = e.hasData || !m.value.IsScalar() && m.role != failure // rows too may be called links
		case v.IsNull():
			e.hasNull = true
		default:
			e.hasData = e.hasData || !m.says("", "false", "0")
		}
	}
}

// addRow records any signs that a lone row is itself an envelope. A row with an id, or with no list, is a record, whose keys may mean anything.
func (e *envelope) addRow(row semantics.Value, path string) {
	inner := envelope{list: findList(row, path, deepestList)}
	if inner.list.keys == nil {
		inner.add(row, path, "", deepestGroup)
	}
	object := row
	for _, key := range inner.list.keys {
		inner.add(object, path, key, deepestGroup)
		object = object.Key(key)
		path = field.AppendKey(path, key)
	}
	e.list = inner.list
	isRecord := hasID(row)
	for _, m := range inner.members {
		if inner.trusts(m, isRecord) {
			e.members = append(e.members, m)
		}
	}
}

// trusts reports whether a member of a row means what it would in an envelope.
func (e *envelope) trusts(m member, isRecord bool) bool {
	switch keys := e.list.keys; {
	case keys == nil && m.role == failure:
		return m.isError() && !e.hasData
	case keys == nil:
		return m.isSurelyMore() && !isRecord
	case isRecord:
		return m.isSurelyMore()
	case m.mayBeAmount():
		return isListName(keys[len(keys)-1]) || e.has(rowOffset) || e.has(pageNumber) || e.has(pageSize)
	}
	return m.role != failure || e.list.length == 0
}

func hasID(object semantics.Value) bool {
	return !object.Key("id").IsNull() || !object.Key("_id").IsNull()
}

func isListName(key string) bool {
	return slices.Contains([]string{"data", "items", "results", "value", "values", "records", "hits", "edges", "nodes"}, fold(key))
}

// hasNextLink reports whether an array of links, as in [{"rel": "next", "href": ...}], leads on.
func hasNextLink(links semantics.Value) bool {
	for link := range links.Elements {
		if link.Key("rel").Str() == "next" || link.Key("relation").Str() == "next" {
			return true
		}
	}
	return false
}

// findList returns the array most likely to be the rows: one with a usual name, or else the longest. It does not descend into a record.
func findList(object semantics.Value, path string, depth int) (best list) {
	isRecord := hasID(object)
	for key, v := range object.Members {
		var found list
		switch r := roleOf(key); {
		case v.Kind() == semantics.KindObject && depth > 1 && !isRecord && !hasID(v):
			found = findList(v, field.AppendKey(path, key), depth-1)
		case v.Kind() == semantics.KindArray && r != group && r != failure && (v.Len() == 0 || v.Index(0).Kind() == semantics.KindObject):
			found = list{path: field.AppendKey(path, key), length: v.Len()}
		}
		if found.path == "" {
			continue
		}
		found.keys = slices.Insert(found.keys, 0, key)
		if isListName(found.keys[len(found.keys)-1]) {
			return found
		}
		if best.keys == nil || found.length > best.length {
			best = found
		}
	}
	return best
}

var headerPrefix = lazyregexp.New(`^X-(Wp-|Ms-|Pagination-)?`)

// addHeaders records the headers about paging, such as X-Next-Page and X-Total-Count.
func (e *envelope) addHeaders(header http.Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		key, value := headerPrefix().ReplaceAllString(name, ""), header.Get(name)
		if name == "Content-Range" && !strings.HasPrefix(value, "bytes") {
			key = "total"
			_, value, _ = strings.Cut(value, "/")
		}
		m := newMember(key, "", semantics.String(value))
		if slices.Contains([]role{nextPage, hasMore, rowTotal, pageTotal, pageNumber}, m.role) {
			m.place = "the header " + shownPath(name)
			e.members = append(e.members, m)
		}
	}
}

// find returns the first member in a role that is set, or nil.
func (e *envelope) find(r role) *member {
	if i := slices.IndexFunc(e.members, func(m member) bool { return m.role == r && m.isSet() }); i >= 0 {
		return &e.members[i]
	}
	return nil
}

func (e *envelope) has(r role) bool {
	return slices.ContainsFunc(e.members, func(m member) bool { return m.role == r })
}

// denies reports whether a role is there only to say no, as in "has_more": false.
func (e *envelope) denies(r role) bool { return e.has(r) && e.find(r) == nil }

// number returns the value of the member with a role, or 0.
func (e *envelope) number(r role) int64 {
	if m := e.find(r); m != nil {
		return m.number()
	}
	return 0
}
