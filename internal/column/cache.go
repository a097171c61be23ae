package column

import (
	"container/list"
	"context"
	"slices"
	"sync"
)

// A Cached is a Column, its Ranks, or Items.
type Cached interface{ Size() int }

// TooLarge stands for a part that was given up at this size.
type TooLarge int

// Size returns the least that the part would take.
func (t TooLarge) Size() int { return int(t) }

// A Cache keeps parts within a number of bytes. For a new one it drops those
// that have gone unused the longest, but none that a run holds.
type Cache struct {
	limit    int
	building chan struct{} // one build at a time, which also bounds the memory of builds

	mu         sync.Mutex
	entries    map[string]*entry
	idle       list.List // of the entries that no run holds, the oldest first
	size, held int       // of all the entries, and of those that runs hold
	builds     int
}

// An entry with no part remembers that there was no room for one.
type entry struct {
	name    string
	part    Cached
	needs   int // bytes, with the part
	holders int
	idle    *list.Element
}

func (e *entry) size() int {
	const overhead = 256
	if e.part == nil {
		return overhead + len(e.name)
	}
	return overhead + len(e.name) + e.needs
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
		if e.part != nil {
			s.Columns = append(s.Columns, name)
		}
	}
	slices.Sort(s.Columns)
	return s
}

// A Lease is the parts that one run holds.
type Lease struct {
	cache *Cache
	held  map[string]*entry
}

// Lease holds nothing yet. It must be released.
func (c *Cache) Lease() *Lease { return &Lease{c, map[string]*entry{}} }

// Get returns a part that the lease holds, or nil.
func Get[P Cached](l *Lease, name string) (part P) {
	if e := l.held[name]; e != nil {
		part, _ = e.part.(P)
	}
	return part
}

// Hold takes as many of the named parts as there is room and time for. It has those
// built that the cache lacks, within so many bytes in all. If cut short, build returns nil.
func (l *Lease) Hold(ctx context.Context, names []string, build func(lacking []string, room int) []Cached) {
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
	lacking, room := l.take(names) // another run may have built them
	if len(lacking) == 0 {
		return
	}
	parts := build(lacking, room)
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, part := range parts {
		if e := (&entry{name: lacking[i], part: part, needs: part.Size()}); c.admit(e) {
			l.hold(e)
		}
	}
	c.builds += len(parts)
}

// take holds the parts that are there, and returns the names of those that are worth building.
func (l *Lease) take(names []string) (lacking []string, room int) {
	c := l.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range names {
		if e := c.entries[name]; e != nil && e.part != nil && l.held[name] == nil {
			l.hold(e)
		}
	}
	room = c.limit - c.held
	for _, name := range names {
		if e := c.entries[name]; e == nil || e.part == nil && e.size()+e.needs <= room {
			lacking = append(lacking, name)
		}
	}
	return lacking, room
}

func (l *Lease) hold(e *entry) {
	if e.holders++; e.holders == 1 {
		l.cache.idle.Remove(e.idle)
		l.cache.held += e.size()
	}
	l.held[e.name] = e
}

// admit adds an entry, and reports whether it has kept its part.
func (c *Cache) admit(e *entry) bool {
	if old := c.entries[e.name]; old != nil {
		c.drop(old)
	}
	if _, unfinished := e.part.(TooLarge); unfinished || c.held+e.size() > c.limit {
		e.part = nil
	}
	c.entries[e.name], e.idle, c.size = e, c.idle.PushBack(e), c.size+e.size()
	for c.size > c.limit {
		c.drop(c.idle.Front().Value.(*entry))
	}
	return e.part != nil
}

func (c *Cache) drop(e *entry) {
	c.idle.Remove(e.idle)
	delete(c.entries, e.name)
	c.size -= e.size()
}

// Release lets go of the parts, which must not be used afterwards.
func (l *Lease) Release() {
	c := l.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range l.held {
		if e.holders--; e.holders == 0 {
			e.idle, c.held = c.idle.PushBack(e), c.held-e.size()
		}
	}
}
