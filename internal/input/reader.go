package input

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/internal/stable"
)

// A stream is where raw JSON comes from.
type stream interface {
	// extend adds at most size bytes to the chunk's text, and returns io.EOF with or after the last.
	extend(ctx context.Context, c *chunk, size int) error
	// claim gives an empty chunk a text of size bytes that is yet to be read, if it can.
	claim(c *chunk, size int) bool
	// giveBack takes the end of the latest text to come again.
	giveBack(text string)
	// lasting reports whether a text stays valid when its chunk is used again.
	lasting() bool
	// mayWait reports whether the next bytes may be long in coming.
	mayWait() bool
}

type memory struct {
	data  []byte
	taken int
}

func (*memory) lasting() bool          { return true }
func (*memory) mayWait() bool          { return false }
func (m *memory) giveBack(text string) { m.taken -= len(text) }

func (m *memory) extend(_ context.Context, c *chunk, size int) error {
	start := m.taken - len(c.text)
	m.taken += min(size, len(m.data)-m.taken)
	c.text = jsontext.AsString(m.data[start:m.taken])
	if m.taken == len(m.data) {
		return io.EOF
	}
	return nil
}

type reader struct {
	io.Reader
	mayBlock bool
	back     bytes.Buffer
	timed    *pipeline.Run // set if the run must go on while a Read blocks
}

func newReader(r io.Reader) *reader {
	if file := stable.Watch(r); file != nil {
		return &reader{Reader: file}
	}
	switch r := r.(type) {
	case *bytes.Reader, *bytes.Buffer, *strings.Reader, interface{ NeverWaits() }:
		return &reader{Reader: r}
	case fs.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return &reader{Reader: stable.WatchSize(r, info.Size())}
		}
	}
	return &reader{Reader: r, mayBlock: true}
}

func (*reader) lasting() bool          { return false }
func (r *reader) mayWait() bool        { return r.mayBlock }
func (r *reader) giveBack(text string) { r.back.WriteString(text) }

// extend takes what one Read gives if the next may block, so that a row never waits for the input after it.
func (r *reader) extend(ctx context.Context, c *chunk, size int) error {
	full := len(c.text) + size
	c.buffer = mem.Grow(c.buffer[:len(c.text)], size)
	for idle := 0; idle < 100; idle++ {
		n, err := r.read(ctx, c.buffer[len(c.text):full])
		c.text = jsontext.AsString(c.buffer[:len(c.text)+n])
		if err != nil || len(c.text) == full || n > 0 && r.mayBlock {
			return err
		} else if n > 0 {
			idle = 0
		}
	}
	return io.ErrNoProgress
}

// patience is how long a run that has ended waits for a Read to return.
const patience = 20 * time.Millisecond

// read gives up when ctx ends. A Read that cannot be interrupted is then left
// to end by itself, with the buffer.
func (r *reader) read(ctx context.Context, buffer []byte) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if r.back.Len() > 0 {
		return r.back.Read(buffer)
	}
	if !r.mayBlock || ctx.Done() == nil && r.timed == nil {
		return r.Read(buffer)
	}
	var n int
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = schedule.Recover(func() (err error) {
			n, err = r.Read(buffer)
			return err
		})
	}()
	ended := r.await(ctx, done)
	if ended == nil {
		return n, err
	}
	if !endsSoon(done) {
		interrupt(r.Reader, done)
	}
	return 0, ended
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
