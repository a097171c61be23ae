package topk

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/row"
)

// A Group is the rows with one key, under a limit for each.
type Group struct {
	key   string
	worst []byte // the sort key that a row must beat, once the group has been full
	kept  int    // during a trim
}

// GroupOf returns the group with a key, and whether a row with a sort key may be among its first.
func (k *Rows) GroupOf(key string, sortKey []byte) (_ *Group, isAdmitted bool) {
	g := k.groups[key]
	if g == nil {
		if k.groups == nil {
			k.groups = map[string]*Group{}
		}
		g = &Group{key: strings.Clone(key)}
		k.groups[g.key] = g
	}
	return g, g.worst == nil || bytes.Compare(sortKey, g.worst) < 0
}

// take reports whether the next row in order is within the limit.
func (g *Group) take(sortKey []byte, limit int) bool {
	g.kept++
	if g.kept == limit {
		g.worst = append(g.worst[:0], sortKey...)
	}
	return g.kept <= limit
}

// size is charged to each row of the group, which may be nil.
func (g *Group) size() int {
	if g == nil {
		return 0
	}
	return row.MapEntrySize + mem.SizeOf[Group]() + len(g.key)
}
