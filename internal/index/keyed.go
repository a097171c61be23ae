package index

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Keyed is an index whose rows can be replaced, added and deleted by a key. It is safe for concurrent use.
//
// A change touches only the rows. A run takes a snapshot of those, and brings the columns that it needs up to that.
type Keyed struct {
	*column.Cache
	key      field.Path
	maxBytes func(rows int) int
	snapshot atomic.Pointer[Index] // nil after a change

	mu     sync.Mutex
	slotOf map[string]int
	slots  slots
	latest uint64 // the stamp of the last change
}

// slots has the rows in their order.
type slots struct {
	len    int
	rows   column.Editor[*input.Held]
	filled column.Editor[uint64]
	stamps column.Editor[uint64]
	layout *column.Identity
}

// NewKeyed returns an index with no rows. maxBytes gives what it may keep for a number of rows.
func NewKeyed(key field.Path, maxBytes func(rows int) int) *Keyed {
	return &Keyed{
		Cache: column.NewCache(maxBytes(0)), key: key, maxBytes: maxBytes,
		slotOf: map[string]int{}, slots: slots{layout: new(column.Identity)},
	}
}

// Put adds the row that element points to, or puts it in the place of the one with its key, which it then returns from 1.
func (k *Keyed) Put(element any) (replaced int, _ error) {
	v := semantics.Of(element)
	if v.Kind() != semantics.KindObject {
		return 0, row.NotAnObject(v).Err
	}
	reached, _ := k.key.Walk(v, new(arena.Arena))
	key, err := k.keyOf(reached)
	if err != nil {
		return 0, err
	}
	held := &input.Held{Value: v, Element: element}
	k.mu.Lock()
	defer k.mu.Unlock()
	slot, exists := k.slotOf[key]
	if exists {
		k.change(slot, held)
		return slot + 1, nil
	}
	if k.slots.len == math.MaxInt32 {
		return 0, errors.New("the index has as many rows as it can take")
	}
	k.slotOf[key] = k.slots.len
	k.change(k.slots.len, held)
	k.Allow(k.maxBytes(len(k.slotOf)))
	return 0, nil
}

// Delete removes the row with a key, if there is one.
func (k *Keyed) Delete(id semantics.Value) error {
	key, err := k.keyOf(id)
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	slot, exists := k.slotOf[key]
	if !exists {
		return nil
	}
	delete(k.slotOf, key)
	k.change(slot, input.Empty)
	if empty := k.slots.len - len(k.slotOf); empty > k.slots.len/8 {
		k.compact()
	}
	return nil
}

func (k *Keyed) keyOf(v semantics.Value) (string, error) {
	switch {
	case v.Fault() != nil:
		return "", fmt.Errorf("the key %s: %w", k.key, v.Fault().Err)
	case v.IsNull():
		return "", fmt.Errorf("the key %s is %s", k.key, v.Kind())
	case !v.IsScalar():
		return "", fmt.Errorf("the key %s is an %s, and must be a string, a number, a time or a boolean", k.key, v.Kind())
	}
	key, _ := v.AppendKey(make([]byte, 0, 64)) // a scalar has no fault
	return string(key), nil
}

func (k *Keyed) change(slot int, held *input.Held) {
	k.latest++
	k.slots.set(slot, held, k.latest)
	k.snapshot.Store(nil)
}

// set fills or empties a slot, which may be the next new one.
func (s *slots) set(slot int, held *input.Held, stamp uint64) {
	word, bit := slot/column.WordSize, uint64(1)<<(slot%column.WordSize)
	switch {
	case held == input.Empty:
		s.filled.Set(word, s.filled.At(word)&^bit)
	case slot == s.len && bit == 1:
		s.filled.Set(word, bit)
	case slot == s.len:
		s.filled.Set(word, s.filled.At(word)|bit)
	}
	s.rows.Set(slot, held)
	s.stamps.Set(slot, stamp)
	s.len = max(s.len, slot+1)
}

// compact closes up the empty slots. It makes the map anew too, since a map never shrinks.
func (k *Keyed) compact() {
	old, moved := k.slots, make([]int32, k.slots.len)
	k.slots = slots{layout: new(column.Identity)}
	for slot := range old.len {
		if held := old.rows.At(slot); held != input.Empty {
			moved[slot] = int32(k.slots.len)
			k.slots.set(k.slots.len, held, old.stamps.At(slot))
		}
	}
	slotOf := make(map[string]int, len(k.slotOf))
	for key, slot := range k.slotOf {
		slotOf[key] = int(moved[slot])
	}
	k.slotOf = slotOf
}

// Snapshot returns an index of the rows as they are now, which shares its columns with the other snapshots.
func (k *Keyed) Snapshot() *Index {
	if x := k.snapshot.Load(); x != nil {
		return x
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if x := k.snapshot.Load(); x != nil {
		return x
	}
	s := &k.slots
	rows := &input.Slots{Len: s.len, Rows: s.rows.Freeze(), Filled: s.filled.Freeze()}
	version := &column.Version{Stamps: s.stamps.Freeze(), Rows: s.len, Latest: k.latest, Layout: s.layout}
	x := &Index{Cache: k.Cache, rows: rows.Slice(), version: version}
	k.snapshot.Store(x)
	return x
}
