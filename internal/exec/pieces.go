package exec

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
)

// pieces is a stream of raw JSON.
type pieces interface {
	// next sets the piece's text, of at most size bytes, and returns io.EOF with or after the last.
	next(ctx context.Context, p *piece, size int) error
	// lasting reports whether a text stays valid when its piece is used again.
	lasting() bool
}

type memory struct{ rest []byte }

func (*memory) lasting() bool { return true }

func (m *memory) next(_ context.Context, p *piece, size int) error {
	n := min(size, len(m.rest))
	if p.text, m.rest = jsontext.AsString(m.rest[:n]), m.rest[n:]; len(m.rest) == 0 {
		return io.EOF
	}
	return nil
}

type reader struct {
	io.Reader
	mayBlock bool
}

func newReader(r io.Reader) reader {
	switch r := r.(type) {
	case *bytes.Reader, *bytes.Buffer, *strings.Reader:
		return reader{Reader: r}
	case fs.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return reader{Reader: r}
		}
	}
	return reader{Reader: r, mayBlock: true}
}

func (reader) lasting() bool { return false }

// next takes what one Read gives, so that a row never waits for the input after it.
func (r reader) next(ctx context.Context, p *piece, size int) error {
	if len(p.buffer) < size {
		p.buffer = make([]byte, size)
	}
	for range 100 {
		n, err := r.read(ctx, p.buffer[:size])
		if p.text = jsontext.AsString(p.buffer[:n]); n > 0 || err != nil {
			return err
		}
	}
	return io.ErrNoProgress
}

// patience is how long a run that has ended waits for a Read to return.
const patience = 20 * time.Millisecond

// read gives up when ctx ends. A Read that cannot be interrupted is then left
// to end by itself, with the buffer.
func (r reader) read(ctx context.Context, buffer []byte) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if !r.mayBlock || ctx.Done() == nil {
		return r.Read(buffer)
	}
	var n int
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = recovered(func() (err error) {
			n, err = r.Read(buffer)
			return err
		})
	}()
	select {
	case <-done:
		return n, err
	case <-ctx.Done():
	}
	if !endsSoon(done) {
		interrupt(r.Reader, done)
	}
	return 0, ctx.Err()
}

func endsSoon(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(patience):
		return false
	}
}

// interrupt ends a blocked Read where that is known to be safe. Closing any
// other reader could race with the Read, or wait for it.
func interrupt(r io.Reader, done <-chan struct{}) {
	switch r := r.(type) {
	case interface{ SetReadDeadline(time.Time) error }:
		if r.SetReadDeadline(time.Unix(1, 0)) == nil && endsSoon(done) {
			_ = r.SetReadDeadline(time.Time{}) // a reader that refuses has been closed
		}
	case *io.PipeReader:
		_ = r.Close() // it never fails
		endsSoon(done)
	case interface{ Unwrap() io.Reader }:
		interrupt(r.Unwrap(), done)
	}
}
