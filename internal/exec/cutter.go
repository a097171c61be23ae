package exec

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/scan"
)

const (
	pieceSize  = 512 << 10 // stays in a core's own cache from being read to being scanned
	aloneUpTo  = 256 << 10 // a short input, or an early limit, starts no workers and reads nothing ahead
	earlyPiece = 16 << 10  // and needs no large buffer
	longRoom   = 32 << 20  // for all the pieces that have been lengthened
)

// A piece is a stretch of the stream.
type piece struct {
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

// A cutter cuts a stream into pieces.
type cutter struct {
	pieces pieces
	size   int   // if 0, it is chosen
	offset int64 // of the next piece

	// Lengthened pieces take turns with a few buffers, which bounds their memory.
	longBuffers chan []byte

	lock   sync.Mutex
	latest scan.Layout
}

func newCutter(r *run, from pieces) *cutter {
	c := &cutter{pieces: from, size: r.BatchSize, longBuffers: make(chan []byte, r.workers()+1)}
	for range cap(c.longBuffers) {
		c.longBuffers <- nil
	}
	return c
}

func (c *cutter) setLayout(l scan.Layout) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.latest = l
}

func (c *cutter) layout() scan.Layout {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.latest
}

func (c *cutter) isEarly() bool { return c.offset < aloneUpTo && c.size == 0 }

// fetch takes the next piece. Only one goroutine fetches at a time.
func (c *cutter) fetch(ctx context.Context, p *piece) (more bool) {
	size := pieceSize
	if c.isEarly() && !c.pieces.lasting() {
		size = earlyPiece
	}
	size = cmp.Or(c.size, size)
	p.text, p.next, p.offset, p.layout = "", 0, c.offset, c.layout()
	p.err = recovered(func() error {
		longest, room := p.layout.Longest, longRoom/cap(c.longBuffers)
		switch {
		case longest > size/8 && longest < room && p.layout.ByLine() && !c.pieces.mayWait():
			return c.fetchWholeRows(ctx, p, size, min(size+2*longest, room))
		case !c.isEarly() && c.pieces.claim(p, size):
			return nil
		}
		return c.pieces.extend(ctx, p, size)
	})
	c.offset += int64(len(p.text))
	return p.err == nil
}

// fetchWholeRows lengthens a piece to the line on which a row seems to begin.
// A row that is cut in two falls to the caller's goroutine, as most long rows would.
func (c *cutter) fetchWholeRows(ctx context.Context, p *piece, size, atMost int) error {
	select {
	case buffer := <-c.longBuffers:
		p.buffer, p.own, p.isLong = buffer, p.buffer, true
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := c.pieces.extend(ctx, p, size); err != nil {
		return err
	}
	for had := len(p.text); had < atMost; had = len(p.text) {
		if err := c.pieces.extend(ctx, p, size/8+1); err != nil {
			return err
		}
		if start := had + p.layout.NextStart(p.text[had:]); start < len(p.text) {
			end := strings.LastIndexByte(p.text[:start], '\n')
			c.pieces.giveBack(p.text[end:])
			p.text, p.next = p.text[:end], '\n'
			break
		}
	}
	return nil
}

// prepare does what is left of fetching a piece, and may run beside that of others.
func (p *piece) prepare() {
	if p.file != nil {
		p.readClaim()
	}
	p.start = p.layout.NextStart(p.text)
}

// release ends the use of a piece's text.
func (c *cutter) release(p *piece) {
	if p.isLong {
		c.longBuffers <- p.buffer
		p.buffer, p.isLong = p.own, false
	}
}
