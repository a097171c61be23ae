package field

import (
	"fmt"
	"strings"
	"sync"
)

const (
	defaultCacheSize = 2048
	longestCached    = 1024
)

var cache = struct {
	sync.RWMutex
	fields map[string]*Field
	size   int
}{fields: map[string]*Field{}, size: defaultCacheSize}

// Parse returns the field that Go code means by text, from a bounded cache.
func Parse(text string) (*Field, error) {
	if len(text) > longestCached {
		return parse(text)
	}
	cache.RLock()
	f := cache.fields[text]
	cache.RUnlock()
	if f != nil {
		return f, nil
	}
	text = strings.Clone(text) // it may be a slice of something much longer
	f, err := parse(text)
	if err != nil {
		return nil, err
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.size > 0 {
		evictTo(cache.size - 1)
		cache.fields[text] = f
	}
	return f, nil
}

// ParsePath is Parse for a field that must have no readings.
func ParsePath(text string) (*Field, error) {
	f, err := Parse(text)
	if err == nil && !f.IsPath() {
		return nil, fmt.Errorf("%.80s is a reading, not a path", f)
	}
	return f, err
}

// Canonical spells a field as a query would. One that does not parse stays as it is.
func Canonical(text string) string {
	if text == "" { // common, and not worth making an error of
		return ""
	}
	if f, err := Parse(text); err == nil {
		return f.String()
	}
	return text
}

// evictTo drops entries at random, which needs no bookkeeping on a hit.
func evictTo(size int) {
	for text := range cache.fields {
		if len(cache.fields) <= size {
			return
		}
		delete(cache.fields, text)
	}
}

// SetCacheSize bounds how many fields are cached.
func SetCacheSize(size int) {
	cache.Lock()
	defer cache.Unlock()
	cache.size = max(size, 0)
	evictTo(cache.size)
}

// ClearCache empties the cache.
func ClearCache() {
	cache.Lock()
	defer cache.Unlock()
	cache.fields = map[string]*Field{}
}
