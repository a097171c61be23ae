// Package hashagg is the hash aggregate: it puts rows in groups, and keeps accumulators for each.
// It is the state of a stats step: on the caller's goroutine, on a worker, and on another machine.
package hashagg

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

const overBudget row.OverBudget = "its groups and aggregates; filter before them, or group by fewer values"

// A Grouper numbers the groups of rows in the order first seen.
type Grouper struct {
	by      []eval.Getter
	keys    intern.Table
	values  []semantics.Value // of each group, one for each of by
	lastRow []int             // that joined each group
	sizes   []int             // of each group's key and values
	rows    int
	recent  [256]int32 // guesses a group from a few bytes of its key, which saves hashing that

	// Of the row at hand.
	read     []field.Result // one for each of by, if hasRead
	hasRead  bool
	current  []semantics.Value // one for each of by
	encoded  [][]byte          // their keys
	spreadAt int               // the one of them with several items, or -1
	split    []splitKey
	joined   []int

	key, firstKey []byte
	clonedIn      int // the last row whose values were cloned
	clonedSize    int // of those, the one at spreadAt aside
}

// NewGrouper returns one with no groups.
func NewGrouper(by []eval.Getter) Grouper {
	g := Grouper{
		by:      by,
		lastRow: mem.Padded[int](0),
		read:    mem.Padded[field.Result](len(by)),
		current: mem.Padded[semantics.Value](len(by)),
		encoded: mem.Padded[[]byte](len(by)),
		joined:  mem.Padded[int](0),
		key:     mem.Padded[byte](0),
	}
	for i := range g.encoded {
		g.encoded[i] = mem.Padded[byte](0)
	}
	return g
}

// Len returns how many groups there are.
func (g *Grouper) Len() int { return g.keys.Len() }

// Values returns those of a group's keys.
func (g *Grouper) Values(group int) []semantics.Value { return g.values[group*len(g.by):][:len(g.by)] }

// Join returns the groups of a row, making those that are new. One key may have
// several distinct items, and the row then joins a group for each.
func (g *Grouper) Join(r *row.Row) ([]int, error) { return g.join(r, nil) }

// join lets a table, unless that is nil, refuse the row first.
func (g *Grouper) join(r *row.Row, of *Table) ([]int, error) {
	var spread field.Result
	g.spreadAt, g.split = -1, g.split[:0]
	for i := range g.by {
		by := &g.by[i]
		v, many := g.read[i].Value, g.read[i].Many
		if !g.hasRead {
			v, many = by.Get(r)
		}
		if !v.IsScalar() {
			result := field.Result{Value: v, Many: many}
			first, several := g.soleItem(r, result)
			if of != nil && of.routes != nil && first.Kind() != semantics.KindMissing && (several || result.IsSparse()) {
				g.split = append(g.split, splitKey{i, result})
			}
			switch {
			case first.Fault() != nil:
				return nil, row.BadField(by.Expr, first.Fault())
			case several && g.spreadAt >= 0:
				return nil, &row.Bad{Err: fmt.Errorf("the keys %.200s and %.200s each have several items", g.by[g.spreadAt].Expr, by.Expr)}
			case several:
				spread, g.spreadAt = result, i
			}
			v = first
		}
		g.current[i] = v
		if g.needsEncoding(v) {
			if err := g.encode(r, i); err != nil {
				return nil, err
			}
		}
	}
	for _, split := range g.split {
		if err := of.refuseOverlap(r, split); err != nil {
			return nil, err
		}
	}
	g.rows++
	g.joined = g.joined[:0]
	if g.spreadAt >= 0 {
		return g.joinEach(r, spread)
	}
	err := g.joinCurrent(r)
	return g.joined, err
}

func (g *Grouper) joinEach(r *row.Row, spread field.Result) ([]int, error) {
	for v := range spread.Items {
		if r.IsHalted() {
			return nil, row.ErrHalted
		}
		g.current[g.spreadAt] = v
		if g.needsEncoding(v) {
			if err := g.encode(r, g.spreadAt); err != nil {
				return nil, err
			}
		}
		if err := g.joinCurrent(r); err != nil {
			return nil, err
		}
	}
	return g.joined, nil
}

