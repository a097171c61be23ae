package column

import (
	"container/list"
	"context"
	"slices"
	"sync"
)

// A Cached is a Column, its Ranking, or Items.
type Cached interface{ Size() int }

// TooLarge replaces a Cached whose build was abandoned on reaching this many bytes.
type TooLarge int

// Size returns a lower bound on the size that the finished build would have had.
func (t TooLarge) Size() int { return int(t) }

// A Cache keeps columns, ranks and items within a limit on bytes. It evicts
// the least recently used first, and never one that a running query holds.
type Cache struct {
	building chan struct{} // a semaphore: building one at a time bounds the memory that builds use
	updating chan struct{} // another, so that an update does not wait for a build

	mu         sync.Mutex
	limit      int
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
	isRetired bool // another version has taken its place, and it now belongs to the runs that hold it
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
	return &Cache{limit: limit, building: make(chan struct{}, 1), updating: make(chan struct{}, 1), entries: map[string]*entry{}}
}

// Allow raises the limit, if it is lower.
func (c *Cache) Allow(limit int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limit = max(c.limit, limit)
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

// A Maker makes the values that a run needs and the cache lacks. It is told how many bytes they may take.
type Maker struct {
	// Build returns nil if it is cancelled.
	Build func(lacking []string, freeBytes int) []Cached
	// IsCurrent reports whether a value is of the run's version of the rows.
	IsCurrent func(Cached) bool
	// Update makes one that is from one that is not. It returns nil if it is cancelled.
	Update func(name string, old Cached, freeBytes int) Cached
}

// Hold pins as many of the named values as fit, unless ctx ends first.
func (l *Lease) Hold(ctx context.Context, names []string, m Maker) {
	lacking, outdated, _ := l.take(names, m)
	if len(lacking) > 0 {
		inTurn(ctx, l.cache.building, func() { outdated = l.build(names, m) })
	}
	for _, name := range outdated {
		inTurn(ctx, l.cache.updating, func() { l.update(name, m) })
	}
}

func inTurn(ctx context.Context, semaphore chan struct{}, work func()) {
	select {
	case semaphore <- struct{}{}:
		defer func() { <-semaphore }()
		work()
	case <-ctx.Done():
	}
}

func (l *Lease) build(names []string, m Maker) (outdated []string) {
	lacking, outdated, freeBytes := l.take(names, m) // another run may have built them
	if len(lacking) == 0 {
		return outdated
	}
	values := m.Build(lacking, freeBytes)
	c := l.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, value := range values {
		l.add(lacking[i], value)
	}
	c.builds += len(values)
	return outdated
}

func (l *Lease) update(name string, m Maker) {
	old, freeBytes := l.outdated(name, m)
	if old == nil {
		return
	}
	if value := m.Update(name, old, freeBytes); value != nil {
		l.cache.mu.Lock()
		defer l.cache.mu.Unlock()
		l.add(name, value)
	}
}

// outdated returns a value to be updated, and the room for its successor. If another run has updated it, it pins it instead.
func (l *Lease) outdated(name string, m Maker) (old Cached, freeBytes int) {
	c := l.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[name]
	switch {
	case e == nil || e.value == nil:
		return nil, 0
	case m.IsCurrent(e.value):
		l.hold(e)
		return nil, 0
	case e.holders > 0:
		return e.value, c.limit - c.held + e.size()
	}
	return e.value, c.limit - c.held
}

func (l *Lease) add(name string, value Cached) {
	if e := (&entry{name: name, value: value, valueSize: value.Size()}); l.cache.admit(e) {
		l.hold(e)
	}
}

// take pins the values that are cached and current. It returns the names of the missing ones that may fit, and of the outdated ones.
func (l *Lease) take(names []string, m Maker) (lacking, outdated []string, freeBytes int) {
	c := l.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range names {
		switch e := c.entries[name]; {
		case e == nil || e.value == nil || l.held[name] != nil:
		case m.IsCurrent(e.value):
			l.hold(e)
		default:
			outdated = append(outdated, name)
		}
	}
	freeBytes = c.limit - c.held
	for _, name := range names {
		if e := c.entries[name]; l.held[name] == nil && (e == nil || e.value == nil && e.size()+e.valueSize <= freeBytes) {
			lacking = append(lacking, name)
		}
	}
	return lacking, outdated, freeBytes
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
	if e.holders > 0 {
		e.isRetired = true
		c.held -= e.size()
	} else {
		c.idle.Remove(e.idle)
	}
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
		if e.holders == 0 && !e.isRetired {
			e.idle = c.idle.PushBack(e)
			c.held -= e.size()
		}
	}
}
