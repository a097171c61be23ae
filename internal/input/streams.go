package input

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/source"
)

// Streams lets a source take turns among several streams of raw JSON. Each is
// split into rows by itself, whatever the others hold and wherever its turns end.
type Streams struct {
	run    *pipeline.Run
	format format.Format
	at     *envelope
	shapes shapes // shared, so that a stream takes little memory
	seams  seams
}

// NewStreams is for the Read of a source, and for its goroutine alone.
func NewStreams(to source.Sink, options []source.Option) (*Streams, error) {
	own, isOwn := to.(*sink)
	if !isOwn {
		return nil, errors.New("streams need the sink of a run")
	}
	f, err := own.newFormat(options)
	if err != nil {
		return nil, err
	}
	return &Streams{run: own.caller.Run, format: f, at: newEnvelope(f), seams: own.seams}, nil
}

// A Stream is one of some Streams. An error from it ends the run, and the source must return it.
type Stream struct {
	feed      *rawFeed
	shapes    *shapes
	hasFailed bool // the rest of its text is passed over
}

// Open begins a stream. Its bad rows carry name as their source, and its lines count on from linesBefore.
func (s *Streams) Open(name string, linesBefore int) *Stream {
	feed := newRawFeed(s.run, name, &borrowed{}, s.format, s.at)
	feed.input.LinesBefore = linesBefore
	s.seams.attach(feed)
	return &Stream{feed: feed, shapes: &s.shapes}
}

// Feed sends the rows that text completes. The caller may then reuse text.
func (s *Stream) Feed(text []byte) error {
	defer s.shrink()
	return s.take(func() error { return s.split(text) })
}

// End decides on what is left of the stream.
func (s *Stream) End() error {
	return s.take(func() error { return s.feed.join(&chunk{err: io.EOF}, nil) })
}

func (s *Stream) take(turn func() error) error {
	if s.hasFailed {
		return nil
	}
	s.feed.caller.use(s.shapes)
	err := turn()
	s.hasFailed = err != nil
	return s.feed.survive(err)
}

func (s *Stream) split(text []byte) error {
	f := s.feed
	if len(text) > 2*chunkSize && f.run.WorkerCount() > 1 {
		f.from = &borrowed{memory{data: text}}
		return pipeline.InOrder(f.run, func() schedule.Batch[shapes] {
			return &streamBatch{rawBatch{rawWorker: f.newWorker(f.run.NewWorker())}}
		})
	}
	f.pass(jsontext.AsString(text))
	for part := range slices.Chunk(text, chunkSize) {
		err := f.join(&chunk{text: jsontext.AsString(part), start: len(part)}, nil)
		if err != nil {
			return err
		}
	}
	return nil
}

// shrink keeps no more than an unfinished row needs, since the next turn may be long in coming.
func (s *Stream) shrink() {
	f := s.feed
	if cap(f.held) > 4*len(f.held) {
		f.held = bytes.Clone(f.held)
	}
	f.caller.splitter.Feed(jsontext.AsString(f.held), false)
	f.caller.splitter.Text, f.shapes = "", shapes{}
}

// borrowed is the text of one turn. Its owner will overwrite it, and the next may be long in coming.
type borrowed struct{ memory }

func (*borrowed) lasting() bool { return false }
func (*borrowed) mayWait() bool { return true }

// A streamBatch does not take the end of a turn for the end of the stream.
type streamBatch struct{ rawBatch }

func (b *streamBatch) Fetch(ctx context.Context) (more bool) {
	more = b.rawBatch.Fetch(ctx)
	if errors.Is(b.err, io.EOF) {
		b.err = nil
	}
	return more
}
