package field

import (
	"fmt"
	"slices"
)

// An AllowList holds the paths that one untrusted text may read, with all that
// lies under them. It never changes, so it may be shared.
type AllowList struct {
	texts []string
	paths []Path
}

// NewAllowList parses the paths.
func NewAllowList(texts []string) (*AllowList, error) {
	list := &AllowList{texts: slices.Clone(texts)}
	for _, text := range texts {
		f, err := ParsePath(text)
		if err != nil {
			return nil, fmt.Errorf("allowed path: %w", err)
		}
		list.paths = append(list.paths, f.Path)
	}
	return list, nil
}

// Texts returns what NewAllowList was given.
func (a *AllowList) Texts() []string { return slices.Clone(a.texts) }

// Restrict returns f without the dotted keys that lie beside the allowed paths:
// under "user", user.password does not read the key "user.password". It is
// false if f is not at or under an allowed path.
func (a *AllowList) Restrict(f *Field) (*Field, bool) {
	ends := a.ends(f.Path)
	if len(ends) == 0 {
		return nil, false
	}
	last := slices.Max(ends)
	segments, narrowed := slices.Clone(f.Path.segments), false
	for i := range last {
		// A key that begins where a shorter allowed path ends lies under that one.
		if most := last - i - 1; len(segments[i].joins) > most && !slices.Contains(ends, i) {
			segments[i].joins, narrowed = segments[i].joins[:most], true
		}
	}
	if !narrowed {
		return f, true
	}
	restricted := *f
	restricted.Path.segments = segments
	for _, end := range ends {
		restricted.under += " under " + f.Path.Prefix(end).String()
	}
	return &restricted, true
}

// ends returns the lengths of the allowed paths that p is at or under.
func (a *AllowList) ends(p Path) (ends []int) {
	for _, allowed := range a.paths {
		rest, ok := p.Inside(allowed)
		if ok && rest.IsRoot() {
			ends = append(ends, allowed.Len())
		}
	}
	return ends
}

// Within returns what is allowed in the items of f, if f is only on the way to
// allowed paths, as items is to items.sku. Otherwise it returns nil.
func (a *AllowList) Within(f *Field) *AllowList {
	if !f.IsPath() || f.Path.IsRoot() || len(a.ends(f.Path)) > 0 {
		return nil
	}
	var paths []Path
	for _, allowed := range a.paths {
		// any(...) goes through every element, so one that is allowed does not open the others.
		rest, ok := f.Path.Inside(allowed)
		if ok && !rest.BeginsWithIndex() {
			paths = append(paths, rest)
		}
	}
	if paths == nil {
		return nil
	}
	return &AllowList{paths: paths}
}
