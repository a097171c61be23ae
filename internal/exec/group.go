package exec

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// A grouping numbers the groups of rows in the order first seen.
type grouping struct {
	by      []getter
	keys    intern.Table
	shown   []semantics.Value // of each group, one for each of by
	lastRow []int             // that joined each group
	sizes   []int             // of each group's key and what it shows
	rows    int
	recent  [256]int32 // guesses at a group by a glance at its key, which save hashing it

	split      []splitKey        // of the row at hand
	values     []semantics.Value // of the row at hand
	parts      [][]byte          // their keys
	first      []byte            // the key of a first item
	key        []byte
	joined     []int
	spreadAt   int // the key with several items, or -1
	clonedIn   int // the last row whose values were cloned
	clonedSize int // of those, the one at spreadAt aside
}

func newGrouping(by []getter) grouping {
	g := grouping{
		by: by, lastRow: private[int](0),
		values: private[semantics.Value](len(by)), parts: private[[]byte](len(by)), key: private[byte](0), joined: private[int](0),
	}
	for i := range g.parts {
		g.parts[i] = private[byte](0)
	}
	return g
}

func (g *grouping) reset() {
	g.keys.Reset()
	g.shown, g.lastRow, g.sizes = g.shown[:0], g.lastRow[:0], g.sizes[:0]
}

func (g *grouping) shownBy(group int) []semantics.Value {
	return g.shown[group*len(g.by):][:len(g.by)]
}

// join returns the groups of a row, making those that are new. One key may have
// several distinct items, and the row then joins a group for each.
// If the groups are those of a tally, that may refuse the row first.
func (g *grouping) join(r *row, of *tally) ([]int, error) {
	var spread field.Result
	g.spreadAt, g.split = -1, g.split[:0]
	for i, by := range g.by {
		v, many := by.get(r)
		if !v.IsScalar() {
			result := field.Result{Value: v, Many: many}
			first, several := g.soleItem(r, result)
			hasItem := first.Kind() != semantics.KindMissing
			if v = first; of != nil && of.routes != nil && hasItem && (several || result.IsSparse()) {
				g.split = append(g.split, splitKey{i, result})
			}
			switch {
			case v.Fault() != nil:
				return nil, badField(by.Expr, v.Fault())
			case several && g.spreadAt >= 0:
				return nil, &badRow{err: fmt.Errorf("the keys %.200s and %.200s each have several items", g.by[g.spreadAt], by)}
			case several:
				spread, g.spreadAt = result, i
			}
		}
		if g.values[i] = v; !g.isOwnKey(v.Str()) {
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
	if g.joined = g.joined[:0]; g.spreadAt < 0 {
		err := g.joinValues(r)
		return g.joined, err
	}
	for v := range spread.Items {
		if r.isHalted() {
			return nil, errHalted
		}
		if g.values[g.spreadAt] = v; !g.isOwnKey(v.Str()) {
			if err := g.encode(r, g.spreadAt); err != nil {
				return nil, err
			}
		}
		if err := g.joinValues(r); err != nil {
			return nil, err
		}
	}
	return g.joined, nil
}

// soleItem returns the first item of a key and whether any differs from it, or else an item that is bad.
func (g *grouping) soleItem(r *row, result field.Result) (first semantics.Value, several bool) {
	for v := range result.Items {
		if r.isHalted() {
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
		if g.key, fault = r.scratch.AppendKey(g.key[:0], v); fault != nil {
			return semantics.Faulty(fault), false
		}
		if isFirst {
			g.first = append(g.first[:0], g.key...)
		}
		several = several || first.Kind() == semantics.KindString || !bytes.Equal(g.key, g.first)
	}
	return first, several
}

// encode makes the part for key i. Its value has no fault, but may pass the row's bounds.
func (g *grouping) encode(r *row, i int) error {
	const longest, digestMark = 256, 0xFE
	if g.key, _ = r.scratch.AppendKey(g.key[:0], g.values[i]); len(g.key) > longest {
		// Or else each group that one row joins would hold a copy.
		digest := sha256.Sum256(g.key)
		g.key = append(append(g.key[:0], digestMark), digest[:]...)
	}
	g.parts[i] = append(g.parts[i][:0], g.key...)
	return r.afford(0, overInGroups)
}

// isOwnKey reports whether a string needs no encoding. Encoded keys begin with a zero.
func (g *grouping) isOwnKey(s string) bool { return len(g.by) == 1 && s != "" && s[0] != 0 }

func (g *grouping) joinValues(r *row) (err error) {
	key := g.values[0].Str()
	if !g.isOwnKey(key) {
		g.key = append(g.key[:0], 0)
		for _, part := range g.parts {
			g.key = append(g.key, part...)
		}
		key = jsontext.AsString(g.key)
	}
	guess := &g.recent[byte(len(key))*29+key[len(key)-1]*7+key[min(2, len(key)-1)]]
	group := int(*guess)
	if uint(group) >= uint(g.keys.Len()) || g.keys.At(group) != key {
		if group, err = g.find(r, key); err != nil {
			return err
		}
		*guess = int32(group)
	}
	if g.lastRow[group] != g.rows {
		g.lastRow[group], g.joined = g.rows, append(g.joined, group)
	}
	return nil
}

func (g *grouping) find(r *row, key string) (int, error) {
	group, isNew := g.keys.Number(key)
	if !isNew {
		return group, nil
	}
	isFirst, total := g.clonedIn != g.rows, mapEntrySize+32+len(key)
	if isFirst {
		g.clonedIn, g.clonedSize = g.rows, 0
	}
	// The groups of one row share its other keys, but each gives a row that has them in full.
	for i, v := range g.values {
		if !isFirst && i != g.spreadAt {
			continue
		}
		if size, _ := v.Size(); i == g.spreadAt {
			total += size
		} else {
			g.clonedSize += size
		}
		if err := r.afford(total+g.clonedSize, overInGroups); err != nil {
			return 0, err
		}
		g.values[i] = v.Clone()
	}
	total += g.clonedSize
	g.add(g.values, total)
	return group, r.hold(total, overInGroups)
}

// add completes the group of a new key.
func (g *grouping) add(shown []semantics.Value, size int) {
	g.shown = append(grown(g.shown, len(shown)), shown...)
	g.lastRow, g.sizes = append(grown(g.lastRow, 1), 0), append(grown(g.sizes, 1), size)
}
