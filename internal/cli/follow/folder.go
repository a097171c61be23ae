package follow

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/folder"
)

const (
	listInterval = 250 * time.Millisecond
	// listShare is the inverse of the most of its time that the watcher spends listing folders.
	listShare = 20
)

// folders is what is known of the folders that are followed. Each plain file in them is a log.
// Any other is an archive, which is read once.
type folders struct {
	roots    []string
	nextList time.Time

	logs      map[string]*log  // by name
	archives  map[string]state // by name, when each was read
	heads     headSet          // of the archives, and of the logs that have gone
	openings  openings
	dismissed map[state]bool // files of the latest listing that hold nothing new
	waiting   map[state]bool // archives of the latest listing that may still be growing
}

// openFolder takes all the files that a folder has at the start.
func (w *watcher) openFolder(root string) {
	f := &w.folders
	if f.roots == nil {
		f.logs, f.archives, f.heads = map[string]*log{}, map[string]state{}, headSet{}
		f.openings = openings{}
	}
	f.roots = append(f.roots, root)
	for _, name := range folder.Files(root) {
		if s, err := statPath(name); err == nil && w.byID[s.id] == nil && !isBeingCompressed(name) {
			w.take(name, s)
		}
	}
}

// listFolders takes the files that have come, when it is time to look.
func (w *watcher) listFolders() {
	f, start := &w.folders, time.Now()
	if f.roots == nil || start.Before(f.nextList) {
		return
	}
	w.dropGone()
	dismissed, waiting, names := map[state]bool{}, map[state]bool{}, listings{}
	for _, root := range f.roots {
		for _, name := range folder.Files(root) {
			if f.logs[name] != nil {
				continue
			}
			s, err := statPath(name)
			if err != nil || w.isFollowed(s) {
				continue
			}
			switch isOld := f.dismissed[s] || f.archives[name] == s; {
			case isOld || w.consider(name, s, names):
				dismissed[s] = true
			default:
				waiting[s] = true
			}
		}
	}
	f.dismissed, f.waiting = dismissed, waiting
	f.nextList = start.Add(max(listInterval, listShare*time.Since(start)))
}

// isGone is true of a name in a folder whose files have all been read and closed.
func (l *log) isGone() bool {
	return l.isInFolder && len(l.tails) == 0 && l.current.id == fileID{} && l.searchesLeft == 0 && !l.isQueued && l.refusedAt.IsZero()
}

// dropGone stops polling such names. If one comes back, a listing finds it.
func (w *watcher) dropGone() {
	if !slices.ContainsFunc(w.logs, (*log).isGone) {
		return
	}
	for _, l := range w.logs {
		if l.isGone() {
			delete(w.folders.logs, l.name)
			maps.Copy(w.folders.heads, l.heads)
		}
		if l.parent != nil && l.parent.isGone() {
			l.parent = nil
		}
	}
	w.notifier.unwatch((*log).isGone)
	w.logs = slices.DeleteFunc(w.logs, (*log).isGone)
	w.polled %= max(len(w.logs), 1)
}

// isFollowed is true of a file that has only been renamed.
func (w *watcher) isFollowed(s state) bool { return w.byID[s.id] != nil && w.byID[s.id].mayGoOn() }

// consider takes a new file, unless rotation has made it of text that is accounted for. It returns false if that is not yet clear.
func (w *watcher) consider(name string, s state, names listings) (isDecided bool) {
	if before, isArchive := w.folders.archives[name]; isArchive && before.id == s.id && before.size < s.size {
		w.report("%s has grown, and only a plain file can be followed, so its new rows are not being read", name)
		w.folders.archives[name] = s
		return true
	}
	start, now, err := readStart(name)
	isPacked := uncompressedName(name) != name
	isGrowing := !w.folders.waiting[s] || time.Since(time.Unix(0, s.modified)).Abs() < coarsestClock
	if err == nil && now != s && isPacked || isPacked && (isGrowing || isBeingCompressed(name)) {
		return false
	}
	if err == nil && len(headOf(start)) == 0 {
		return true // it will have another state once it has a line
	}
	owners := w.logsThatMayRotateTo(name, names)
	for _, l := range owners {
		w.check(l)
	}
	if slices.ContainsFunc(owners, func(l *log) bool { return l.searchesLeft > 0 }) {
		return false
	}
	if isPacked {
		owners = w.logs // its log may have been given a dated name, or be gone
	}
	isCopy := func(l *log) bool { return l.isCopy(start) }
	beginsAlike := slices.ContainsFunc(owners, isCopy) || isPacked && w.folders.heads.has(headOf(start))
	if err == nil && (w.isFollowed(now) || beginsAlike && !w.goesOnOtherwise(name, owners)) {
		return true
	}
	w.takeNew(name, s, start, names)
	return true
}

// takeNew also keeps the logs beside a new file from taking it for one that they have missed, and the other way round.
func (w *watcher) takeNew(name string, s state, start []byte, names listings) {
	owners := w.logsThatMayRotateTo(name, names)
	for _, owner := range owners {
		owner.heads.add(headOf(start))
	}
	if l := w.take(name, s); l != nil {
		w.dismissOld(l, names, nil)
		if len(owners) > 0 {
			l.parent = owners[0]
		}
	}
}

// logsThatMayRotateTo returns the logs of which a file is a relative.
func (w *watcher) logsThatMayRotateTo(name string, names listings) (owners []*log) {
	path, _ := filepath.EvalSymlinks(name) // a file that has gone has no owners
	for _, l := range w.logs {
		isThis := func(r relative) bool { return r.path == path }
		if strings.HasPrefix(path, strings.TrimSuffix(l.path, filepath.Ext(l.path))) && slices.ContainsFunc(names.relatives(l.path), isThis) {
			owners = append(owners, l)
		}
	}
	return owners
}

// isBeingCompressed reports whether a compressed file still has its original beside it.
func isBeingCompressed(name string) bool {
	if uncompressedName(name) == name {
		return false
	}
	_, err := os.Stat(uncompressedName(name))
	return err == nil
}

// take begins to read a file of a folder. It returns its log, or nil for an archive.
func (w *watcher) take(name string, s state) *log {
	file, opened, err := openFile(name)
	if err == nil && opened.isRegular && !isPlain(file) {
		w.takeArchive(name, file, opened)
		return nil
	}
	if err == nil {
		closeFile(file)
	}
	l := w.addLog(name)
	l.path, l.isInFolder = name, true
	w.folders.logs[name] = l
	if err := w.openNamed(l, s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.refusedAt = time.Now() // it is reported if it lasts
	}
	return l
}

func (w *watcher) takeArchive(name string, file *os.File, s state) {
	start, _, _ := readStart(name) // reading it reports any damage
	w.folders.archives[name] = s
	w.folders.heads.add(headOf(start))
	w.folders.openings.add(file) // its turn may be long in coming
	l := newLog(name)
	w.endIn(w.add(l, name, file, state{id: s.id}), candidate{relative{path: name}, s, start})
	w.enqueue(l)
}
