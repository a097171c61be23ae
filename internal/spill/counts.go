package spill

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"unsafe"
)

// Counts has a number for each of some strings, on disk. It answers at once, so that distinct can pass each row on in its turn.
// It keeps a digest of each string, in a few sorted files whose sizes double, behind a Bloom filter.
type Counts struct {
	space  *Space
	runs   []*entryRun // the oldest first, which is the largest
	filter []uint64
	block  []byte
}

// An entry is the start of the SHA-256 digest of a string, and then its count.
type entry [entrySize]byte

const digestSize, entrySize = 24, 32

func newEntry(text string, count int) entry {
	e := entry(sha256.Sum256(unsafe.Slice(unsafe.StringData(text), len(text))))
	binary.BigEndian.PutUint64(e[digestSize:], uint64(count))
	return e
}

func compareDigests(a, b []byte) int { return bytes.Compare(a[:digestSize], b[:digestSize]) }

// blockEntries is how many are read to look for one.
const blockEntries = 128

type entryRun struct {
	*File
	count  int
	firsts []uint64 // the start of the first digest in each block
}

// NewCounts returns an empty one, whose filter takes so many bytes.
func (s *Space) NewCounts(filterBytes int) *Counts {
	return &Counts{space: s, filter: make([]uint64, max(filterBytes/8, 1)), block: make([]byte, blockEntries*entrySize)}
}

// bits returns the word of the filter for an entry, and the bits that it sets there.
func (c *Counts) bits(e *entry) (word *uint64, mask uint64) {
	for _, b := range e[16:20] {
		mask |= 1 << (b % 64)
	}
	return &c.filter[binary.LittleEndian.Uint64(e[8:])%uint64(len(c.filter))], mask
}

// Get returns the latest count of a string, or 0.
func (c *Counts) Get(text string) (int, error) {
	e := newEntry(text, 0)
	if word, mask := c.bits(&e); *word&mask != mask {
		return 0, nil
	}
	start := binary.BigEndian.Uint64(e[:])
	for _, run := range slices.Backward(c.runs) {
		after, _ := slices.BinarySearch(run.firsts, start)
		for b := max(after-1, 0); b < len(run.firsts) && run.firsts[b] <= start; b++ {
			block, err := run.read(b, c.block)
			if err != nil {
				return 0, err
			}
			at, isFound := sort.Find(len(block)/entrySize, func(i int) int { return compareDigests(e[:], block[i*entrySize:]) })
			if isFound {
				return int(binary.BigEndian.Uint64(block[at*entrySize+digestSize:])), nil
			}
		}
	}
	return 0, nil
}

// Set takes the counts of n different strings.
func (c *Counts) Set(n int, at func(int) (text string, count int)) error {
	entries := make([]entry, n)
	for i := range entries {
		entries[i] = newEntry(at(i))
		word, mask := c.bits(&entries[i])
		*word |= mask
	}
	slices.SortFunc(entries, func(a, b entry) int { return compareDigests(a[:], b[:]) })
	run, err := c.write(func(yield func(entry, error) bool) {
		for _, e := range entries {
			if !yield(e, nil) {
				return
			}
		}
	})
	for err == nil && len(c.runs) > 0 && c.runs[len(c.runs)-1].count <= 2*run.count {
		older, newer := c.runs[len(c.runs)-1], run
		c.runs = c.runs[:len(c.runs)-1]
		run, err = c.write(merged(older, newer))
		older.Close()
		newer.Close()
	}
	if err == nil {
		c.runs = append(c.runs, run)
	}
	return err
}

func (c *Counts) write(entries iter.Seq2[entry, error]) (*entryRun, error) {
	const bufferSize = 64 << 10
	file, err := c.space.Create()
	if err != nil {
		return nil, err
	}
	run := &entryRun{File: file}
	var buffer []byte
	for e, err := range entries {
		if err == nil && len(buffer) >= bufferSize {
			err, buffer = file.WriteAt(buffer, file.Size()), buffer[:0]
		}
		if err != nil {
			return nil, err
		}
		if run.count%blockEntries == 0 {
			run.firsts = append(run.firsts, binary.BigEndian.Uint64(e[:]))
		}
		buffer = append(buffer, e[:]...)
		run.count++
	}
	return run, file.WriteAt(buffer, file.Size())
}

// read returns a block, in buffer.
func (r *entryRun) read(block int, buffer []byte) ([]byte, error) {
	buffer = buffer[:min(r.count-block*blockEntries, blockEntries)*entrySize]
	return buffer, r.ReadAt(buffer, int64(block)*blockEntries*entrySize)
}

// merged iterates over the entries of two runs, in order. Of a string that is in both, it gives the newer.
func merged(older, newer *entryRun) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		runs := [2]*entryRun{older, newer}
		var buffers [2][blockEntries * entrySize]byte
		var rests [2][]byte
		var blocks [2]int
		for range older.count + newer.count {
			var err error
			for i, run := range runs {
				if len(rests[i]) == 0 && blocks[i] < len(run.firsts) && err == nil {
					rests[i], err = run.read(blocks[i], buffers[i][:])
					blocks[i]++
				}
			}
			order := len(rests[1]) - len(rests[0]) // if one has ended
			if len(rests[0]) > 0 && len(rests[1]) > 0 {
				order = compareDigests(rests[0], rests[1])
			}
			least := 0
			if order > 0 {
				least = 1
			}
			if (order != 0 || err != nil) && !yield(entry(rests[least]), err) {
				return
			}
			rests[least] = rests[least][entrySize:]
		}
	}
}

// Close frees the files.
func (c *Counts) Close() {
	for _, run := range c.runs {
		run.Close()
	}
}
