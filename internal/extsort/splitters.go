package extsort

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/radix"
)

// A splitter is the key of a record and its position, which is how many bytes of records came before it. So no two are equal.
type splitter struct {
	key      []byte
	position int
}

func (s splitter) compare(other splitter) int {
	return cmp.Or(bytes.Compare(s.key, other.key), cmp.Compare(s.position, other.position))
}

// splitters cut the records into stretches of about batchBytes.
type splitters struct {
	all    []splitter // in order
	prefix []byte     // that their keys have
	words  []uint64   // the eight bytes of each after that, which nearly always decide
	ends   []int      // of the run of equal words that each is in
}

const mostStretches = 32 << 10

func newSplitters(blocks []Block) (cuts splitters) {
	var samples []splitter
	size := 0
	for _, b := range blocks {
		for _, offset := range b.samples {
			if size+offset >= len(samples)*sampleEvery { // or small blocks would count for too much
				samples = append(samples, splitter{keyAt(b.data[offset:]), size + offset})
			}
		}
		size += len(b.data)
	}
	stretches := min(size/batchBytes, len(samples)/8, mostStretches)
	if stretches < 2 {
		return cuts
	}
	slices.SortFunc(samples, splitter.compare)
	for i := 1; i < stretches; i++ {
		cuts.all = append(cuts.all, samples[int64(i)*int64(len(samples))/int64(stretches)])
	}
	cuts.index()
	return cuts
}

// index also copies the keys, since their records are about to move.
func (c *splitters) index() {
	for i := range c.all {
		c.all[i].key = bytes.Clone(c.all[i].key)
	}
	for c.prefix = c.all[0].key; !bytes.HasPrefix(c.all[len(c.all)-1].key, c.prefix); {
		c.prefix = c.prefix[:len(c.prefix)-1]
	}
	c.words, c.ends = make([]uint64, len(c.all)), make([]int, len(c.all))
	for i, s := range slices.Backward(c.all) {
		c.words[i], c.ends[i] = radix.WordAt(s.key, len(c.prefix)), i+1
		if i+1 < len(c.all) && c.words[i] == c.words[i+1] {
			c.ends[i] = c.ends[i+1]
		}
	}
}

func (c *splitters) count() int { return len(c.all) + 1 }

// stretchOf returns how many splitters are not above a record.
func (c *splitters) stretchOf(record splitter) int {
	if !bytes.HasPrefix(record.key, c.prefix) {
		return max(bytes.Compare(record.key, c.prefix), 0) * len(c.all)
	}
	// This search has no branch that depends on the key, since such a one would be mispredicted half the time.
	word, below := radix.WordAt(record.key, len(c.prefix)), 0
	for n := len(c.words); n > 1; n -= n / 2 {
		_, isLess := bits.Sub64(c.words[below+n/2], word, 0)
		below += n / 2 & -int(isLess)
	}
	if c.words[below] < word {
		below++
	}
	if below == len(c.words) || c.words[below] != word {
		return below
	}
	return below + sort.Search(c.ends[below]-below, func(i int) bool { return c.all[below+i].compare(record) > 0 })
}
