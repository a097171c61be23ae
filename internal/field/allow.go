package field

import "slices"

// An AllowList holds the paths that one untrusted text may read, with all that
// lies under them. It never changes, so it may be shared.
type AllowList struct{ paths []Path }

// NewAllowList returns a list that is distinct from any other, even one of the same paths.
func NewAllowList(paths []Path) *AllowList { return &AllowList{paths} }

// Texts returns the paths as a query spells them.
func (a *AllowList) Texts() []string {
	texts := make([]string, len(a.paths))
	for i, p := range a.paths {
		texts[i] = p.String()
	}
	return texts
}

// Restrict returns p without the dotted keys that lie beside the allowed paths: under "user",
// user.password does not read the key "user.password". If that changes p, suffix tells it from
// the path of the same text, as " under user" does. It fails if p is not at or under an allowed path.
func (a *AllowList) Restrict(p Path) (restricted Path, suffix string, ok bool) {
	ends := a.ends(p)
	if len(ends) == 0 {
		return p, "", false
	}
	last := slices.Max(ends)
	segments := slices.Clone(p.segments)
	narrowed := false
	for i := range last {
		// A key that begins where a shorter allowed path ends lies under that one.
		if most := last - i - 1; len(segments[i].joins) > most && !slices.Contains(ends, i) {
			segments[i].joins = segments[i].joins[:most]
			narrowed = true
		}
	}
	if !narrowed {
		return p, "", true
	}
	for _, end := range ends {
		suffix += " under " + p.Prefix(end).String()
	}
	return Path{segments: segments}, suffix, true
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

// Within returns what is allowed in the items at p, if p is only on the way to
// allowed paths, as items is to items.sku. Otherwise it returns nil.
func (a *AllowList) Within(p Path) *AllowList {
	if p.IsRoot() || len(a.ends(p)) > 0 {
		return nil
	}
	var paths []Path
	for _, allowed := range a.paths {
		// any(...) goes through every element, so one that is allowed does not open the others.
		rest, ok := p.Inside(allowed)
		if ok && !rest.BeginsWithIndex() {
			paths = append(paths, rest)
		}
	}
	if paths == nil {
		return nil
	}
	return &AllowList{paths}
}

// Paths returns those that the list allows, which must not be changed.
func (a *AllowList) Paths() []Path { return a.paths }

// With returns a list that allows more paths.
func (a *AllowList) With(paths ...Path) *AllowList { return &AllowList{slices.Concat(a.paths, paths)} }

// Allows reports whether p is at or under an allowed path.
func (a *AllowList) Allows(p Path) bool { return len(a.ends(p)) > 0 }

// HasIndexNear reports whether an allowed path picks an element of an array that p may reach too.
func (a *AllowList) HasIndexNear(p Path) bool {
	return slices.ContainsFunc(a.paths, func(allowed Path) bool { return allowed.HasIndex() && allowed.Head() == p.Head() })
}
