package extsort

import (
	"bytes"
	"math/bits"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/radix"
)

// splitters are keys in order, which cut the records into stretches of about equal length. Equal keys are in one stretch.
type splitters struct {
	keys   [][]byte
	prefix []byte   // that they all have
	words  []uint64 // the eight bytes of each after that, which nearly always decide
}

func (s *Sorter) splitters() (cuts splitters) {
	const stretchLength, mostStretches = 16 << 10, 4 << 10
	records := 0
	var samples [][]byte
	for _, b := range s.blocks {
		records += b.count
		for _, offset := range b.samples {
			sample, _ := recordAt(b.data[offset:])
			samples = append(samples, sample.Key)
		}
	}
	stretches := min(records/stretchLength, mostStretches)
	if stretches < 2 {
		return cuts
	}
	slices.SortFunc(samples, bytes.Compare)
	for i := 1; i < stretches; i++ {
		cuts.keys = append(cuts.keys, samples[i*len(samples)/stretches])
	}
	cuts.keys = slices.CompactFunc(cuts.keys, bytes.Equal)
	for cuts.prefix = cuts.keys[0]; !bytes.HasPrefix(cuts.keys[len(cuts.keys)-1], cuts.prefix); {
		cuts.prefix = cuts.prefix[:len(cuts.prefix)-1]
	}
	for _, key := range cuts.keys {
		cuts.words = append(cuts.words, radix.WordAt(key, len(cuts.prefix)))
	}
	return cuts
}

func (c *splitters) count() int { return len(c.keys) + 1 }

// stretchOf returns how many splitters are not above a key.
func (c *splitters) stretchOf(key []byte) int {
	if len(c.keys) == 0 {
		return 0
	}
	if !bytes.HasPrefix(key, c.prefix) {
		return max(bytes.Compare(key, c.prefix), 0) * len(c.keys)
	}
	// This search has no branch that depends on the key, since such a one would be mispredicted half the time.
	word, below := radix.WordAt(key, len(c.prefix)), 0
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
	return below + sort.Search(len(c.keys)-below, func(i int) bool { return bytes.Compare(c.keys[below+i], key) > 0 })
}
