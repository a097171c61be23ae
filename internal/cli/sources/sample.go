package sources

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"slices"

	"github.com/winnow/winnow/internal/unpack"
	"github.com/winnow/winnow/source"
)

// reopen returns the text of an input once more: all of a regular file, and otherwise what was kept.
func (s *Set) reopen(in *member) (text io.Reader, isWhole bool, done func(), err error) {
	if !in.isRegular() {
		s.locked(func() { text, isWhole = bytes.NewReader(in.head), in.ended && int64(len(in.head)) == in.read })
		return unpack.Text(text), isWhole, func() {}, nil
	}
	r, done, err := s.open(in)
	if err != nil {
		return nil, false, nil, err
	}
	return unpack.Text(io.NewSectionReader(r.(io.ReaderAt), in.start, math.MaxInt64-in.start)), true, done, nil
}

// Head returns as much as can be had of the first MiB of the input that is being read, or else of the named one.
func (s *Set) Head(name string) []byte {
	var in *member
	s.locked(func() { in = s.current })
	if in == nil { // the files are followed, and not read through the set
		at := slices.IndexFunc(s.inputs, func(in *member) bool { return in.name == name })
		if at < 0 {
			return s.headOfNew(name)
		}
		in = s.inputs[at]
	}
	return s.head(in, maxKept)
}

// headOfNew is for a file that has come to a followed folder.
func (s *Set) headOfNew(name string) []byte {
	info, err := os.Stat(name)
	if err != nil {
		return nil
	}
	return s.head(&member{name: name, info: info}, maxKept)
}

// NewHeads iterates over the names of the first few inputs, with the whole lines at their start. Each comes only once.
func (s *Set) NewHeads(yield func(name string, head []byte) bool) {
	const few, size = 4, 64 << 10
	for _, in := range s.inputs[:min(few, len(s.inputs))] {
		if in.hasShownHead.Load() {
			continue
		}
		head := s.head(in, size)
		head = head[:bytes.LastIndexByte(head, '\n')+1]
		if len(head) > 0 && !in.hasShownHead.Swap(true) && !yield(in.label(), head) {
			return
		}
	}
}

func (s *Set) head(in *member, size int64) []byte {
	text, _, done, err := s.reopen(in)
	if err != nil {
		return nil
	}
	defer done()
	head, _ := io.ReadAll(io.LimitReader(text, size))
	return head
}

// A Sample is a source of the rows at the start of a Set that has been read. It may end within a row, and then fails.
type Sample struct {
	set  *Set
	size int64

	read    int64
	isWhole bool
}

// Sample returns a Sample of at most size bytes.
func (s *Set) Sample(size int64) *Sample { return &Sample{set: s, size: size} }

// Extent returns how many bytes the last Read took, and whether those were all that the Set had.
func (s *Sample) Extent() (size int64, isWhole bool) { return s.read, s.isWhole }

var errCut = errors.New("the sample ends here")

// Read starts from the first row each time.
func (s *Sample) Read(_ context.Context, sink source.Sink) error {
	s.read, s.isWhole = 0, false
	for _, in := range s.set.inputs {
		text, isWhole, done, err := s.set.reopen(in)
		if err != nil {
			return err
		}
		rest := stored{&io.LimitedReader{R: text, N: s.size - s.read}}
		err = sink.JSON("", rest, s.set.options.Format...)
		done()
		s.read = s.size - rest.N
		if err != nil {
			return err
		}
		if !isWhole || rest.N == 0 {
			return errCut
		}
	}
	s.isWhole = true
	return nil
}

type stored struct{ *io.LimitedReader }

// NeverWaits tells a run that reads do not block, so it may fill a whole chunk.
func (stored) NeverWaits() {}
