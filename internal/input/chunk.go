package input

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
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
	breaks int   // how many line breaks precede it, or -1 if they are not counted
	err    error // io.EOF after the last
	next   byte  // the one after text, or 0 if that is not known
	buffer []byte
	claim
	dropped dropped

	layout scan.Layout
	start  int // where in text that layout has a row begin

	beginsInput bool // so its start needs no guess

	isLong bool
	own    []byte // the buffer, while it has a borrowed one
}

// A chunker cuts a stream into chunks.
type chunker struct {
	from   stream
	size   int   // if 0, it is chosen
	usual  int   // the size, once it is not early
	offset int64 // of the next chunk
	breaks int   // likewise
	before int64 // how much the run has read of earlier files

	// Lengthened chunks take turns with a few buffers, which bounds their memory.
	longBuffers chan []byte
	longBytes   int

	lock   sync.Mutex
	latest scan.Layout
}

func newChunker(r *pipeline.Run, from stream) *chunker {
	k := &chunker{from: from, size: r.BatchSize, breaks: -1, longBuffers: make(chan []byte, r.WorkerCount()+1)}
	k.usual = r.BatchBytes / (row.BatchBytes / chunkSize)
	k.longBytes = min(longBytes, cmp.Or(2*r.LongestRow, longBytes))
	if r.ReadsLine {
		k.breaks = 0
	}
	for range cap(k.longBuffers) {
		k.longBuffers <- nil
	}
	return k
}

func (k *chunker) setLayout(l scan.Layout) {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.latest = l
}

func (k *chunker) layout() scan.Layout {
	k.lock.Lock()
	defer k.lock.Unlock()
	return k.latest
}

func (k *chunker) isEarly() bool { return k.before+k.offset < SerialBytes && k.size == 0 }

// fetch takes the next chunk. Only one goroutine fetches at a time.
func (k *chunker) fetch(ctx context.Context, c *chunk) (more bool) {
	size := k.usual
	if k.isEarly() && !k.from.lasting() {
		size = earlyChunk
	}
	size = cmp.Or(k.size, size)
	c.text, c.next, c.offset, c.layout = "", 0, k.offset, k.layout()
	c.err = schedule.Recover(func() error {
		longest, room := c.layout.Longest, k.longBytes/cap(k.longBuffers)
		switch {
		case longest > size/8 && longest < room && c.layout.ByLine() && !k.from.mayWait():
			return k.fetchWholeRows(ctx, c, size, min(size+2*longest, room))
		case !k.isEarly() && k.breaks < 0 && k.from.claim(c, size):
			return nil
		}
		return k.from.extend(ctx, c, size)
	})
	c.breaks = k.breaks
	k.pass(c.text)
	return c.err == nil
}

// pass moves on by some text.
func (k *chunker) pass(text string) {
	k.offset += int64(len(text))
	if k.breaks >= 0 {
		k.breaks += strings.Count(text, "\n")
	}
}

// linesBefore returns how many lines of the stream end before a position in the chunk, or 0 if they are not counted.
func (c *chunk) linesBefore(at int) int {
	if c.breaks < 0 {
		return 0
	}
	return c.breaks + strings.Count(c.text[:at], "\n")
}

// fetchWholeRows lengthens a chunk to the line on which a row seems to begin.
// A row that is cut in two falls to the caller's goroutine, as most long rows would.
func (k *chunker) fetchWholeRows(ctx context.Context, c *chunk, size, atMost int) error {
	select {
	case buffer := <-k.longBuffers:
		c.buffer, c.own, c.isLong = buffer, c.buffer, true
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := k.from.extend(ctx, c, size); err != nil {
		return err
	}
	for had := len(c.text); had < atMost; had = len(c.text) {
		if err := k.from.extend(ctx, c, size/8+1); err != nil {
			return err
		}
		if start := had + c.layout.NextStart(c.text[had:]); start < len(c.text) {
			end := strings.LastIndexByte(c.text[:start], '\n')
			k.from.giveBack(c.text[end:])
			c.text, c.next = c.text[:end], '\n'
			break
		}
	}
	return nil
}

// prepare does what is left of fetching a chunk, and may run beside that of others.
func (c *chunk) prepare() {
	if c.file != nil {
		c.readClaim()
	}
	if c.start = 0; !c.beginsInput {
		c.start = c.layout.NextStart(c.text)
	}
}

// release ends the use of a chunk's text.
func (k *chunker) release(c *chunk) {
	if c.isLong {
		k.longBuffers <- c.buffer
		c.buffer, c.isLong = c.own, false
	}
}
