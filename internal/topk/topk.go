// Package topk keeps the first rows of an ordering, or all of them. It is the state of a sort:
// on the caller's goroutine, on a worker, and on another machine.
package topk

import (
	"bytes"
	"math"
	"sync/atomic"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Rows collects rows, each with its sort keys as one string of bytes. Under a limit it is bounded: whenever it has
// doubled it drops the worse half, and from then on turns away a row that is no better than the worst it kept.
type Rows struct {
	limit  int
	worst  []byte // nil until limit rows have been seen; its bytes never change
	trimAt int

	entries  paged[Entry]
	keys     radix.Keys
	size     int // of the entries and their keys
	detached int // the entries before this one are lasting

	groups map[string]*Group // if the limit is one for each

	spareEntries paged[Entry]
	spareKeys    radix.Keys
	sorter       radix.Sorter
}

// An Entry is a row to be sorted.
type Entry struct {
	row.Item
	// Bad is set if a step ahead has refused the row. It then fills no place, and is reported only if its turn comes.
	Bad   *row.Bad
	Group *Group // nil unless the limit is one for each
}

func (e *Entry) sizeWith(key []byte) int {
	return mem.SizeOf[Entry]() + 2*mem.SizeOf[radix.Item]() + e.Size() + e.Bad.Size() + e.Group.size() + len(key)
}

// Under a low limit, trimming waits for some more rows while they are small.
const slackRows, slackBytes = 64, 64 << 10

// New returns an empty collection. Once halted is set, the order means nothing.
func New(limit int, halted *atomic.Bool) Rows {
	k := Rows{limit: limit, trimAt: math.MaxInt, sorter: radix.Sorter{Stop: halted}}
	if limit < math.MaxInt/4 {
		k.trimAt = 2 * limit
	}
	return k
}

// Reset empties the collection, which then turns away any row that is no better than worst. That may be nil.
func (k *Rows) Reset(worst []byte) {
	k.entries.len, k.size, k.detached = 0, 0, 0
	k.keys = k.keys.Emptied()
	k.worst = worst
	clear(k.groups)
}

// Worst returns the key that a row must beat, or nil.
func (k *Rows) Worst() []byte { return k.worst }

// Size returns roughly how many bytes the collection holds.
func (k *Rows) Size() int { return k.size }

// Admits reports whether a row may be among the first, given its key or the start of that.
func (k *Rows) Admits(key []byte) bool { return k.worst == nil || bytes.Compare(key, k.worst) < 0 }

// Keys returns the keys so far. Appending the next row's key to them saves copying it.
func (k *Rows) Keys() []byte {
	k.keys.Bytes = mem.Grow(k.keys.Bytes, 64)
	return k.keys.Bytes
}

// Add takes an entry, and Keys with the entry's appended.
func (k *Rows) Add(keys []byte, e Entry) {
	k.size += e.sizeWith(keys[len(k.keys.Bytes):])
	k.keys = radix.Keys{Bytes: keys, Ends: append(mem.Grow(k.keys.Ends, 1), len(keys))}
	k.entries.add(e)
	if over := k.entries.len - k.trimAt; over >= 0 && (over >= slackRows || k.size > slackBytes) {
		k.trim()
	}
}

// Offer adds an entry if its key is admitted.
func (k *Rows) Offer(key []byte, e Entry) {
	if k.Admits(key) {
		k.Add(append(mem.Grow(k.keys.Bytes, len(key)), key...), e)
	}
}

// Merge offers the rows of a later batch, whose lines count from linesBefore.
func (k *Rows) Merge(later *Rows, linesBefore int) {
	for i := range later.entries.len {
		e := *later.entries.at(i)
		e.Line += linesBefore
		isAdmitted := true
		if e.Group != nil {
			e.Group, isAdmitted = k.GroupOf(e.Group.key, later.keys.At(i))
		}
		if isAdmitted {
			k.Offer(later.keys.At(i), e)
		}
	}
}

// Detach copies the rows that the end of a batch would overwrite.
func (k *Rows) Detach() {
	for ; k.detached < k.entries.len; k.detached++ {
		k.entries.at(k.detached).Detach()
	}
}

// Shrink drops the rows past the limit.
func (k *Rows) Shrink() {
	if k.entries.len > k.limit {
		k.trim()
	}
}

// trim keeps the best rows. Ties stay in the order they came in.
func (k *Rows) trim() {
	entries, keys := paged[Entry]{pages: k.spareEntries.pages}, k.spareKeys.Emptied()
	wanted := k.limit
	k.size = 0
	for _, g := range k.groups {
		g.kept = 0
	}
	for _, best := range k.sorter.Sort(k.keys) {
		key, e := k.keys.At(best.Index), k.entries.at(best.Index)
		if e.Group != nil && !e.Group.take(key, k.limit) {
			continue
		}
		keys.Bytes = append(keys.Bytes, key...)
		keys.Ends = append(keys.Ends, len(keys.Bytes))
		entries.add(*e)
		k.size += e.sizeWith(key)
		if e.Bad == nil && e.Group == nil {
			wanted--
		}
		if wanted == 0 {
			k.worst = bytes.Clone(key)
			break
		}
	}
	k.spareEntries, k.entries = k.entries, entries
	k.spareKeys, k.keys = k.keys, keys
	k.detached = 0
	k.trimAt = 2 * max(entries.len, k.limit)
}

// Sort returns how many rows there are, and the one at each place. It may free the keys, so no row can be added afterwards.
func (k *Rows) Sort() (n int, at func(place int) *Entry) {
	order := k.sorter.Sort(k.keys)
	if len(order) > pageSize {
		k.keys = radix.Keys{}
	}
	return len(order), func(place int) *Entry { return k.entries.at(order[place].Index) }
}

// Best iterates in order over the rows within the limit, and their keys.
func (k *Rows) Best(yield func(*Entry, []byte) bool) {
	k.trim()
	for i := range k.entries.len {
		if !yield(k.entries.at(i), k.keys.At(i)) {
			return
		}
	}
}

// Encode returns the best rows for Decode. They lose their origins and marks, and a bad one its cause.
func (k *Rows) Encode() (data []byte) {
	for e, key := range k.Best {
		data = pack.Append(data, semantics.String(jsontext.AsString(key)))
		data = pack.Append(data, semantics.Bool(e.Bad != nil))
		data = pack.Append(data, e.Value)
	}
	return data
}

var unknownCause = new(row.Bad)

// Decode offers the rows that Encode wrote, and reports whether the bytes were whole.
func (k *Rows) Decode(data []byte) (ok bool) {
	from := pack.NewUnpacker(data)
	for from.More() {
		key := from.NextOf(semantics.KindString).Str()
		var e Entry
		if from.Next().IsTrue() {
			e.Bad = unknownCause
		}
		e.Value = from.NextOf(semantics.KindObject)
		if !e.Value.IsNull() {
			k.Offer([]byte(key), e)
		}
	}
	k.Detach()
	return from.Whole()
}

// KeepRoom takes what Keys gave with a key appended that is not added, so that the next one need not allocate.
func (k *Rows) KeepRoom(keys []byte) { k.keys.Bytes = keys[:len(k.keys.Bytes)] }

// Drain gives each row to take, with ties in the order in which they came, and keeps none.
func (k *Rows) Drain(take func(key []byte, e *Entry)) {
	for i := range k.entries.len {
		take(k.keys.At(i), k.entries.at(i))
	}
	worst := k.worst
	*k = New(k.limit, k.sorter.Stop)
	k.worst = worst
}
