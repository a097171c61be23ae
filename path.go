package winnow

import (
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Path leads from a row to the values inside it. The zero Path is the row itself.
type Path struct{ path field.Path }

// ParsePath reads a path such as a.b, items[0].sku or a["x.y"].
func ParsePath(text string) (Path, error) {
	f, err := parseField(text)
	if err != nil {
		return Path{}, err
	}
	path, err := expr.AsPath(f)
	return Path{path}, err
}

// String returns the path as a query spells it.
func (p Path) String() string { return p.path.String() }

// Get returns what [Query.Select] would give for the path in row, or [Missing].
func (p Path) Get(row any) (any, error) {
	v, _ := p.path.Walk(semantics.Of(row), new(arena.Arena))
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

const (
	defaultCacheSize = 2048
	longestCached    = 1024
)

// A cacheKey tells a column from a field of the same text, in which " as " is part of a key.
type cacheKey struct {
	text     string
	isColumn bool
}

// cache holds parsed fields. They are shared, so a plan that leaves this package is a copy.
var cache = struct {
	sync.RWMutex
	fields map[cacheKey]plan.Column
	size   int
}{fields: map[cacheKey]plan.Column{}, size: defaultCacheSize}

func parseField(text string) (plan.Expr, error) {
	column, err := parseCached(cacheKey{text: text})
	return column.Field, err
}

func parseColumn(text string) (plan.Column, error) { return parseCached(cacheKey{text, true}) }

func parseCached(key cacheKey) (column plan.Column, err error) {
	cache.RLock()
	column, isCached := cache.fields[key]
	cache.RUnlock()
	if isCached {
		return column, nil
	}
	key.text = strings.Clone(key.text) // it may be a slice of something much longer
	if key.isColumn {
		column, err = plan.ParseColumn(key.text)
	} else {
		column.Field, err = plan.ParseField(key.text)
	}
	if err != nil || len(key.text) > longestCached {
		return column, err
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.size > 0 {
		evictTo(cache.size - 1)
		cache.fields[key] = column
	}
	return column, nil
}

// evictTo drops entries at random, which needs no bookkeeping on a hit.
func evictTo(size int) {
	for key := range cache.fields {
		if len(cache.fields) <= size {
			return
		}
		delete(cache.fields, key)
	}
}

// SetPathCacheSize bounds how many parsed fields are kept for reuse. The
// default is 2,048, and 0 turns the cache off. One over 1 KiB is never kept.
func SetPathCacheSize(size int) {
	cache.Lock()
	defer cache.Unlock()
	cache.size = max(size, 0)
	evictTo(cache.size)
}

// ClearCaches forgets the parsed fields that are kept for reuse.
func ClearCaches() {
	cache.Lock()
	defer cache.Unlock()
	cache.fields = map[cacheKey]plan.Column{}
}
