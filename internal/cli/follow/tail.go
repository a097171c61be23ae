package follow

import (
	"bytes"
	"errors"
	"io"
	"math/bits"
	"os"
	"time"

	"github.com/winnow/winnow/internal/input"
)

const (
	// closeAfter is how long an abandoned file must be quiet before it is closed, which frees its space.
	closeAfter = time.Minute

	// After a change, everything read from a file is verified again: at once if that is little,
	// and otherwise at verifyRate bytes a second, divided among the logs.
	verifiedAtOnce  = 64 << 10
	verifyRate      = 8 << 20
	largestVerified = 64 << 20

	// coarsestClock is the coarsest resolution of modification times. A second write within
	// it may leave the time unchanged, so a changed file is checked once more after it.
	coarsestClock = 2 * time.Second
)

var errTruncated = errors.New("was truncated or rewritten")

type phase uint8

const (
	live    phase = iota
	missing       // its text is no longer where it was, and is being searched for
	copied        // the rest of its text is in a file that no longer grows
	ended         // there is no more to read
)

// A tail is the text of one file, from its creation or truncation to the next, and how far it has been read.
type tail struct {
	log   *log
	path  string // where the file was last seen
	state state
	head  []byte // the start of the file, by which it and its copies are recognised
	phase phase
	cause error // why it is missing
	copy  state // the copy's state when it was found

	changedAt  time.Time
	changes    uint16 // a bit for each of the latest checks, set if the file had changed
	verifiedAt time.Time
	isSettled  bool // it has been compared in full, well after its last change

	stream      *input.Stream // nil until it is read
	linesBefore int           // how many lines of the file precede the stream
	read        checkpoint    // the end of what the stream has had
	lineStart   checkpoint    // the start of the line that contains read
	scanned     int64         // from read to here, the text is unfinished
}

func (t *tail) hasUnread() bool { return t.scanned < t.state.size }

// mayGoOn reports whether more can be read from the tail, once its file has been located.
func (t *tail) mayGoOn() bool {
	return t.phase == live || t.phase == missing && errors.Is(t.cause, errMoved)
}

func (t *tail) relocate(path string) { t.phase, t.path = live, path }

// isAbandoned reports whether the file is deleted, and its writer has moved on to a new one.
func (t *tail) isAbandoned() bool {
	current := t.log.current
	return t.state.isDeleted && (current.size > 0 || t.log.isInFolder && current.id == fileID{}) && current.id != t.state.id
}

func (t *tail) isQuiet() bool { return time.Since(t.changedAt) > coarsestClock }

// isBusy reports whether the file is being written steadily.
func (t *tail) isBusy() bool { return bits.OnesCount16(t.changes) >= 4 }

// covers reports whether a file with this start may be a copy of the tail's, made at any time up to now.
func (t *tail) covers(start []byte) bool { return bytes.HasPrefix(t.head, headOf(start)) }

// isHeadOf reports whether a file with this start may be a copy of the tail's, made now or later.
func (t *tail) isHeadOf(start []byte) bool { return len(t.head) > 0 && bytes.HasPrefix(start, t.head) }

func (w *watcher) isDueForVerifying(t *tail, hasChanged bool) bool {
	affordable := verifiedAtOnce + time.Since(t.verifiedAt).Seconds()*verifyRate/float64(len(w.logs))
	return (hasChanged || !t.isSettled && t.isQuiet()) && float64(t.read.offset) <= min(affordable, largestVerified)
}

// update reacts to the latest state of a live tail's file.
func (w *watcher) update(t *tail, now state) {
	hasChanged := now.differs(t.state)
	t.changes <<= 1
	if hasChanged {
		t.changes |= 1
		t.changedAt, t.isSettled = time.Now(), false
	}
	if hasChanged && t.state.size < edgeSize {
		w.startSearch(t.log, t.state.modified) // so short a file may have been truncated and begin alike, which only a copy shows
	}
	hasLostUnread := now.size < t.state.size && t.hasUnread()
	whole := w.isDueForVerifying(t, hasChanged)
	if hasChanged || whole {
		w.verify(t, whole)
	}
	if t.phase != live {
		return
	}
	if hasLostUnread {
		w.report("%s shrank before all of it had been read, so rows may be lost", t.log.name)
	}
	if hasChanged {
		t.scanned = t.read.offset
	}
	t.state = now
	switch {
	case t.hasUnread():
		w.enqueue(t.log)
	case t.isAbandoned() && time.Since(t.changedAt) > closeAfter:
		t.phase, t.copy = copied, now // the file itself serves as the copy
		w.enqueue(t.log)
	}
}

