package exec

import (
	"context"
	"errors"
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

// A segment is some text of the stream, with what is known of the text after it.
type segment struct {
	text  string
	next  byte // 0 if it is not known
	final bool

	// If it has lines that another worker answers for: how many come first, and the number of the last.
	linesBefore, lineAfter int
}

func (s *segment) owns(line int) bool { return line > s.linesBefore && line != s.lineAfter }

// An inputFailure is a read error, or damage past which an input cannot be read.
type inputFailure struct{ error }

func (f inputFailure) Unwrap() error { return f.error }

func (r *run) newRawFeed(name string, from pieces, format Format, at *envelope) *rawFeed {
	r.lenient = r.lenient || format.Lenient
	f := &rawFeed{run: r, input: &input{name: name, raw: true}, format: format, cutter: newCutter(r, from), at: at}
	f.main = f.newLane(r.mainLane())
	f.main.use(&f.shapes)
	return f
}

func (r *run) feedRaw(name string, from pieces, format Format) error {
	f := r.newRawFeed(name, from, format, newEnvelope(format))
	f.setLayout(f.main.splitter.Layout())
	err := f.feed()
	if err == nil && format.onEnd != nil {
		format.onEnd(f.main.rows, f.main.splitter.OnlyObject())
	}
	return f.survive(err)
}

// survive puts a failure of the input to the handler, if there is one. Any other error ends the run.
func (f *rawFeed) survive(err error) error {
	failure, failed := err.(inputFailure) //nolint:errorlint // it is never wrapped
	switch {
	case !failed:
		return err
	case f.format.onFailure == nil:
		return failure.error
	}
	if err := f.run.pause(); err != nil {
		return err
	}
	return f.format.onFailure(failure.error)
}

func (f *rawFeed) feed() error {
	r := f.run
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
	own := rawLane{lane: l, feed: f, input: f.input}
	rows := scan.NewScanner(f.format.Options, f.run.keys)
	if f.at == nil {
		own.splitter = &scan.Splitter{Scanner: rows}
	} else {
		own.outer = new(row)
		own.splitter = scan.NewEnvelopeSplitter(f.format.Options, &f.at.keys, &scan.Envelope{Rows: f.at.rows, Inner: rows})
	}
	own.splitter.CanWait = !f.pieces.mayWait()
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

// errBrokenBatch has the caller's goroutine split a worker's piece again, so that every row before the damage counts.
var errBrokenBatch = errors.New("the input is broken within the batch")

// split sends the rows of a segment, which begins with what the splitter could not yet judge.
func (l *rawLane) split(from segment, lasting bool) error {
	s, r := l.splitter, l.row
	s.Feed(from.text, from.final)
	s.Foresee(from.next)
	isShared := from.linesBefore > 0 || from.lineAfter > 0
	for r.input = l.input; ; {
		event := s.Next()
		r.line, r.column, r.lasting = s.Line, s.Column, lasting
		var err error
		switch {
		case event == scan.Drained:
			return nil
		case isShared && event != scan.Broken && !from.owns(s.LineAtFault(event)):
		case event == scan.BadRow:
			if l.feed.at == nil || s.InEnvelope() {
				l.rows++
			}
			err = l.settle(badText(s.Problem))
		case event == scan.Broken && l.share != nil:
			return errBrokenBatch
		case event == scan.Broken:
			return inputFailure{badText(s.Problem).at(r.origin)}
		case l.feed.at == nil:
			l.rows++
			r.setRaw(s.Text, s.Offsets())
			err = l.send()
		case s.InEnvelope():
			l.rows++
			r.setRaw(s.Text, s.Envelope.Inner.Offsets())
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
func (f *rawFeed) resume(more segment) error {
	joined := f.unread > 0
	if joined {
		f.held = append(grown(f.held, len(more.text)), more.text...)
		more.text = jsontext.AsString(f.held[len(f.held)-len(more.text)-f.unread:])
	}
	if err := f.main.split(more, !joined && f.pieces.lasting()); err != nil {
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
	rest, err := f.joinSeam(p, worked)
	isLast := p.err == io.EOF //nolint:errorlint // a reader must not wrap it
	if err == nil {
		err = f.resume(segment{text: rest, next: p.next, final: isLast})
	}
	if err == nil && !isLast && p.err != nil {
		err = f.fail(raised(p.err))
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

// joinSeam takes the text before a piece's start, and the worker's rows if that shows them to be right. It returns what is left.
func (f *rawFeed) joinSeam(p *piece, worked *rawLane) (rest string, _ error) {
	if p.start == len(p.text) || worked == nil && f.unread == 0 {
		return p.text, nil
	}
	next := p.text[p.start]
	if err := f.resume(segment{text: p.text[:p.start], next: next}); err != nil {
		return "", err
	}
	if worked == nil || isOverBudget(worked.err) || errors.Is(worked.err, errBrokenBatch) || !f.main.splitter.Confirms(p.layout, next) {
		return p.text[p.start:], nil
	}
	err := f.takeOver(worked, p.layout)
	return f.main.splitter.Rest(), err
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
	return nil
}

// fail ends the input with a read error, after any row that was waiting for the text after it.
func (f *rawFeed) fail(readErr error) error {
	if f.run.ctx.Err() != nil {
		return f.run.ctx.Err()
	}
	f.main.splitter.CanWait = false
	if err := f.resume(segment{}); err != nil {
		return err
	}
	name := "the input"
	if f.input.name != "" {
		name = fmt.Sprintf("%q", f.input.name)
	}
	return inputFailure{fmt.Errorf("reading %s at line %d: %w", name, f.main.splitter.Breaks()+1, readErr)}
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
	b.lane.work(func() error { return b.split(segment{text: b.text[b.start:], next: b.next}, b.feed.pieces.lasting()) })
}

func (b *rawBatch) collect() error { return b.feed.join(&b.piece, &b.rawLane) }
