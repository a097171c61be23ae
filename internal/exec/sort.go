package exec

import (
	"bytes"
	"math"
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

type sortKey struct {
	getter
	order semantics.Order
}

// A ranking collects rows, each with all its sort keys as one string of bytes.
// Under a limit it is bounded: whenever it has doubled it drops the worse half,
// and from then on turns away a row that is no better than the worst it kept.
type ranking struct {
	by    []sortKey
	limit int
	worst []byte // nil until limit rows have been seen; its bytes never change

	items []item
	keys  keyList
	kept  int // the items before this one are lasting

	spareItems []item
	spareKeys  keyList
	sorter     keySorter
}

func (k *ranking) push(r *row) error {
	level, start := r.scratch.Level(), len(k.keys.bytes)
	key := k.keys.bytes
	for i := range k.by {
		by := &k.by[i]
		v, many := by.get(r)
		if !v.IsScalar() {
			if v = firstItem(field.Result{Value: v, Many: many}, by.order); v.Fault() != nil {
				return badField(by.Field, v.Fault())
			}
		}
		key = by.order.AppendKey(key, v)
	}
	r.scratch.Release(level)
	if k.admits(key[start:]) {
		k.add(key, r.item)
	}
	return nil
}

// firstItem returns the item that a row sorts by, or else one that is bad.
func firstItem(result field.Result, order semantics.Order) (first semantics.Value) {
	for v := range result.Items {
		if v.Fault() != nil {
			return v
		}
		if !v.IsNull() && (first.IsNull() || order.Compare(v, first) < 0) {
			first = v
		}
	}
	return first
}

func (k *ranking) admits(key []byte) bool { return k.worst == nil || bytes.Compare(key, k.worst) < 0 }

// add takes an item, and the bytes of the keys with the item's appended.
func (k *ranking) add(keys []byte, it item) {
	const slack = 64
	k.keys.bytes, k.keys.ends, k.items = keys, append(k.keys.ends, len(keys)), append(k.items, it)
	if len(k.items)/2-slack > k.limit {
		k.trim()
	}
}

// trim keeps the best rows. Ties stay in the order they came in.
func (k *ranking) trim() {
	items, keys := k.spareItems[:0], keyList{k.spareKeys.bytes[:0], k.spareKeys.ends[:0]}
	for _, best := range k.sorter.sort(k.keys)[:k.limit] {
		keys.bytes = append(keys.bytes, k.keys.at(best.index)...)
		keys.ends, items = append(keys.ends, len(keys.bytes)), append(items, k.items[best.index])
	}
	k.spareItems, k.spareKeys, k.items, k.keys = k.items, k.keys, items, keys
	k.worst, k.kept = bytes.Clone(keys.at(k.limit-1)), 0
}

// sort is the sort step.
type sort struct {
	ranking
	bar  atomic.Pointer[[]byte] // worst, for the workers to see
	run  *run
	next push
}

func newSort(r *run, steps []*check.Step, limit int, keys *jsontext.Keys) *sort {
	s := &sort{ranking: ranking{limit: limit}, run: r}
	for _, step := range steps {
		s.by = append(s.by, sortKey{newGetter(step.Fields[0], keys), step.Plan.Order})
	}
	return s
}

func (s *sort) pause() error {
	for ; s.kept < len(s.items); s.kept++ {
		if it := &s.items[s.kept]; !it.lasting {
			it.value, it.lasting = it.value.Clone(), true
		}
	}
	if s.worst != nil {
		s.bar.Store(new(s.worst))
	}
	return nil
}

func (s *sort) finish() error {
	order := s.sorter.sort(s.keys)
	s.keys = keyList{}
	return s.run.emit(len(order), s.next, func(i int) item { return s.items[order[i].index] })
}

func (s *sort) share() share { return &sortShare{ranking{by: s.by, limit: s.limit}, s} }

type sortShare struct {
	ranking
	whole *sort
}

func (s *sortShare) begin() {
	s.items, s.keys, s.worst = s.items[:0], keyList{s.keys.bytes[:0], s.keys.ends[:0]}, nil
	if bar := s.whole.bar.Load(); bar != nil {
		s.worst = *bar
	}
}

func (s *sortShare) end() {
	if len(s.items) > s.limit {
		s.trim()
	}
}

func (s *sortShare) ready() int { return 0 }

func (s *sortShare) handOver(upTo, lines int) error {
	if upTo != math.MaxInt {
		return nil
	}
	whole := s.whole
	whole.items = grown(whole.items, len(s.items))
	whole.keys = keyList{grown(whole.keys.bytes, len(s.keys.bytes)), grown(whole.keys.ends, len(s.items))}
	for i, it := range s.items {
		if key := s.keys.at(i); whole.admits(key) {
			it.line += lines
			whole.add(append(whole.keys.bytes, key...), it)
		}
	}
	return nil
}

// grown makes room for n more by doubling, which copies less than append does for a large slice.
func grown[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return slices.Grow(s, len(s)+n)
	}
	return s
}