// verify leaves a tail live only if its file still has what was read.
func (w *watcher) verify(t *tail, whole bool) {
	file, err := w.handles.get(t)
	if err == nil {
		err = t.compare(file, whole)
	}
	if err != nil {
		w.lose(t, err)
	}
}

// compare checks that the file still has what was read. If only the last line has changed, as when a writer trims a torn one, it rewinds to its start.
func (t *tail) compare(file *os.File, whole bool) error {
	start, err := readAt(file, make([]byte, edgeSize), 0)
	if err != nil {
		return err
	}
	holds := func(m checkpoint, head []byte) (bool, error) {
		switch {
		case !bytes.HasPrefix(start, head):
			return false, nil
		case whole:
			return m.hasWhole(io.NewSectionReader(file, 0, m.offset))
		}
		return m.hasEdge(file)
	}
	isIntact, err := holds(t.read, t.head)
	if err == nil && !isIntact && t.lineStart.offset > 0 {
		isIntact, err = holds(t.lineStart, t.head[:min(int64(len(t.head)), t.lineStart.offset)])
		if isIntact && t.read != t.lineStart {
			t.read, t.scanned = t.lineStart, t.lineStart.offset
			t.stream, t.linesBefore = nil, t.lineStart.lines
		}
	}
	switch {
	case err != nil:
		return err
	case !isIntact:
		return errTruncated
	case whole:
		t.isSettled, t.verifiedAt = t.isQuiet(), time.Now()
	}
	t.setHead(headOf(start))
	return nil
}

func (t *tail) setHead(head []byte) {
	if !bytes.Equal(head, t.head) {
		t.log.heads.remove(t.head)
		t.head = bytes.Clone(head)
		t.log.heads.add(head)
	}
}

// lose begins the search for a tail's text. A truncated file goes on as a new tail.
func (w *watcher) lose(t *tail, cause error) {
	t.phase, t.cause = missing, cause
	w.startSearch(t.log, t.state.modified)
	if !errors.Is(cause, errTruncated) {
		w.handles.close(t)
		return
	}
	t.log.isRenamed = false
	next := w.add(t.log, t.path, w.handles.take(t), state{id: t.state.id, modified: t.state.modified})
	next.changes = t.changes
	w.refresh(next)
}

// refresh looks at a tail's file, wherever that is.
func (w *watcher) refresh(t *tail) {
	now, err := w.handles.stat(t)
	if err != nil {
		w.lose(t, err)
		return
	}
	w.update(t, now)
}

// readMore returns the next finished text of a live tail, if there is any. It lies in the buffer.
func (w *watcher) readMore(t *tail, buffer []byte) []byte {
	from := t.read
	wanted := min(int64(len(buffer)), t.state.size-from.edgeStart())
	file, err := w.handles.get(t)
	if err == nil {
		buffer, err = readAt(file, buffer[:wanted], from.edgeStart())
	}
	if err != nil {
		w.lose(t, err)
		return nil
	}
	// Verifying comes second, to show that the text was read before any truncation.
	w.verify(t, false)
	if t.phase != live || t.read != from {
		return nil
	}
	t.scanned = from.edgeStart() + wanted
	edge := int(from.offset - from.edgeStart())
	text := finished(buffer[min(edge, len(buffer)):])
	if len(text) == 0 {
		return nil
	}
	lines := bytes.LastIndexByte(text, '\n') + 1
	if lines > 0 {
		t.lineStart = from.after(buffer, lines)
		t.read = t.lineStart
	}
	t.read = t.read.after(buffer[t.read.edgeStart()-from.edgeStart():], len(text)-lines)
	return text
}
