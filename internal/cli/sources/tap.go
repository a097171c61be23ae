package sources

import (
	"bytes"
	"io"

	"github.com/winnow/winnow/source"
)

// maxKept bounds the bytes kept from inputs that cannot be read again: from the current one, and from all before it together.
const maxKept = 1 << 20

// A tap counts the bytes of such an input, and keeps the first.
type tap struct {
	from io.Reader
	set  *Set
	in   *member
}

func (t tap) Read(p []byte) (int, error) {
	n, err := t.from.Read(p)
	t.set.locked(func() {
		keep := min(n, maxKept-len(t.in.head))
		t.in.head = append(t.in.head, p[:keep]...)
		t.in.read += int64(n)
	})
	return n, err
}

func (s *Set) trimHead(in *member) {
	if room := maxKept - s.kept; len(in.head) > room {
		in.head = bytes.Clone(in.head[:room])
	}
	s.kept += len(in.head)
}

// Unwrap lets a run that has ended interrupt a blocked Read.
func (t tap) Unwrap() io.Reader { return t.from }

type tappedSink struct {
	source.Sink
	set *Set
	in  *member
}

func (s tappedSink) JSON(name string, r io.Reader, options ...source.Option) error {
	return s.Sink.JSON(name, tap{r, s.set, s.in}, options...)
}
