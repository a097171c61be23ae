package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/internal/schedule"
)

// Bytes is the Input of raw JSON in memory.
type Bytes struct {
	Data   []byte
	Format format.Format
}

// MayBeRaw is true.
func (Bytes) MayBeRaw() bool { return true }

// Feed sends each row.
func (b Bytes) Feed(r *pipeline.Run) error {
	return feedRaw(r, "", &memory{data: b.Data}, b.Format, seams{})
}

// A rawFeed takes a stream of raw JSON through a run, a chunk at a time.
//
// A worker guesses where in its chunk a row begins, and splits from there. The
// caller's goroutine splits the seam, from the end of the last whole row up to
// that guess, and so finds out whether the guess was right. If it was not, the
// caller splits the chunk again.
type rawFeed struct {
	run    *pipeline.Run
	input  *row.Input
	format format.Format
	at     *envelope // nil unless the rows lie inside the objects of the stream
	*chunker

	caller rawWorker
	shapes shapes
	held   []byte // copied from the stream since the end of the last batch
	unread int    // how much of the end of that the splitter could not yet decide on

	seam   *Seam // at its end, or nil
	goesOn bool  // another feed will take the pieces that it leaves
}

// An inputFailure is a read error, or damage past which an input cannot be read.
type inputFailure struct{ error }

func (f inputFailure) Unwrap() error { return f.error }

func newRawFeed(r *pipeline.Run, name string, from stream, options format.Format, at *envelope) *rawFeed {
	adopt(r, options)
	return newAdoptedFeed(r, name, from, options, at)
}

// adopt tells a run what follows from the format of its input.
func adopt(r *pipeline.Run, options format.Format) {
	r.Lenient = r.Lenient || options.Lenient
	r.Row.Arena.Largest = options.MaxRowBytes
	makePrefilter(r)
}

// newAdoptedFeed leaves the run as it is, so any goroutine may call it.
func newAdoptedFeed(r *pipeline.Run, name string, from stream, options format.Format, at *envelope) *rawFeed {
	options.KeepPrefix = r.ReadsPrefix
	f := &rawFeed{run: r, input: &row.Input{Name: name, IsRaw: true}, format: options, chunker: newChunker(r, from), at: at}
	f.caller = f.newWorker(r.Caller())
	f.caller.use(&f.shapes)
	return f
}

func feedRaw(r *pipeline.Run, name string, from stream, options format.Format, between seams) error {
	f := newRawFeed(r, name, from, options, newEnvelope(options))
	between.attach(f)
	f.setLayout(f.caller.splitter.Layout())
	return f.conclude(f.feed())
}

// conclude takes the outcome of reading the input, and returns the error that ends the run, if there is one.
func (f *rawFeed) conclude(err error) error {
	if err == nil && f.format.OnEnd != nil {
		f.format.OnEnd(f.caller.rows, f.caller.splitter.OnlyObject())
	}
	return f.survive(err)
}

// survive puts a failure of the input to the handler, if there is one. Any other error ends the run.
func (f *rawFeed) survive(err error) error {
	failure, failed := err.(inputFailure) //nolint:errorlint // it is never wrapped
	switch {
	case !failed:
		return err
	case f.format.OnFailure == nil:
		return failure.error
	}
	if err := f.run.EndBatch(); err != nil {
		return err
	}
	return f.format.OnFailure(failure.error)
}

func (f *rawFeed) feed() error {
	if more, err := f.feedAlone(new(chunk)); !more {
		return err
	}
	return pipeline.InOrder(f.run, func() schedule.Batch[shapes] { return &rawBatch{rawWorker: f.newWorker(f.run.NewWorker())} })
}

// feedAlone reads on the caller's goroutine for as long as workers would not help, and reports whether it has left any text for them.
func (f *rawFeed) feedAlone(c *chunk) (more bool, _ error) {
	r := f.run
	defer f.release(c) // after a failure too, since the next file takes the chunk over
	for r.WorkerCount() == 1 || f.isEarly() || r.IsTimed() && f.from.mayWait() {
		more := f.fetch(r.Ctx, c)
		c.prepare()
		if r.OnChunk != nil {
			r.OnChunk(f.caller.rowScanner(), len(c.text))
		}
		if err := f.join(c, nil); err != nil || !more {
			return false, err
		}
	}
	return true, nil
}

