package follow

import (
	"bytes"
	"hash/maphash"
	"io"
	"math"
	"os"

	"github.com/winnow/winnow/internal/unpack"
)

// openingSize is how much text is compared before a new file of a folder is taken for a copy.
// A head is too short for that, since programs may begin each file with one long banner.
const openingSize = 256 << 10

// An opening stands for the first text of a file that is no longer open.
type opening struct {
	size int
	hash uint64
}

// openings holds those of the files that have been read, by the hashes of their heads.
type openings map[uint64][]opening

func headHash(text []byte) uint64 {
	return maphash.Bytes(headSeed, headOf(text[:min(len(text), edgeSize)]))
}

// readOpening returns as much as it can. Reading the rows reports any damage.
func readOpening(file *os.File) []byte {
	text, _ := io.ReadAll(io.LimitReader(unpack.Text(io.NewSectionReader(file, 0, math.MaxInt64)), openingSize))
	return text
}

func (known openings) add(file *os.File) {
	text := readOpening(file)
	head := headHash(text)
	known[head] = append(known[head], opening{len(text), maphash.Bytes(headSeed, text)})
}

// goesOnOtherwise reports whether a file that begins as known ones do then parts from them all.
func (w *watcher) goesOnOtherwise(name string, owners []*log) bool {
	file, _, err := openFile(name)
	if err != nil {
		return false
	}
	defer closeFile(file)
	text := readOpening(file)
	alike := w.folders.openings[headHash(text)]
	for _, o := range alike {
		if o.size <= len(text) && maphash.Bytes(headSeed, text[:o.size]) == o.hash {
			return false
		}
	}
	hasParted := len(alike) > 0
	for _, l := range owners {
		for _, t := range l.tails {
			if !t.isHeadOf(text) && !t.covers(text[:min(len(text), edgeSize)]) {
				continue
			}
			known, err := w.handles.get(t)
			if err != nil {
				return false
			}
			if other := readOpening(known); bytes.HasPrefix(other, text) || bytes.HasPrefix(text, other) {
				return false
			}
			hasParted = true
		}
	}
	return hasParted
}