// soleItem returns the first item of a key and whether any differs from it, or else an item that is bad.
func (g *Grouper) soleItem(r *row.Row, result field.Result) (first semantics.Value, several bool) {
	for v := range result.Items {
		if r.IsHalted() {
			return semantics.Faulty(semantics.ErrStopped), false
		}
		isFirst := first.Kind() == semantics.KindMissing
		if isFirst {
			first = v
		}
		if v.Kind() == semantics.KindString { // which needs no encoding to be compared
			several = several || first.Kind() != semantics.KindString || first.Str() != v.Str()
			continue
		}
		var fault *semantics.Fault
		g.key, fault = r.Arena.AppendKey(g.key[:0], v)
		if fault != nil {
			return semantics.Faulty(fault), false
		}
		if isFirst {
			g.firstKey = append(g.firstKey[:0], g.key...)
		}
		several = several || first.Kind() == semantics.KindString || !bytes.Equal(g.key, g.firstKey)
	}
	return first, several
}

// encode makes the key of one of the current values. That has no fault, but may pass the row's bounds.
func (g *Grouper) encode(r *row.Row, i int) error {
	g.key, _ = r.Arena.AppendKey(g.key[:0], g.current[i])
	g.encoded[i] = append(g.encoded[i][:0], shorten(g.key)...)
	return r.Afford(0, overBudget)
}

// shorten overwrites a long key with its digest. Otherwise each group that one row joins would hold a copy.
func shorten(key []byte) []byte {
	const digestTag = 0xFE
	if len(key) <= longestPart {
		return key
	}
	digest := sha256.Sum256(key)
	return append(append(key[:0], digestTag), digest[:]...)
}

// OnlyKey is what [ShuffleKey] gives for no values.
const OnlyKey = "\x00"

// ShuffleKey returns a key that is the same exactly when the values are equal. They must have no fault.
// Beam's runners limit the length of a key, so a long one is hashed. It overwrites buffer.
func ShuffleKey(buffer []byte, values ...semantics.Value) []byte {
	key := append(buffer[:0], OnlyKey...)
	for _, v := range values {
		key, _ = v.AppendKey(key)
	}
	return shorten(key)
}

func (g *Grouper) isOwnKey(s string) bool { return len(g.by) == 1 && isOwnKey(s) }

func (g *Grouper) needsEncoding(v semantics.Value) bool { return !isSpelled(v) && !g.isOwnKey(v.Str()) }

// currentKey returns that of the current values, which have been encoded. It is valid until the next call.
func (g *Grouper) currentKey() string {
	if key := g.current[0].Str(); g.isOwnKey(key) {
		return key
	}
	g.key = append(g.key[:0], 0)
	for i, encoded := range g.encoded {
		g.key = appendPart(g.key, g.current[i], encoded)
	}
	return jsontext.AsString(g.key)
}

func (g *Grouper) joinCurrent(r *row.Row) (err error) {
	key := g.currentKey()
	guess := &g.recent[byte(len(key))*29+key[len(key)-1]*7+key[min(2, len(key)-1)]]
	group := int(*guess)
	if uint(group) >= uint(g.keys.Len()) || g.keys.At(group) != key {
		group, err = g.find(r, key)
		if err != nil {
			return err
		}
		*guess = int32(group)
	}
	if g.lastRow[group] != g.rows {
		g.lastRow[group] = g.rows
		g.joined = append(g.joined, group)
	}
	return nil
}

func (g *Grouper) find(r *row.Row, key string) (int, error) {
	group, isNew := g.keys.Number(key)
	if !isNew {
		return group, nil
	}
	isFirstOfRow := g.clonedIn != g.rows
	if isFirstOfRow {
		g.clonedIn, g.clonedSize = g.rows, 0
	}
	// The groups of one row share its other keys, but each gives a row that has them in full.
	total := row.MapEntrySize + 32 + len(key)
	for i, v := range g.current {
		if !isFirstOfRow && i != g.spreadAt {
			continue
		}
		if size, _ := v.Size(); i == g.spreadAt {
			total += size
		} else {
			g.clonedSize += size
		}
		if err := r.Afford(total+g.clonedSize, overBudget); err != nil {
			return 0, err
		}
		g.current[i] = v.Clone()
	}
	total += g.clonedSize
	g.add(g.current, total)
	return group, r.Hold(total, overBudget)
}

// add completes the group of a new key.
func (g *Grouper) add(values []semantics.Value, size int) {
	g.values = append(mem.Grow(g.values, len(values)), values...)
	g.lastRow = append(mem.Grow(g.lastRow, 1), 0)
	g.sizes = append(mem.Grow(g.sizes, 1), size)
}
