// Package follow reads log files as they grow, through rotation and truncation.
//
// It polls, which works alike on every system and on network disks. A renamed
// file stays open for a while, since its writer goes on until told to reopen.
package follow

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/jsonfile"
)

const (
	pollInterval = 100 * time.Millisecond
	// farewell is how long a file that has lost its name must be quiet before it is closed.
	farewell = time.Minute
	// patience is how long a new file may refuse to open, as it does until logrotate has set its owner.
	patience = 5 * time.Second
)

// Files is an endless source, to be read once: the rows that the files have, then each new one.
type Files struct {
	// OnLoss is told of a file that was truncated while it was known to have unread bytes.
	OnLoss func(path string)

	paths       []string
	options     []source.Option
	linesBefore int // the current turn, in its file

	lock    sync.Mutex // a Read of a turn may outlast the run
	tails   []*tail    // the oldest first
	failing time.Time  // since when a file has refused to open, if one does
	losses  []string   // for OnLoss, which may block and so is not called under the lock
}

// New returns the source for some regular files.
func New(paths []string, options ...source.Option) *Files {
	return &Files{paths: paths, options: options}
}

// Place makes the line of the latest bad row count from the start of its file.
func (f *Files) Place(bad *source.RowError) { bad.Line += f.linesBefore }

// Read gives the files turns.
func (f *Files) Read(ctx context.Context, sink source.Sink) error {
	defer f.close()
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := f.openNew(); err != nil {
		return err
	}
	watching.Go(func() { f.watch(ctx) })
	exec.QuoteLines(sink)
	for {
		next, err := f.await(ctx, nil)
		if err != nil {
			return err
		}
		f.lock.Lock()
		path := next.path
		f.linesBefore = next.lines
		f.lock.Unlock()
		if err := jsonfile.Stream(path, &turn{ctx, f, next}, f.options...).Read(ctx, sink); err != nil {
			return err
		}
	}
}

// watch opens new files while a slow output holds up the reading, since they may lose their names before it goes on.
func (f *Files) watch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollInterval):
			f.lock.Lock()
			_ = f.look() // a failure that lasts comes again in poll
			f.lock.Unlock()
		}
	}
}

// A turn reads one file to its end, or until it has nothing more and another has.
type turn struct {
	ctx   context.Context
	files *Files
	tail  *tail // nil once it is over
}

func (t *turn) Read(p []byte) (int, error) {
	if t.tail != nil {
		next, err := t.files.await(t.ctx, t.tail)
		if err != nil {
			return 0, err
		}
		t.files.lock.Lock()
		defer t.files.lock.Unlock()
		if next == t.tail && !next.isSpent() {
			return next.take(p), nil
		}
	}
	t.tail = nil
	return 0, io.EOF
}

// await returns the current tail if it has lines ready or has come to its end, and else another that has lines.
func (f *Files) await(ctx context.Context, current *tail) (*tail, error) {
	for {
		next, err := f.poll(ctx, current)
		if f.reportLosses(); next != nil || err != nil {
			return next, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollInterval):
		}
	}
}

func (f *Files) reportLosses() {
	f.lock.Lock()
	losses := f.losses
	f.losses = nil
	f.lock.Unlock()
	for _, path := range losses {
		f.OnLoss(path)
	}
}

func (f *Files) poll(ctx context.Context, current *tail) (*tail, error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := f.look(); err != nil {
		return nil, err
	}
	tails := f.tails
	if current != nil {
		tails = append([]*tail{current}, tails...)
	}
	for _, t := range tails {
		if err := t.fill(); err != nil || len(t.ready) > 0 || t == current && t.isSpent() {
			return t, err
		}
	}
	return nil, nil
}

// look brings the tails up to date with the paths. It is called with the lock held.
func (f *Files) look() error {
	f.tails = slices.DeleteFunc(f.tails, (*tail).isSpent)
	switch err := f.openNew(); {
	case err == nil:
		f.failing = time.Time{}
	case f.failing.IsZero():
		f.failing = time.Now()
	case time.Since(f.failing) > patience:
		return err
	}
	return nil
}

// openNew finds files by identity, so that one which takes another's name is not read twice.
func (f *Files) openNew() (err error) {
	for _, path := range f.paths {
		info, failure := os.Stat(path)
		if failure == nil {
			failure = f.keepOpen(path, info)
		}
		if !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (f *Files) keepOpen(path string, info fs.FileInfo) error {
	for _, t := range f.tails {
		if t.file != nil && os.SameFile(t.info, info) {
			t.path, t.lastSeen = path, time.Now()
			if err := t.measure(info.Size()); err != nil || t.file != nil {
				return err
			}
		}
	}
	t, err := openTail(path)
	if err == nil {
		t.onLoss = func() { f.losses = append(f.losses, t.path) }
		f.tails = append(f.tails, t)
	}
	return err
}

func (f *Files) close() {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, t := range f.tails {
		t.closeFile()
	}
}
