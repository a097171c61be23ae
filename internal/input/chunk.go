package input

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/internal/schedule"
)

// SerialBytes is how much of a stream is read before workers start. So a short input, or an early limit, reads nothing ahead.
const SerialBytes = 256 << 10

const (
	chunkSize  = 512 << 10 // stays in a core's own cache from being read to being scanned
	earlyChunk = 16 << 10  // so that a short input needs no large buffer
	longBytes  = 32 << 20  // for all the chunks that have been lengthened
)

// A chunk is a stretch of the stream.
type chunk struct {
	text   string
	offset int64
	err    error // io.EOF after the last
	next   byte  // the one after text, or 0 if that is not known
	buffer []byte
	claim

	layout scan.Layout
	start  int // where in text that layout has a row begin

	isLong bool
	own    []byte // the buffer, while it has a borrowed one
}

// A chunker cuts a stream into chunks.
type chunker struct {
	from   stream
	size   int   // if 0, it is chosen
	offset int64 // of the next chunk

	// Lengthened chunks take turns with a few buffers, which bounds their memory.
	longBuffers chan []byte

	lock   sync.Mutex
	latest scan.Layout
}

func newChunker(r *pipeline.Run, from stream) *chunker {
	c := &chunker{from: from, size: r.BatchSize, longBuffers: make(chan []byte, r.WorkerCount()+1)}
	for range cap(c.longBuffers) {
		c.longBuffers <- nil
	}
	return c
}

func (c *chunker) setLayout(l scan.Layout) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.latest = l
}

func (c *chunker) layout() scan.Layout {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.latest
}

func (c *chunker) isEarly() bool { return c.offset < SerialBytes && c.size == 0 }

// fetch takes the next chunk. Only one goroutine fetches at a time.
func (c *chunker) fetch(ctx context.Context, p *chunk) (more bool) {
	size := chunkSize
	if c.isEarly() && !c.from.lasting() {
		size = earlyChunk
	}
	size = cmp.Or(c.size, size)
	p.text, p.next, p.offset, p.layout = "", 0, c.offset, c.layout()
	p.err = schedule.Recover(func() error {
		longest, room := p.layout.Longest, longBytes/cap(c.longBuffers)
		switch {
		case longest > size/8 && longest < room && p.layout.ByLine() && !c.from.mayWait():
			return c.fetchWholeRows(ctx, p, size, min(size+2*longest, room))
		case !c.isEarly() && c.from.claim(p, size):
			return nil
		}
		return c.from.extend(ctx, p, size)
	})
	c.offset += int64(len(p.text))
	return p.err == nil
}

// fetchWholeRows lengthens a chunk to the line on which a row seems to begin.
// A row that is cut in two falls to the caller's goroutine, as most long rows would.
func (c *chunker) fetchWholeRows(ctx context.Context, p *chunk, size, atMost int) error {
	select {
	case buffer := <-c.longBuffers:
		p.buffer, p.own, p.isLong = buffer, p.buffer, true
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := c.from.extend(ctx, p, size); err != nil {
		return err
	}
	for had := len(p.text); had < atMost; had = len(p.text) {
		if err := c.from.extend(ctx, p, size/8+1); err != nil {
			return err
		}
		if start := had + p.layout.NextStart(p.text[had:]); start < len(p.text) {
			end := strings.LastIndexByte(p.text[:start], '\n')
			c.from.giveBack(p.text[end:])
			p.text, p.next = p.text[:end], '\n'
			break
		}
	}
	return nil
}

// prepare does what is left of fetching a chunk, and may run beside that of others.
func (p *chunk) prepare() {
	if p.file != nil {
		p.readClaim()
	}
	p.start = p.layout.NextStart(p.text)
}

// release ends the use of a chunk's text.
func (c *chunker) release(p *chunk) {
	if p.isLong {
		c.longBuffers <- p.buffer
		p.buffer, p.isLong = p.own, false
	}
}
