package follow

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/unpack"
)

const (
	// patience is how long a new file may refuse to open, as it does until logrotate has set its owner.
	patience = 5 * time.Second
	// recentTails is how many of a log's newest tails each check covers. It covers as many older ones, in rotation.
	recentTails = 8
)

// A log is a name that is followed, with the files that have had it.
type log struct {
	name   string
	path   string // the name with its links resolved, beside which the rotated files lie
	parent *log   // the log of which this is a rotated name, if that is followed too
	// isInFolder is set if it was found in a folder, where a name that goes need not come back.
	isInFolder bool

	current state         // of the file that was last seen under the name
	tails   []*tail       // the oldest first
	older   int           // the next of the older tails to check
	latest  *input.Stream // of the tail that was last begun, which may leave a container's line in pieces

	folder          state     // the folder's state when the name last had no file
	folderChangedAt time.Time // zero once the folder has been searched again, coarsestClock later

	refusedAt  time.Time // when the file under the name first failed to open
	hasRefused bool      // that failure has been reported

	isDue    bool // it will be checked in the current tick
	isQueued bool // it is in the queue to be read, or is being read
	search
}

// dueTails bounds the cost of a check, since the rotated files of a log may be very many.
func (l *log) dueTails() []*tail {
	recent := len(l.tails) - len(l.newest())
	if l.older >= recent {
		l.older = 0
	}
	from := l.older
	l.older = min(from+recentTails, recent)
	return slices.Concat(l.tails[from:l.older], l.tails[recent:])
}

func (l *log) newest() []*tail { return l.tails[max(len(l.tails)-recentTails, 0):] }

// isCopy reports whether a file with this start may be a copy of one of the log's files.
func (l *log) isCopy(start []byte) bool {
	return l.heads.has(headOf(start)) || slices.ContainsFunc(l.tails, func(t *tail) bool {
		return t.covers(start) || t.phase == missing && t.isHeadOf(start)
	})
}

// check brings a log up to date with its files, and returns how many it looked at.
func (w *watcher) check(l *log) int {
	named, err := statPath(l.name)
	tails := l.dueTails()
	for _, t := range tails {
		switch {
		case t.phase != live:
		case err == nil && t.state.id == named.id:
			w.update(t, named)
		default:
			w.refresh(t)
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		w.recordAbsence(l)
	case err != nil:
	case named.id == l.current.id:
		l.current = named
	default:
		err = w.replace(l, named)
	}
	w.recordRefusal(l, err)
	return max(len(tails), 1)
}

// recordAbsence watches the folder of a name that has no file, since one may come and go between two ticks.
func (w *watcher) recordAbsence(l *log) {
	folder, _ := statPath(filepath.Dir(l.path)) // if it is gone too, there is nothing to find
	switch {
	case folder != l.folder:
		l.folderChangedAt = time.Now()
		w.startSearch(l, l.current.modified)
	case !l.folderChangedAt.IsZero() && time.Since(l.folderChangedAt) > coarsestClock:
		l.folderChangedAt = time.Time{}
		w.startSearch(l, l.current.modified)
	}
	l.folder = folder
	l.current, l.isRenamed = state{modified: l.current.modified}, true
}

func (w *watcher) recordRefusal(l *log, err error) {
	switch {
	case err == nil || errors.Is(err, fs.ErrNotExist):
		l.refusedAt, l.hasRefused = time.Time{}, false
	case l.refusedAt.IsZero():
		l.refusedAt = time.Now()
	case !l.hasRefused && time.Since(l.refusedAt) > patience:
		l.hasRefused = true
		w.report("%w; its rows are not being read", err)
	}
}

// replace deals with a file that has taken a log's name.
func (w *watcher) replace(l *log, named state) error {
	before := l.current
	if l.parent != nil && w.byID[named.id] == nil {
		start, _, err := readStart(l.name)
		w.check(l.parent)
		if err == nil && l.parent.isCopy(start) {
			l.unseen = 0
			return nil
		}
	}
	if err := w.openNamed(l, named); err != nil {
		return err
	}
	l.unseen--
	l.isRenamed = true
	w.startSearch(l, before.modified)
	old, next := w.byID[before.id], w.byID[l.current.id]
	if old != nil && old.phase == live {
		w.refresh(old) // its last rows come before those of the new file
	}
	if old != nil && old.state.isDeleted && old.isHeadOf(next.head) {
		w.report("%s was replaced by a file that begins alike and is read from its start, so rows may repeat", l.name)
	}
	return nil
}

// openNamed finds files by their IDs, so that one which has two names, or takes another's, is read once.
func (w *watcher) openNamed(l *log, named state) error {
	if !named.isRegular {
		return fmt.Errorf("%s is not a regular file", l.name)
	}
	path, err := filepath.EvalSymlinks(l.name)
	if err != nil {
		return err
	}
	w.notifier.watch(path, l)
	file, opened, err := openFile(path)
	if err != nil {
		return err
	}
	if !isPlain(file) {
		closeFile(file)
		return fmt.Errorf("%s is compressed or UTF-16, and only a plain file can be followed", l.name)
	}
	l.path, l.current = path, opened
	known := w.byID[opened.id]
	if known != nil && known.mayGoOn() {
		known.relocate(path)
		closeFile(file)
		return nil
	}
	w.begin(l, path, file, opened)
	return nil
}

func isPlain(file *os.File) bool { return unpack.Text(file) == io.Reader(file) }
