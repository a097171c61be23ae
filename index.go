package winnow

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/index"
)

// An Index answers many queries over the same rows, and trades memory for
// speed. It builds a column for a field when a query first uses it, and keeps
// that for later queries. It is safe for concurrent use.
//
// It has its own copy of the slice, but shares the maps, slices and pointers in
// its elements. Those must not change while it is in use: it would not notice,
// and would answer from the old values. For new rows, make a new index.
type Index struct{ query Query }

// An IndexOption changes how an [Index] works.
type IndexOption func(*indexOptions)

type indexOptions struct{ maxBytes int }

// MaxIndexBytes bounds what an index keeps. The default is 16 MiB, and 512 bytes for each row.
func MaxIndexBytes(n int) IndexOption { return func(o *indexOptions) { o.maxBytes = n } }

// NewIndex returns an index of what [From] takes. It copies the slice, and builds no column yet.
func NewIndex[T any](rows []T, options ...IndexOption) *Index {
	given := indexOptions{maxBytes: int(min(16<<20+512*int64(len(rows)), math.MaxInt))}
	for _, option := range options {
		if option != nil {
			option(&given)
		}
	}
	q := From(slices.Clone(rows))
	if given.maxBytes < 1 {
		q = q.misconfigure(fmt.Errorf("MaxIndexBytes must be above zero, not %d", given.maxBytes))
	}
	if q.err == nil {
		q.run.Index = index.New(q.run.Input.(typedSlice[T]).Slice, given.maxBytes)
	}
	return &Index{q}
}

// Query starts a query over the rows. It gives what one that began with [From]
// would: the same rows, in the same order, with the same bad rows.
func (x *Index) Query() Query {
	if x == nil || x.query.run.Index == nil && x.query.err == nil {
		return Query{err: errors.New("the index did not come from NewIndex")}
	}
	return x.query
}

// IndexStats says what an [Index] holds.
type IndexStats struct {
	// Bytes is never above MaxBytes. To stay within that, an index drops the
	// columns that have gone unused the longest, or reads a field from the rows.
	Bytes, MaxBytes int
	// Columns names what is kept, such as "level", "sort latency_ms desc" and "any(items) sku".
	Columns []string
	// Builds counts the columns built so far. If it keeps rising under a steady load, MaxBytes is too low.
	Builds int
}

// Stats returns what the index holds now.
func (x *Index) Stats() IndexStats {
	if x == nil || x.query.run.Index == nil {
		return IndexStats{}
	}
	return IndexStats(x.query.run.Index.Stats())
}
