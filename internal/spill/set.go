package spill

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
)

// A Set holds strings on disk, and says at once whether it has one, so that distinct can pass each row on in its turn.
// It keeps their SHA-256 digests, in a few sorted files whose sizes double, behind a Bloom filter.
type Set struct {
	space  *Space
	runs   []*digestRun // the largest first
	filter []uint64
	block  []byte
}

type digest = [sha256.Size]byte

// blockDigests is how many are read to look for one.
const blockDigests = 128

type digestRun struct {
	*File
	count  int
	firsts []uint64 // the start of the first digest in each block
}

// NewSet returns an empty one, whose filter takes so many bytes.
func (s *Space) NewSet(filterBytes int) *Set {
	return &Set{space: s, filter: make([]uint64, max(filterBytes/8, 1)), block: make([]byte, blockDigests*sha256.Size)}
}

// bits returns the word of the filter for a digest, and the bits that it sets there.
func (s *Set) bits(d *digest) (word *uint64, mask uint64) {
	for _, b := range d[16:20] {
		mask |= 1 << (b % 64)
	}
	return &s.filter[binary.LittleEndian.Uint64(d[8:])%uint64(len(s.filter))], mask
}

// Has reports whether a string is in the set.
func (s *Set) Has(text []byte) (bool, error) {
	d := sha256.Sum256(text)
	if word, mask := s.bits(&d); *word&mask != mask {
		return false, nil
	}
	start := binary.BigEndian.Uint64(d[:])
	for _, run := range s.runs {
		after, _ := slices.BinarySearch(run.firsts, start)
		for b := max(after-1, 0); b < len(run.firsts) && run.firsts[b] <= start; b++ {
			block, err := run.read(b, s.block)
			if err != nil {
				return false, err
			}
			_, isFound := sort.Find(len(block)/len(d), func(i int) int { return bytes.Compare(d[:], block[i*len(d):][:len(d)]) })
			if isFound {
				return true, nil
			}
		}
	}
	return false, nil
}

// Add takes n strings that are not in the set.
func (s *Set) Add(n int, at func(int) string) error {
	digests := make([]digest, n)
	for i := range digests {
		digests[i] = sha256.Sum256([]byte(at(i)))
		word, mask := s.bits(&digests[i])
		*word |= mask
	}
	slices.SortFunc(digests, func(a, b digest) int { return bytes.Compare(a[:], b[:]) })
	run, err := s.write(func(yield func(digest, error) bool) {
		for _, d := range digests {
			if !yield(d, nil) {
				return
			}
		}
	})
	for err == nil && len(s.runs) > 0 && s.runs[len(s.runs)-1].count <= 2*run.count {
		older, newer := s.runs[len(s.runs)-1], run
		s.runs = s.runs[:len(s.runs)-1]
		run, err = s.write(merged(older, newer))
		older.Close()
		newer.Close()
	}
	if err == nil {
		s.runs = append(s.runs, run)
	}
	return err
}

func (s *Set) write(digests iter.Seq2[digest, error]) (*digestRun, error) {
	const bufferSize = 64 << 10
	file, err := s.space.Create()
	if err != nil {
		return nil, err
	}
	run := &digestRun{File: file}
	var buffer []byte
	for d, err := range digests {
		if err == nil && len(buffer) >= bufferSize {
			err, buffer = file.WriteAt(buffer, file.Size()), buffer[:0]
		}
		if err != nil {
			return nil, err
		}
		if run.count%blockDigests == 0 {
			run.firsts = append(run.firsts, binary.BigEndian.Uint64(d[:]))
		}
		buffer = append(buffer, d[:]...)
		run.count++
	}
	return run, file.WriteAt(buffer, file.Size())
}

// read returns a block, in buffer.
func (r *digestRun) read(block int, buffer []byte) ([]byte, error) {
	buffer = buffer[:min(r.count-block*blockDigests, blockDigests)*sha256.Size]
	return buffer, r.ReadAt(buffer, int64(block)*blockDigests*sha256.Size)
}

// merged iterates over the digests of two runs, in order.
func merged(a, b *digestRun) iter.Seq2[digest, error] {
	return func(yield func(digest, error) bool) {
		runs := [2]*digestRun{a, b}
		var buffers [2][blockDigests * sha256.Size]byte
		var rests [2][]byte
		var blocks [2]int
		for range a.count + b.count {
			var err error
			for i, run := range runs {
				if len(rests[i]) == 0 && blocks[i] < len(run.firsts) && err == nil {
					rests[i], err = run.read(blocks[i], buffers[i][:])
					blocks[i]++
				}
			}
			least := 0
			if len(rests[0]) == 0 || len(rests[1]) > 0 && bytes.Compare(rests[1][:sha256.Size], rests[0][:sha256.Size]) < 0 {
				least = 1
			}
			if !yield(digest(rests[least]), err) {
				return
			}
			rests[least] = rests[least][sha256.Size:]
		}
	}
}

// Close frees the files.
func (s *Set) Close() {
	for _, run := range s.runs {
		run.Close()
	}
}
