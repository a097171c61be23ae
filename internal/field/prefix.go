package field

import (
	"slices"
	"strings"
)

// A Prefix is a field as far as one of its segments. If it gives an array, the whole field reads items of that.
type Prefix struct {
	*Field
	Route     string // the keys that lead there, however they are spelled
	IsIndexed bool   // the whole field reads just one element
	IsWhole   bool   // text reads all that lies under it
}

// Prefixes returns those of the field's path, and of the path after each json, the shortest first.
func (f *Field) Prefixes() (prefixes []Prefix) {
	route := string(f.Mark)
	for inner := range len(f.readings) + 1 {
		path := f.Path
		if inner > 0 && f.readings[inner-1].name != "json" {
			continue
		} else if inner > 0 {
			path = f.readings[inner-1].then
		}
		for n := range path.Len() + 1 {
			p := Prefix{Field: f.upTo(inner, n), Route: strings.Join(append([]string{route}, path.Keys()[:n]...), ".")}
			if n < path.Len() {
				p.IsIndexed = path.segments[n].isIndex
			} else if inner < len(f.readings) && f.readings[inner].name == "len" {
				return prefixes
			} else if inner < len(f.readings) {
				p.IsWhole = f.readings[inner].name == "text"
			}
			prefixes = append(prefixes, p)
		}
		route = prefixes[len(prefixes)-1].Route
	}
	return prefixes
}

// upTo returns f with only some readings, and only n segments of the last path among those.
func (f *Field) upTo(readings, n int) *Field {
	path, kept := f.Path, slices.Clone(f.readings[:readings])
	if readings == 0 {
		path = path.Prefix(n)
	} else {
		kept[readings-1].then = kept[readings-1].then.Prefix(n)
	}
	return newField(path, kept).OnMark(f.Mark)
}
