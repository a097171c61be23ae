package input

import (
	"cmp"
	"context"
	"io"
	"iter"

	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/source"
)

// A timed run must go on while its source blocks, and must still give its rows on the caller's goroutine.
// So the source reads on another, and its sink has the caller's goroutine make each call.

// A remoteSink is the sink of a source that reads on a goroutine of its own.
type remoteSink struct {
	own     *sink
	calls   chan func() error // closed when Read has returned
	results chan error
	gone    chan struct{} // closed when the run takes no more calls

	row     any
	sendRow func() error // made once, so that a row allocates nothing
}

// readAside is from.Read for a timed run.
func readAside(from source.Source, to *sink) error {
	run := to.caller.Run
	ctx, cancel := context.WithCancel(run.Ctx)
	defer cancel()
	s := &remoteSink{own: to, calls: make(chan func() error), results: make(chan error, 1), gone: make(chan struct{})}
	s.sendRow = func() error { return to.Row(s.row) }
	readErr, done := schedule.ErrGoexit, make(chan struct{})
	go func() {
		defer close(done)
		defer close(s.calls)
		readErr = schedule.Recover(func() error { return from.Read(ctx, s) })
	}()
	defer func() {
		cancel()
		close(s.gone)
		endsSoon(done) // an iterator cannot see ctx, and is left to end at its next row
	}()
	for {
		call, err := pipeline.Await(run, s.calls)
		switch {
		case err != nil:
			return err
		case call == nil:
			return schedule.Resume(readErr)
		}
		s.results <- call()
	}
}

func (s *remoteSink) do(call func() error) error {
	select {
	case s.calls <- call:
	case <-s.gone:
		return context.Canceled
	}
	select {
	case err := <-s.results:
		return err
	case <-s.gone: // the call has panicked, or the run has ended since
		return context.Canceled
	}
}

func (s *remoteSink) Row(row any) error {
	s.row = row
	return s.do(s.sendRow)
}

func (s *remoteSink) BadRow(bad *source.RowError) error {
	return s.do(func() error { return s.own.BadRow(bad) })
}

func (s *remoteSink) JSON(name string, r io.Reader, options ...source.Option) error {
	return s.do(func() error { return s.own.JSON(name, r, options...) })
}

func (s *remoteSink) Entries(name string, options ...source.Option) func(source.Entry) error {
	var send func(source.Entry) error
	err := s.do(func() error {
		send = s.own.Entries(name, options...)
		return nil
	})
	return func(e source.Entry) error {
		return cmp.Or(err, s.do(func() error { return send(e) }))
	}
}

// OnCaller calls read on the caller's goroutine, with the run's own sink. It is for a source that
// needs that sink, and that waits only in a reader that it gives to it, or in [Streams.Wait].
func OnCaller(to source.Sink, read func(own source.Sink) error) error {
	if remote, isRemote := to.(*remoteSink); isRemote {
		return remote.do(func() error { return read(remote.own) })
	}
	return read(to)
}

// Wait returns when there is news. It fails if the run ends first.
func (s *Streams) Wait(news <-chan struct{}) error {
	_, err := pipeline.Await(s.run, news)
	return err
}

// SetBehind takes the names of the streams that have text to come, apart from the one being fed.
func (s *Streams) SetBehind(names iter.Seq[string]) { s.run.Behind = names }

// endedWaiting is why a run ended while it waited for a Read. It is no failure of the reader.
type endedWaiting struct{ error }

func (r *reader) timedBy(run *pipeline.Run) *reader {
	if run.IsTimed() {
		r.timed = run
	}
	return r
}

// await waits for a Read, and fails if the run ends first.
func (r *reader) await(ctx context.Context, done <-chan struct{}) error {
	if r.timed != nil {
		if _, err := pipeline.Await(r.timed, done); err != nil {
			return endedWaiting{err}
		}
		return nil
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
