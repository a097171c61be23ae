package exec

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
)

// Bytes is the Input of raw JSON in memory.
type Bytes struct {
	Data   []byte
	Format Format
}

func (Bytes) mayBeRaw() bool { return true }

func (b Bytes) feed(r *run) error { return r.feedRaw("", &memory{b.Data}, b.Format) }

const (
	pieceSize  = 512 << 10 // stays in a core's own cache from being read to being scanned
	aloneUpTo  = 256 << 10 // a short input, or an early limit, starts no workers and reads nothing ahead
	earlyPiece = 16 << 10  // and needs no large buffer
)

// A rawFeed takes a stream of raw JSON through a run, a piece at a time.
//
// A worker guesses where in its piece a row begins, and splits from there. The
// caller's goroutine splits the seam, from the end of the last whole row up to
// that guess, and so finds out whether the guess was right. If it was not, the
// caller splits the piece again.
type rawFeed struct {
	run    *run
	input  *input
	format Format
	at     *envelope // nil unless the rows lie inside the objects of the stream
	pieces pieces
	offset int64 // of the next piece

	main   rawLane
	shapes shapes
	rest   []byte // of the stream so far, which main could not yet judge
}

// shapes is what one goroutine has learned about a stream.
type shapes struct{ outer, inner scan.Shapes }

// A rawLane sends down a lane the rows that it splits.
type rawLane struct {
	*lane
	feed     *rawFeed
	splitter *scan.Splitter
	outer    *row // the envelope, whose memory must outlast the pauses between its rows
}

func (r *run) feedRaw(name string, from pieces, format Format) error {
	r.lenient = r.lenient || format.Lenient
	f := &rawFeed{run: r, input: &input{name: name, raw: true}, format: format, pieces: from, at: newEnvelope(format)}
	f.main = f.newLane(r.mainLane())
	f.main.use(&f.shapes)
	p := new(piece)
	for r.workers() == 1 || f.offset < aloneUpTo && r.BatchSize == 0 {
		more := f.fetch(r.ctx, p)
		if err := f.join(p, format.NextStart(p.text), nil); err != nil || !more {
			return err
		}
	}
	return inOrder(r, func() batch[shapes] { return &rawBatch{rawLane: f.newLane(r.workerLane())} })
}

func (f *rawFeed) newLane(l *lane) rawLane {
	own := rawLane{lane: l, feed: f, splitter: &scan.Splitter{Scanner: scan.NewScanner(f.format.Options, f.run.keys)}}
	if f.at != nil {
		own.outer = new(row)
		own.splitter = &scan.Splitter{
			Scanner:  scan.NewScanner(f.format.Options, &f.at.keys),
			Envelope: &scan.Envelope{Rows: f.at.rows, Inner: own.splitter.Scanner},
		}
	}
	return own
}

func (l *rawLane) use(s *shapes) {
	if l.splitter.Shapes = &s.outer; l.splitter.Envelope != nil {
		l.splitter.Envelope.Inner.Shapes = &s.inner
	}
}

// A piece is a stretch of the stream.
type piece struct {
	text   string
	offset int64
	err    error // io.EOF after the last
	buffer []byte
}

func (f *rawFeed) fetch(ctx context.Context, p *piece) (more bool) {
	size := pieceSize
	if f.offset < aloneUpTo && !f.pieces.lasting() {
		size = earlyPiece
	}
	p.text, p.offset = "", f.offset
	p.err = recovered(func() error { return f.pieces.next(ctx, p, cmp.Or(f.run.BatchSize, size)) })
	f.offset += int64(len(p.text))
	return p.err == nil
}

// split sends the rows of text, which begins with what the splitter could not yet judge.
func (l *rawLane) split(text string, final, lasting bool) error {
	s, r := l.splitter, l.row
	s.Feed(text, final)
	for r.input = l.feed.input; ; {
		event := s.Next()
		r.line, r.column, r.lasting = s.Line, s.Column, lasting
		var err error
		switch {
		case event == scan.Drained:
			return nil
		case event == scan.BadRow:
			err = l.settle(badText(s.Problem))
		case event == scan.Broken:
			bad := badText(s.Problem)
			bad.fatal = true
			return l.settle(bad)
		case l.feed.at == nil:
			r.setRaw(s.Text, s.Notes())
			err = l.send()
		case s.InEnvelope():
			r.setRaw(s.Text, s.Envelope.Inner.Notes())
			err = l.send()
		default:
			err = l.feed.at.send(l)
		}
		if err != nil {
			return err
		}
	}
}

// resume goes on splitting on the caller's goroutine.
func (f *rawFeed) resume(text string, final bool) error {
	joined := len(f.rest) > 0
	if joined {
		f.rest = append(grown(f.rest, len(text)), text...)
		text = jsontext.AsString(f.rest)
	}
	if err := f.main.split(text, final, !joined && f.pieces.lasting()); err != nil {
		return err
	}
	if rest := f.main.splitter.Rest(); !joined || len(rest) < len(text) {
		// Rows of the old buffer are in use until the next pause.
		f.rest = []byte(rest)
	}
	return nil
}

// join takes a piece into the run, with a worker's reading of it from start on, if there is one.
func (f *rawFeed) join(p *piece, start int, worked *rawLane) error {
	err := f.resume(p.text[:start], false)
	switch {
	case err != nil || start == len(p.text):
	case worked != nil && !isOverBudget(worked.err) && f.main.splitter.AtRestart():
		lines := f.main.splitter.Breaks()
		err = worked.handOver(lines)
		f.main.splitter, worked.splitter = worked.splitter, f.main.splitter
		f.main.splitter.AddBreaks(lines)
		f.main.use(&f.shapes)
		f.rest = []byte(f.main.splitter.Rest())
	default:
		err = f.resume(p.text[start:], false)
	}
	if err == nil && p.err == io.EOF { //nolint:errorlint // a reader must not wrap it
		err = f.resume("", true)
	} else if err == nil && p.err != nil {
		err = f.readError(raised(p.err))
	}
	if err != nil {
		return err
	}
	return f.run.pause()
}

func (f *rawFeed) readError(err error) error {
	if f.run.ctx.Err() != nil {
		return f.run.ctx.Err()
	}
	name := "the input"
	if f.input.name != "" {
		name = fmt.Sprintf("%q", f.input.name)
	}
	return fmt.Errorf("reading %s at line %d: %w", name, f.main.splitter.Breaks()+1, err)
}

type rawBatch struct {
	rawLane
	piece
	start int
}

func (b *rawBatch) fetch(ctx context.Context) (more bool) { return b.feed.fetch(ctx, &b.piece) }

func (b *rawBatch) work(own *shapes) {
	if b.start = b.feed.format.NextStart(b.text); b.start < len(b.text) {
		b.use(own)
		b.splitter.Restart(b.offset + int64(b.start))
		b.lane.work(func() error { return b.split(b.text[b.start:], false, b.feed.pieces.lasting()) })
	}
}

func (b *rawBatch) collect() error { return b.feed.join(&b.piece, b.start, &b.rawLane) }