// resume goes on splitting on the caller's goroutine.
func (f *rawFeed) resume(more segment) error {
	joined := f.unread > 0
	if joined {
		f.held = append(mem.Grow(f.held, len(more.text)), more.text...)
		more.text = jsontext.AsString(f.held[len(f.held)-len(more.text)-f.unread:])
	}
	if err := f.caller.split(more, !joined && f.from.lasting()); err != nil {
		return err
	}
	rest := f.caller.splitter.Rest()
	f.unread = len(rest)
	if !joined {
		f.held = append(f.held, rest...)
	}
	return nil
}

// join takes a chunk into the run, with what a worker has made of it from its start on, if one has.
func (f *rawFeed) join(c *chunk, worked *rawWorker) error {
	if f.caller.lines != nil {
		return f.joinLines(c, worked)
	}
	rest, err := f.joinSeam(c, worked)
	isLast := c.err == io.EOF //nolint:errorlint // a reader must not wrap it
	if err == nil {
		err = f.resume(segment{text: rest, next: c.next, final: isLast})
	}
	if err == nil && !isLast && c.err != nil {
		err = f.fail(schedule.Repanic(c.err))
	}
	if err != nil {
		return err
	}
	f.setLayout(f.caller.splitter.Layout())
	err = f.run.EndBatch() // after which no row points into the chunk, or into what is held
	f.release(c)
	if f.unread < len(f.held) {
		f.held = append(f.held[:0], f.held[len(f.held)-f.unread:]...)
	}
	return cmp.Or(err, f.fitHeld())
}

// joinSeam takes the text before a chunk's start, and the worker's rows if that shows them to be right. It returns what is left.
func (f *rawFeed) joinSeam(c *chunk, worked *rawWorker) (rest string, _ error) {
	if c.start == len(c.text) || worked == nil && f.unread == 0 {
		return c.text, nil
	}
	next := c.text[c.start]
	if err := f.resume(segment{text: c.text[:c.start], next: next}); err != nil {
		return "", err
	}
	if worked == nil || row.IsOverBudget(worked.Err) || errors.Is(worked.Err, errBrokenBatch) || !f.caller.splitter.Confirms(c.layout, next) {
		return c.fromStart()
	}
	err := f.takeOver(worked, c.layout)
	return f.caller.splitter.Rest(), err
}

// takeOver goes on from where a worker that guessed rightly has stopped.
func (f *rawFeed) takeOver(worked *rawWorker, guessed scan.Layout) error {
	lines, columns := worked.splitter.Follow(f.caller.splitter, guessed)
	if worked.input != f.input {
		worked.input.CutLine, worked.input.CutColumns = lines+1, columns
	}
	if err := worked.Merge(lines); err != nil {
		return err
	}
	f.caller.rows += worked.rows
	f.caller.splitter, worked.splitter = worked.splitter, f.caller.splitter
	f.caller.use(&f.shapes)
	return nil
}

// fail ends the input with a read error, after any row that was waiting for the text after it.
func (f *rawFeed) fail(readErr error) error {
	if f.run.Ctx.Err() != nil {
		return f.run.Ctx.Err()
	}
	if ended, ok := errors.AsType[endedWaiting](readErr); ok {
		return ended.error
	}
	f.caller.splitter.CanWait = false
	if err := f.resume(segment{}); err != nil {
		return err
	}
	name := "the input"
	if f.input.Name != "" {
		name = fmt.Sprintf("%q", f.input.Name)
	}
	breaks := f.caller.splitter.Breaks()
	if f.caller.lines != nil {
		breaks = f.caller.lines.breaks
	}
	return inputFailure{fmt.Errorf("reading %s at line %d: %w", name, breaks+1, readErr)}
}
