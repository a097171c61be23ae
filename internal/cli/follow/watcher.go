package follow

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/folder"
)

const (
	tickInterval = 20 * time.Millisecond
	// Each tick polls some of the files, so that all are polled once in
	// ticksPerRound ticks, unless that would take more than maxPolled in each.
	ticksPerRound = 5
	maxPolled     = 100
)

// A watcher keeps track of the files of some logs, and of which have text to read.
type watcher struct {
	logs     []*log
	byID     map[fileID]*tail // the live tails, and those whose file may only have been renamed
	handles  handles
	notifier notifier
	folders  folders

	polled    int    // the next log to poll
	searching []*log // those with searches left
	queue     []*log // those that may have something to read
	losses    []error
}

// open begins to watch. A name that cannot be followed at this point is an error.
func (w *watcher) open(names []string) error {
	for _, name := range names {
		if folder.Is(name) {
			w.openFolder(name)
			continue
		}
		l := w.addLog(name)
		named, err := statPath(name)
		if err == nil {
			err = w.openNamed(l, named)
		}
		if err != nil {
			return err
		}
	}
	byPath, folders := map[string]*log{}, listings{}
	for _, l := range w.logs {
		byPath[l.path] = l
	}
	for _, l := range w.logs {
		w.dismissOld(l, folders, byPath)
	}
	return nil
}

func newLog(name string) *log {
	return &log{name: name, search: search{dismissed: map[state]bool{}, heads: headSet{}}}
}

// addLog begins to watch a name.
func (w *watcher) addLog(name string) *log {
	l := newLog(name)
	w.logs = append(w.logs, l)
	w.notifier.watch(name, l)
	return l
}

func (w *watcher) close() {
	w.notifier.stop()
	for t := range w.handles.files {
		w.handles.close(t)
	}
}

// tick checks the logs that are known to have changed, and polls some of the others.
func (w *watcher) tick() {
	due := w.due()
	w.poll()
	for _, l := range due {
		w.check(l)
		l.isDue = false
		if l.missed() > 0 {
			w.startSearch(l, l.current.modified)
		}
	}
	searching, folders := w.searching, listings{}
	w.searching = nil
	for _, l := range searching {
		w.searchOnce(l, folders)
	}
	w.listFolders()
}

// due returns the logs that are being searched, and those that the notifier tells of.
func (w *watcher) due() []*log {
	due := slices.Clone(w.searching)
	for _, l := range due {
		l.isDue = true
	}
	w.notifier.drain(func(l *log, isNew bool) {
		if isNew {
			l.unseen++
		}
		if !l.isDue {
			l.isDue = true
			due = append(due, l)
		}
	})
	for _, l := range due {
		l.unseen = max(l.unseen, 0) // by now the notifier has told of all that were found, if it ever will
	}
	return due
}

func (w *watcher) poll() {
	files := 0
	for range (len(w.logs) + ticksPerRound - 1) / ticksPerRound {
		if files >= maxPolled {
			return
		}
		l := w.logs[w.polled]
		w.polled = (w.polled + 1) % len(w.logs)
		if !l.isDue {
			files += w.check(l)
		}
	}
}

// add gives a log a new tail.
func (w *watcher) add(l *log, path string, file *os.File, s state) *tail {
	t := &tail{log: l, path: path, state: s, changedAt: time.Now(), verifiedAt: time.Now()}
	t.isSettled = s.size > verifiedAtOnce // a backlog is not worth reading twice
	l.tails = append(l.tails, t)
	w.byID[s.id] = t
	w.handles.put(t, file)
	return t
}

// begin follows a file from its start.
func (w *watcher) begin(l *log, path string, file *os.File, s state) {
	w.verify(w.add(l, path, file, s), false) // this records its head
	w.enqueue(l)
}

// forget stops associating the file's ID with the tail.
func (w *watcher) forget(t *tail) {
	if w.byID[t.state.id] == t {
		delete(w.byID, t.state.id)
	}
}

func (w *watcher) enqueue(l *log) {
	if !l.isQueued {
		l.isQueued = true
		w.queue = append(w.queue, l)
	}
}

func (w *watcher) report(format string, args ...any) {
	w.losses = append(w.losses, fmt.Errorf(format, args...))
}
