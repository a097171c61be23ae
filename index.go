package winnow

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/index"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// An Index answers many queries over the same rows, and trades memory for
// speed. It builds a column for a field when a query first uses it, and keeps
// that for later queries. It is safe for concurrent use.
//
// It has its own copy of the slice, but shares the maps, slices and pointers in
// its elements. Those must not change while it is in use: it would not notice,
// and would answer from the old values. To change the rows, make the index
// with [KeyedBy], and call [Index.Put] and [Index.Delete].
type Index struct {
	query Query
	// copyOf returns a pointer to a copy of a row, which must be of the index's type.
	copyOf func(row any) (any, error)
}

// An IndexOption changes how an [Index] works.
type IndexOption func(*indexOptions)

type indexOptions struct {
	maxBytes *int
	key      *string
}

// bound returns what an index of so many rows may keep.
func (o indexOptions) bound(rows int) int {
	if o.maxBytes != nil {
		return *o.maxBytes
	}
	return int(min(16<<20+512*int64(rows), math.MaxInt))
}

// MaxIndexBytes bounds what an index keeps. The default is 16 MiB, and 512 bytes for each row,
// at the most rows that it has had.
func MaxIndexBytes(n int) IndexOption { return func(o *indexOptions) { o.maxBytes = &n } }

// KeyedBy lets the rows of an index change. The path must give each row a string, a number,
// a time or a boolean that no other row has. Numbers are the same key if they are equal, as 1 and 1.0 are.
func KeyedBy(path string) IndexOption { return func(o *indexOptions) { o.key = &path } }

// NewIndex returns an index of what [From] takes. It copies the slice, and builds no column yet.
func NewIndex[T any](rows []T, options ...IndexOption) *Index {
	var given indexOptions
	for _, option := range options {
		if option != nil {
			option(&given)
		}
	}
	maxBytes := given.bound(len(rows))
	if maxBytes < 1 {
		return &Index{query: Query{err: fmt.Errorf("MaxIndexBytes must be above zero, not %d", maxBytes)}}
	}
	if given.key != nil {
		return newKeyedIndex(rows, given)
	}
	q := From(slices.Clone(rows))
	if q.err == nil {
		q.run.Index = index.New(q.run.Input.(typedSlice[T]).Slice, maxBytes)
	}
	return &Index{query: q}
}

func newKeyedIndex[T any](rows []T, given indexOptions) *Index {
	key, err := parseKey(*given.key)
	if err != nil {
		return &Index{query: Query{err: fmt.Errorf("KeyedBy takes a path: %w", err)}}
	}
	q := From([]T{})
	q.run.Keyed = index.NewKeyed(key, given.bound)
	for i := 0; i < len(rows) && q.err == nil; i++ {
		replaced, err := q.run.Keyed.Put(new(rows[i]))
		if err != nil {
			q.err = fmt.Errorf("row %d: %w", i+1, err)
		} else if replaced > 0 {
			q.err = fmt.Errorf("rows %d and %d have the same key %s", replaced, i+1, key)
		}
	}
	return &Index{q, func(row any) (any, error) {
		typed, ok := row.(T)
		if !ok {
			return nil, fmt.Errorf("the index has rows of type %s, not %T", reflect.TypeFor[T](), row)
		}
		return &typed, nil
	}}
}

func parseKey(text string) (field.Path, error) {
	parsed, err := parseField(text)
	path, isPath := parsed.(plan.Path)
	if err == nil && (!isPath || path.Parsed().IsRoot()) {
		err = fmt.Errorf("%.80q is not a field of a row", text)
	}
	return path.Parsed(), err
}

// Query starts a query over the rows. It gives what one that began with [From]
// would: the same rows, in the same order, with the same bad rows.
//
// Each run sees the rows as they are when it starts, whatever changes meanwhile.
// A [Pager] sees them as they were when it was made.
func (x *Index) Query() Query {
	if x == nil || x.query.run.Input == nil && x.query.err == nil {
		return Query{err: errors.New("the index did not come from NewIndex")}
	}
	return x.query
}

// Put replaces the row that has the same key, in its place, or else adds the row last.
// The index must be [KeyedBy] a path, and row must be of the type that [NewIndex] was given.
//
// What row shares must not change afterwards. To change a map that is in the index, put a changed copy.
func (x *Index) Put(row any) error {
	keyed, err := x.keyed()
	if err != nil {
		return err
	}
	element, err := x.copyOf(row)
	if err != nil {
		return err
	}
	_, err = keyed.Put(element)
	return err
}

// Delete removes the row that has a key, and does nothing if there is none. The index must be [KeyedBy] a path.
func (x *Index) Delete(key any) error {
	keyed, err := x.keyed()
	if err != nil {
		return err
	}
	return keyed.Delete(semantics.Of(key))
}

func (x *Index) keyed() (*index.Keyed, error) {
	q := x.Query()
	if q.err == nil && q.run.Keyed == nil {
		return nil, errors.New(`the index cannot change, since it has no key: give NewIndex an option such as KeyedBy("id")`)
	}
	return q.run.Keyed, q.err
}

// IndexStats says what an [Index] holds.
type IndexStats struct {
	// Bytes is never above MaxBytes. To stay within that, an index drops the
	// columns that have gone unused the longest, or reads a field from the rows.
	Bytes, MaxBytes int
	// Columns names what is kept, such as "level", "sort latency_ms desc" and "any(items) sku".
	Columns []string
	// Builds counts the columns built so far, and not their upkeep. If it keeps rising under a steady load, MaxBytes is too low.
	Builds int
}

// Stats returns what the index holds now.
func (x *Index) Stats() IndexStats {
	switch run := x.Query().run; {
	case run.Keyed != nil:
		return IndexStats(run.Keyed.Stats())
	case run.Index != nil:
		return IndexStats(run.Index.Stats())
	}
	return IndexStats{}
}
