package follow

import (
	"os"
	"slices"

	"github.com/winnow/winnow/internal/input"
)

// A chunk is the next thing to read: some text of a tail, or its end.
type chunk struct {
	stream *input.Stream
	text   []byte

	last   *tail    // set if this is the end of a tail, which the watcher has then released
	copy   *os.File // that tail's copy, or nil
	goesOn bool     // the log's next tail goes on from that one
}

// turns chooses what to read. A log's turn lasts for what it had unread
// when the turn began, so a backlog comes in order, and a busy log holds up no other for ever.
type turns struct {
	*watcher
	streams *input.Streams
	buffer  []byte
	current *log  // whose turn it is, or nil
	left    int64 // bytes left in that turn
}

// next returns false if there is nothing to read for now.
func (s *turns) next() (chunk, bool) {
	for s.current != nil || len(s.queue) > 0 {
		if s.current == nil {
			s.beginTurn()
		}
		t := s.current.firstReady()
		switch {
		case t == nil:
			s.current.isQueued = false
			s.current = nil
		case t.phase != live:
			return s.end(t), true
		case s.left <= 0:
			s.queue = append(s.queue, s.current)
			s.current = nil
		default:
			text := s.readMore(t, s.buffer)
			s.left -= int64(len(text))
			if len(text) > 0 {
				return s.chunkOf(t, text), true
			}
		}
	}
	return chunk{}, false
}

func (s *turns) beginTurn() {
	s.current, s.queue = s.queue[0], s.queue[1:]
	s.left = 0
	for _, t := range s.current.tails {
		s.left += max(t.state.size-t.read.offset, 0)
	}
}

// firstReady returns the oldest tail with something to read. Newer text waits while older is searched for.
func (l *log) firstReady() *tail {
	for _, t := range l.tails {
		switch {
		case t.phase == missing || l.failures > 0:
			return nil
		case t.phase != live || t.hasUnread():
			return t
		}
	}
	return nil
}

func (s *turns) chunkOf(t *tail, text []byte) chunk {
	if t.stream == nil {
		t.stream = s.streams.Open(t.log.name, t.linesBefore)
		if t.followsLatest() {
			t.stream.Follow(t.log.latest)
		}
		t.log.latest = t.stream
	}
	return chunk{stream: t.stream, text: text}
}

// followsLatest is false of a file that was found only after a newer one had been begun.
func (t *tail) followsLatest() bool {
	l := t.log
	latest := slices.IndexFunc(l.tails, func(other *tail) bool { return other.stream == l.latest })
	return l.latest != nil && t.linesBefore == 0 && latest < slices.Index(l.tails, t)
}

func (s *turns) end(t *tail) chunk {
	if t.phase == copied {
		if _, err := s.handles.get(t); err != nil {
			s.report("the copy of %s cannot be read, so rows may be lost: %w", t.log.name, err)
		}
	}
	c := s.chunkOf(t, nil)
	c.last, c.copy = t, s.handles.take(t)
	s.forget(t)
	t.log.tails = slices.DeleteFunc(t.log.tails, func(other *tail) bool { return other == t })
	hasNext := slices.ContainsFunc(t.log.tails, func(next *tail) bool { return next.stream == nil })
	c.goesOn = hasNext && t.phase == copied && t.log.latest == t.stream
	if c.copy != nil && t.log.isInFolder {
		s.folders.openings.add(c.copy)
	}
	return c
}
