package exec

import (
	"bytes"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/winnow/winnow/internal/radix"
)

// An ordering is a compiled sort or search.
type ordering struct {
	newKeyer func() keyer // for one goroutine
	limit    int          // how many rows the later steps can take, or math.MaxInt
	// ahead is the where, select and tag steps that follow the sort. They run before
	// it, on the workers, so that it keeps only what gets through them.
	ahead []func(next push) push
}

// A ranking collects rows, each with all its sort keys as one string of bytes.
// Under a limit it is bounded: whenever it has doubled it drops the worse half,
// and from then on turns away a row that is no better than the worst it kept.
type ranking struct {
	ordering
	keyer
	worst  []byte // nil until limit rows have been seen; its bytes never change
	trimAt int

	entries paged[entry]
	keys    radix.Keys
	size    int // of the entries and their keys
	kept    int // the entries before this one are lasting

	goAhead push
	passed  bool

	spareEntries paged[entry]
	spareKeys    radix.Keys
	sorter       radix.Sorter
}

type entry struct {
	item
	bad *badRow // from the steps ahead; reported only if the row's turn comes
}

// Under a low limit, trimming waits for some more rows while they are small.
const slackRows, slackBytes = 64, 64 << 10

func newRanking(o ordering, halted *atomic.Bool) *ranking {
	k := &ranking{ordering: o, keyer: o.newKeyer(), trimAt: math.MaxInt, sorter: radix.Sorter{Stop: halted}}
	if o.limit < math.MaxInt/4 {
		k.trimAt = 2 * o.limit
	}
	k.goAhead = chain(o.ahead, func(*row) error {
		k.passed = true
		return nil
	})
	return k
}

func (k *ranking) push(r *row) error {
	level, start := r.scratch.Level(), len(k.keys.Bytes)
	keys, kept, err := k.appendKey(r, grown(k.keys.Bytes, 64))
	if err != nil {
		return err
	}
	if k.keys.Bytes = keys[:start]; kept && k.admits(keys[start:]) {
		k.taken(r)
		k.passed = false
		err := k.goAhead(r)
		if bad, _ := asBadRow(err); k.passed || bad != nil {
			return k.add(r, keys, entry{r.item, bad})
		} else if err != nil {
			return err
		}
	}
	r.scratch.Release(level)
	return nil
}

func (k *ranking) admits(key []byte) bool { return k.worst == nil || bytes.Compare(key, k.worst) < 0 }

// add takes an entry, and the bytes of the keys with the entry's appended.
func (k *ranking) add(payer *row, keys []byte, e entry) error {
	before := k.size
	k.size += e.sizeWith(keys[len(k.keys.Bytes):])
	k.keys = radix.Keys{Bytes: keys, Ends: append(grown(k.keys.Ends, 1), len(keys))}
	k.entries.add(e)
	if over := k.entries.len - k.trimAt; over >= 0 && (over >= slackRows || k.size > slackBytes) {
		k.trim()
	}
	return payer.hold(k.size-before, overInSort)
}

func (e *entry) sizeWith(key []byte) int {
	return int(unsafe.Sizeof(*e)+2*unsafe.Sizeof(radix.Item{})) + e.size() + e.bad.size() + len(key)
}

// detach copies the rows that are about to be overwritten.
func (k *ranking) detach() {
	for ; k.kept < k.entries.len; k.kept++ {
		if e := k.entries.at(k.kept); !e.lasting {
			e.value, e.lasting = e.value.Clone(), true
		}
	}
}

// trim keeps the best rows. Ties stay in the order they came in.
func (k *ranking) trim() {
	entries, keys, wanted := paged[entry]{pages: k.spareEntries.pages}, k.spareKeys.Emptied(), k.limit
	k.size = 0
	for _, best := range k.sorter.Sort(k.keys) {
		key, e := k.keys.At(best.Index), k.entries.at(best.Index)
		keys.Bytes = append(keys.Bytes, key...)
		keys.Ends = append(keys.Ends, len(keys.Bytes))
		k.size += e.sizeWith(key)
		if entries.add(*e); e.bad == nil {
			if wanted--; wanted == 0 {
				k.worst = bytes.Clone(key)
				break
			}
		}
	}
	k.spareEntries, k.spareKeys, k.entries, k.keys = k.entries, k.keys, entries, keys
	k.kept, k.trimAt = 0, 2*max(entries.len, k.limit)
}
