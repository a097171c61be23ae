package winnow

import (
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// A Path leads from a row to the values inside it. The zero Path is the row itself.
type Path struct{ path field.Path }

// ParsePath reads a path such as a.b, items[0].sku or a["x.y"].
func ParsePath(text string) (Path, error) {
	f, err := field.ParsePath(text)
	if err != nil {
		return Path{}, err
	}
	return Path{f.Path}, nil
}

// String returns the path as a query spells it.
func (p Path) String() string { return p.path.String() }

// Get returns what [Query.Select] would give for the path in row, or [Missing].
func (p Path) Get(row any) (any, error) {
	v, _ := p.path.Walk(semantics.Of(row), new(field.Scratch))
	if fault := v.Check(); fault != nil {
		return nil, &RowError{Field: p.String(), Err: fault.Err, Fix: fault.Fix}
	}
	return export(v), nil
}

// export returns a value that has been checked.
func export(v semantics.Value) any {
	if v.Kind() == semantics.KindMissing {
		return Missing
	}
	exported, _ := v.Any()
	return exported
}

// Key quotes one segment of a path, so that it means exactly that key whatever
// it contains: "labels" + Key("app.kubernetes.io/name").
func Key(key string) string { return "[" + syntax.Quote(key) + "]" }

// canonical is field.Canonical, for functions with a parameter named field.
func canonical(text string) string { return field.Canonical(text) }

// SetPathCacheSize bounds how many parsed fields are kept for reuse. The
// default is 2,048, and 0 turns the cache off. One over 1 KiB is never kept.
func SetPathCacheSize(size int) { field.SetCacheSize(size) }

// ClearCaches forgets the parsed fields that are kept for reuse.
func ClearCaches() { field.ClearCache() }
