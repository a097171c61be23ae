// Package follow reads log files as they grow, through rotation and truncation.
//
// It polls, which works alike on every system and on network disks. Each file is
// known by its ID and split into rows by itself. Checksums of what has been read
// show when a file is truncated, and which file beside it is the copy.
package follow

import (
	"context"
	"sync"
	"time"

	"github.com/winnow/winnow/internal/folder"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/source"
)

// chunkSize is large enough for the workers of a run to divide a chunk of a backlog among them.
const chunkSize = 8 << 20

// Files is an endless source, to be read once: the rows that the files have, then each new one.
type Files struct {
	// SurvivesFailures reports as a loss any damage that stops a file being read. Otherwise that ends the run.
	SurvivesFailures bool

	names     []string
	options   []source.Option
	onLoss    func(error)
	onlyPolls bool // for tests, as where there is no notifier

	lock  sync.Mutex // guards turns, so that checks go on while a slow output blocks the reader
	turns turns
}

// New returns the source for some regular files and folders. It tells onLoss of rows that are lost or may be, and reads on.
func New(names []string, onLoss func(error), options ...source.Option) *Files {
	w := &watcher{byID: map[fileID]*tail{}, handles: newHandles()}
	return &Files{names: names, options: options, onLoss: onLoss, turns: turns{watcher: w}}
}

// Read reads the files in turn until ctx ends.
func (f *Files) Read(ctx context.Context, sink source.Sink) error {
	return input.OnCaller(sink, func(own source.Sink) error { return f.follow(ctx, own) })
}

func (f *Files) follow(ctx context.Context, sink source.Sink) error {
	input.QuoteLines(sink)
	if f.SurvivesFailures {
		input.OnFailure(sink, f.reportFailure)
	}
	input.JoinAt(sink, Seams(f.files(), f.options))
	streams, err := input.NewStreams(sink, f.options)
	if err != nil {
		return err
	}
	streams.SetBehind(f.behind)
	f.turns.streams = streams
	f.turns.buffer = make([]byte, chunkSize)
	if !f.onlyPolls {
		f.turns.notifier.start()
	}
	defer f.turns.close()
	if err := f.turns.open(f.names); err != nil {
		return err
	}
	defer f.reportLosses()
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	news := make(chan struct{}, 1)
	watching.Go(func() { f.watch(ctx, news) })
	for {
		if err := f.readAll(); err != nil {
			return err
		}
		if err := streams.Wait(news); err != nil {
			return err
		}
	}
}

// files returns those that the names stand for at present.
func (f *Files) files() (files []string) {
	for _, name := range f.names {
		inside, _ := folder.Expand(name) // a folder may be empty
		files = append(files, inside...)
	}
	return files
}

// behind iterates over the names of the logs that have something to read, and wait for their turn.
func (f *Files) behind(yield func(string) bool) {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, l := range f.turns.queue {
		if l.firstReady() != nil && !yield(l.name) {
			return
		}
	}
}

func (f *Files) watch(ctx context.Context, news chan<- struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(tickInterval):
		}
		f.lock.Lock()
		f.turns.tick()
		hasNews := len(f.turns.queue) > 0 || len(f.turns.losses) > 0
		f.lock.Unlock()
		if hasNews && len(news) == 0 {
			news <- struct{}{}
		}
	}
}

// readAll reads until there is no more for now.
func (f *Files) readAll() error {
	for {
		f.lock.Lock()
		c, isReady := f.turns.next()
		f.lock.Unlock()
		f.reportLosses()
		if !isReady {
			return nil
		}
		if err := f.read(c); err != nil {
			return err
		}
	}
}

// reportLosses calls onLoss outside the lock, since that may wait for the output.
func (f *Files) reportLosses() {
	f.lock.Lock()
	losses := f.turns.losses
	f.turns.losses = nil
	f.lock.Unlock()
	for _, loss := range losses {
		f.onLoss(loss)
	}
}

func (f *Files) reportFailure(err error) error {
	f.onLoss(err)
	return nil
}

func (f *Files) read(c chunk) error {
	if c.last == nil {
		return c.stream.Feed(c.text)
	}
	if c.copy != nil {
		defer closeFile(c.copy)
		if err := f.readCopy(c); err != nil {
			return err
		}
	}
	if c.goesOn {
		return c.stream.EndBeforeNext()
	}
	return c.stream.End()
}
