package follow

import (
	"errors"
	"slices"
)

const (
	// A search is made twice, since a file that is renamed during one may escape it.
	minSearches = 2
	// maxSearches is how often in a row something may be missing before it is lost.
	maxSearches = 5
)

// A search looks beside a log that was rotated for the text that has not been read:
// the copy of a truncated file, and files that had the name only between two ticks.
type search struct {
	searchesLeft     int
	failures         int   // searches in a row that left something missing
	since            int64 // a file that was last modified before this was not missed
	isRenamed        bool  // the latest rotation was a rename, and not a truncation
	isNumberedWithin bool  // one of its own files has been found under a numberedWithin name
	unseen           int   // how many more files the notifier saw take the name than were found

	dismissed map[state]bool // relatives that hold nothing new
	heads     headSet        // of the files whose rows are accounted for
}

// startSearch begins a search, after a change to a file whose last known modification time is given.
func (w *watcher) startSearch(l *log, modified int64) {
	if l.searchesLeft == 0 {
		l.since = modified
		w.searching = append(w.searching, l)
	}
	l.searchesLeft = minSearches
}

func (w *watcher) searchOnce(l *log, folders listings) {
	candidates := w.candidates(l, folders)
	for _, t := range l.newest() {
		if t.phase == live {
			w.verify(t, false) // a copy is known by the head, which must be no older than the candidates
		}
	}
	for _, t := range l.tails {
		if t.phase == missing {
			candidates = w.findCopy(t, candidates)
		}
	}
	for _, c := range candidates {
		w.triage(l, c)
	}
	l.searchesLeft--
	l.failures++
	switch {
	case !l.hasMissing():
		l.failures = 0
	case l.failures < maxSearches:
		l.searchesLeft = max(l.searchesLeft, 1)
	default:
		w.giveUp(l)
	}
	w.enqueue(l)
	if l.searchesLeft > 0 {
		w.searching = append(w.searching, l)
	}
}

// triage reads a candidate that the log has missed, and dismisses one that will never be needed.
func (w *watcher) triage(l *log, c candidate) {
	current := w.byID[l.current.id]
	isNew := !l.isCopy(c.start) || len(c.start) == 0 && l.missed() > 0 // an empty file may be a copy that has just begun
	switch {
	case isNew && l.rotatesTo(c.naming) && c.state.modified >= l.since:
		w.adopt(l, c)
	case current == nil || !current.covers(c.start):
		l.dismissed[c.state] = true
	}
}

// learn records how a log's rotated files are named.
func (l *log) learn(r relative, isOwn bool) {
	l.isNumberedWithin = l.isNumberedWithin || isOwn && r.naming == numberedWithin
}

func (l *log) rotatesTo(n naming) bool {
	return n == numberedAfter || n == numberedWithin && (l.isNumberedWithin || l.missed() > 0)
}

// missed returns how many files have had the name and were not found. One that refuses to open is still there.
func (l *log) missed() int {
	if l.refusedAt.IsZero() {
		return l.unseen
	}
	return l.unseen - 1
}

func (l *log) hasMissing() bool {
	return l.missed() > 0 || slices.ContainsFunc(l.tails, func(t *tail) bool { return t.phase == missing })
}

// findCopy lets a missing tail continue in its copy, and returns the other candidates.
func (w *watcher) findCopy(t *tail, candidates []candidate) []candidate {
	best := -1
	for i, c := range candidates {
		// A copy from before the last write is the best only if there is no later one.
		if t.isHeadOf(c.start) && (best < 0 || candidates[best].state.modified < t.state.modified) {
			best = i
		}
	}
	if best < 0 {
		return candidates
	}
	c := candidates[best]
	others := slices.Delete(candidates, best, best+1)
	file, isOpen := c.open()
	if !isOpen {
		return others
	}
	w.handles.put(t, file)
	w.endIn(t, c)
	if t.isBusy() && errors.Is(t.cause, errTruncated) {
		w.report("%s was copied and truncated while it was being written, which loses any rows written between the two steps; rotate it by renaming", t.log.name)
	}
	return others
}

// endIn makes a candidate the copy in which a tail ends.
func (w *watcher) endIn(t *tail, c candidate) {
	w.forget(t)
	t.phase, t.path, t.state.id, t.copy = copied, c.path, c.state.id, c.state
	t.log.dismissed[c.state] = true
	t.log.heads.add(headOf(c.start))
}

// adopt reads a file that had the log's name between two ticks, ahead of the one that has it now.
func (w *watcher) adopt(l *log, c candidate) {
	file, isOpen := c.open()
	if !isOpen {
		return
	}
	l.unseen--
	newest := len(l.tails) - 1
	if l.isRenamed && isPlain(file) {
		w.begin(l, c.path, file, c.state) // its writer may still have it open
	} else {
		w.endIn(w.add(l, c.path, file, state{id: c.state.id}), c)
	}
	if newest >= 0 && l.tails[newest].state.id == l.current.id {
		l.tails[newest], l.tails[newest+1] = l.tails[newest+1], l.tails[newest]
	}
}

func (w *watcher) giveUp(l *log) {
	if l.missed() > 0 {
		w.report("%s was replaced by %d file(s) that were gone before they could be read, so their rows are lost", l.name, l.missed())
		l.unseen -= l.missed()
	}
	for _, t := range l.tails {
		if t.phase != missing {
			continue
		}
		t.phase = ended
		switch {
		case !errors.Is(t.cause, errTruncated) && !errors.Is(t.cause, errMoved):
			w.report("%w; the rest of that file is lost", t.cause)
		case t.hasUnread():
			w.report("%s %w before all of it had been read, and no copy was found, so rows were lost", l.name, t.cause)
		default:
			w.report("%s %w, and no copy was found to show that all of it had been read, so rows may be lost", l.name, t.cause)
		}
	}
	l.failures = 0
}
