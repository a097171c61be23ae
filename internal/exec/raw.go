package exec

import (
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

func (b Bytes) feed(r *run) error { return r.feedRaw("", &memory{data: b.Data}, b.Format) }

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
	*cutter

	main   rawLane
	shapes shapes
	held   []byte // copied from the stream since the last pause
	unread int    // how much of the end of that main could not yet judge
}

// shapes is what one goroutine has learned about a stream.
type shapes struct{ outer, inner scan.Shapes }

// A rawLane sends down a lane the rows that it splits.
type rawLane struct {
	*lane
	feed     *rawFeed
	input    *input
	splitter *scan.Splitter
	outer    *row // the envelope, whose memory must outlast the pauses between its rows
	rows     int  // that it has found, good or bad
}

func (r *run) feedRaw(name string, from pieces, format Format) error {
	r.lenient = r.lenient || format.Lenient
	f := &rawFeed{run: r, input: &input{name: name, raw: true}, format: format, cutter: newCutter(r, from), at: newEnvelope(format)}
	f.main = f.newLane(r.mainLane())
	f.main.use(&f.shapes)
	f.setLayout(f.main.splitter.Layout())
	for p := new(piece); r.workers() == 1 || f.isEarly(); {
		more := f.fetch(r.ctx, p)
		p.prepare()
		r.locateLate(f.main.rowScanner(), len(p.text))
		if err := f.join(p, nil); err != nil || !more {
			return err
		}
	}
	return inOrder(r, func() batch[shapes] { return &rawBatch{rawLane: f.newLane(r.workerLane())} })
}

func (f *rawFeed) newLane(l *lane) rawLane {
	own := rawLane{lane: l, feed: f, input: f.input, splitter: &scan.Splitter{Scanner: scan.NewScanner(f.format.Options, f.run.keys)}}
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

// rowScanner returns the scanner that has the run's keys.
func (l *rawLane) rowScanner() *scan.Scanner {
	if l.splitter.Envelope != nil {
		return &l.splitter.Envelope.Inner
	}
	return &l.splitter.Scanner
}

// split sends the rows of text, which begins with what the splitter could not yet judge.
func (l *rawLane) split(text string, final, lasting bool) error {
	s, r := l.splitter, l.row
	s.Feed(text, final)
	for r.input = l.input; ; {
		event := s.Next()
		r.line, r.column, r.lasting = s.Line, s.Column, lasting
		if event != scan.Drained && (l.feed.at == nil || s.InEnvelope()) {
			l.rows++
		}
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
	joined := f.unread > 0
	if joined {
		f.held = append(grown(f.held, len(text)), text...)
		text = jsontext.AsString(f.held[len(f.held)-len(text)-f.unread:])
	}
	if err := f.main.split(text, final, !joined && f.pieces.lasting()); err != nil {
		return err
	}
	rest := f.main.splitter.Rest()
	if f.unread = len(rest); !joined {
		f.held = append(f.held, rest...)
	}
	return nil
}

// join takes a piece into the run, with a worker's reading of it from its start on, if there is one.
func (f *rawFeed) join(p *piece, worked *rawLane) error {
	err := f.resume(p.text[:p.start], false)
	switch {
	case err != nil || p.start == len(p.text):
	case worked != nil && !isOverBudget(worked.err) && f.main.splitter.Confirms(p.layout, p.text[p.start]):
		err = f.takeOver(worked, p.layout)
	default:
		err = f.resume(p.text[p.start:], false)
	}
	if err == nil && p.err == io.EOF { //nolint:errorlint // a reader must not wrap it
		err = f.finish()
	} else if err == nil && p.err != nil {
		err = f.readError(raised(p.err))
	}
	if err != nil {
		return err
	}
	f.setLayout(f.main.splitter.Layout())
	err = f.run.pause() // after which no row points into the piece, or into what is held
	if f.release(p); f.unread < len(f.held) {
		f.held = append(f.held[:0], f.held[len(f.held)-f.unread:]...)
	}
	return err
}

// finish splits what is left at the end of the stream.
func (f *rawFeed) finish() error {
	if err := f.resume("", true); err != nil {
		return err
	}
	if f.format.onCount != nil {
		f.format.onCount(f.main.rows)
	}
	envelope := f.main.splitter.OnlyObject()
	if envelope == "" || f.format.onEnvelope == nil {
		return nil
	}
	if err := f.run.pause(); err != nil { // the rows come before any error
		return err
	}
	return f.format.onEnvelope(envelope)
}

// takeOver goes on from where a worker that guessed rightly has stopped.
func (f *rawFeed) takeOver(worked *rawLane, guessed scan.Layout) error {
	lines, columns := worked.splitter.Follow(f.main.splitter, guessed)
	if worked.input != f.input {
		worked.input.cutLine, worked.input.cutColumns = lines+1, columns
	}
	if err := worked.handOver(lines); err != nil {
		return err
	}
	f.main.rows += worked.rows
	f.main.splitter, worked.splitter = worked.splitter, f.main.splitter
	f.main.use(&f.shapes)
	return f.resume(f.main.splitter.Rest(), false)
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
}

func (b *rawBatch) fetch(ctx context.Context) (more bool) { return b.feed.fetch(ctx, &b.piece) }

func (b *rawBatch) work(own *shapes) {
	if b.prepare(); b.start == len(b.text) {
		return
	}
	if b.input = b.feed.input; !b.layout.ByLine() {
		b.input = new(*b.input) // its columns are put right later, and rows that are kept point to it
	}
	b.use(own)
	b.rows = 0
	b.splitter.Restart(b.layout, b.offset+int64(b.start))
	b.lane.work(func() error { return b.split(b.text[b.start:], false, b.feed.pieces.lasting()) })
}

func (b *rawBatch) collect() error { return b.feed.join(&b.piece, &b.rawLane) }
