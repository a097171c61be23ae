package column

import (
	"container/list"
	"context"
	"slices"
	"sync"
)

// A Cached is a Column, its Ranks, or Items.
type Cached interface{ Size() int }

// TooLarge replaces a Cached whose build was abandoned on reaching this many bytes.
type TooLarge int

// Size returns a lower bound on the size that the finished build would have had.
func (t TooLarge) Size() int { return int(t) }

// A Cache keeps columns, ranks and items within a limit on bytes. It evicts
// the least recently used first, and never one that a running query holds.
type Cache struct {
	limit    int
	building chan struct{} // a semaphore: building one at a time bounds the memory that builds use

	mu         sync.Mutex
	entries    map[string]*entry
	idle       list.List // entries that no run holds, least recently used first
	size, held int       // bytes in all the entries, and in those that runs hold
	builds     int
}

// An entry with a nil value records that the value did not fit, so that it is not built again in vain.
type entry struct {
	name      string
	value     Cached
	valueSize int // the size of the value, even if it was not kept
	holders   int
	idle      *list.Element
}

func (e *entry) size() int {
	const overhead = 256
	if e.value == nil {
		return overhead + len(e.name)
	}
	return overhead + len(e.name) + e.valueSize
}

// NewCache returns an empty cache.
func NewCache(limit int) *Cache {
	return &Cache{limit: limit, building: make(chan struct{}, 1), entries: map[string]*entry{}}
}

// Stats describes a Cache.
type Stats struct {
	Bytes, MaxBytes int
	Columns         []string
	Builds          int
}

// Stats returns the state of the cache.
func (c *Cache) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := Stats{Bytes: c.size, MaxBytes: c.limit, Builds: c.builds}
	for name, e := range c.entries {
		if e.value != nil {
			s.Columns = append(s.Columns, name)
		}
	}
	slices.Sort(s.Columns)
	return s
}

// A Lease pins the entries that one run uses, so that they are not evicted.
type Lease struct {
	cache *Cache
	held  map[string]*entry
}

// Lease returns an empty lease, which the caller must release.
func (c *Cache) Lease() *Lease { return &Lease{c, map[string]*entry{}} }

// Get returns the named value if the lease holds it, and otherwise nil.
func Get[P Cached](l *Lease, name string) (value P) {
	if e := l.held[name]; e != nil {
		value, _ = e.value.(P)
	}
	return value
}

// Hold pins as many of the named values as fit, unless ctx ends first. It calls build for those
// that the cache lacks, with the number of bytes that they may take. If it is cancelled, build returns nil.
func (l *Lease) Hold(ctx context.Context, names []string, build func(lacking []string, freeBytes int) []Cached) {
	c := l.cache
	if lacking, _ := l.take(names); len(lacking) == 0 {
		return
	}
	select {
	case c.building <- struct{}{}:
		defer func() { <-c.building }()
	case <-ctx.Done():
		return
	}
	lacking, freeBytes := l.take(names) // another run may have built them
	if len(lacking) == 0 {
		return
	}
	values := build(lacking, freeBytes)
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, value := range values {
		if e := (&entry{name: lacking[i], value: value, valueSize: value.Size()}); c.admit(e) {
			l.hold(e)
		}
	}
	c.builds += len(values)
}

// take pins the values that are cached, and returns the names of the missing ones that may fit.
func (l *Lease) take(names []string) (lacking []string, freeBytes int) {
	c := l.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range names {
		if e := c.entries[name]; e != nil && e.value != nil && l.held[name] == nil {
			l.hold(e)
		}
	}
	freeBytes = c.limit - c.held
	for _, name := range names {
		if e := c.entries[name]; e == nil || e.value == nil && e.size()+e.valueSize <= freeBytes {
			lacking = append(lacking, name)
		}
	}
	return lacking, freeBytes
}

func (l *Lease) hold(e *entry) {
	e.holders++
	if e.holders == 1 {
		l.cache.idle.Remove(e.idle)
		l.cache.held += e.size()
	}
	l.held[e.name] = e
}

// admit adds an entry, evicting others as needed, and reports whether its value fitted.
func (c *Cache) admit(e *entry) bool {
	if old := c.entries[e.name]; old != nil {
		c.drop(old)
	}
	if _, unfinished := e.value.(TooLarge); unfinished || c.held+e.size() > c.limit {
		e.value = nil
	}
	c.entries[e.name] = e
	e.idle = c.idle.PushBack(e)
	c.size += e.size()
	for c.size > c.limit {
		c.drop(c.idle.Front().Value.(*entry))
	}
	return e.value != nil
}

func (c *Cache) drop(e *entry) {
	c.idle.Remove(e.idle)
	delete(c.entries, e.name)
	c.size -= e.size()
}

// Release unpins the lease's values, which must not be used afterwards.
func (l *Lease) Release() {
	c := l.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range l.held {
		e.holders--
		if e.holders == 0 {
			e.idle = c.idle.PushBack(e)
			c.held -= e.size()
		}
	}
}
