package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

const (
	// MaxLines is how many rows Lines may return at once: one for each bit of a word.
	MaxLines = 64

	maxLineBounds = 2048 // for all those rows, so that they stay in the processor's cache
)

// A Line is a row that has a line to itself.
type Line struct {
	Text string
	jsontext.Offsets
}

// A lineBuffer is the memory that Lines uses again.
type lineBuffer struct {
	lines  []Line
	bounds []int // of them all
	used   int   // how many lines have bounds to clear
}

// reset returns empty lines, with room for the offsets of keys.
func (b *lineBuffer) reset(keys *jsontext.Keys) []Line {
	width := 2 * keys.Len()
	if b.lines != nil && len(b.lines[0].Bounds) == width {
		clear(b.bounds[:b.used*width])
		return b.lines
	}
	b.lines = make([]Line, min(MaxLines, 1+maxLineBounds/(width+1)))
	b.bounds = make([]int, len(b.lines)*width)
	for i := range b.lines {
		b.lines[i].Bounds = b.bounds[i*width:][:width:width]
	}
	return b.lines
}

// Lines passes the next rows of plain JSON Lines, for as long as they have known shapes, and returns them with the
// line number of the first. They are valid until it is called again. If there are none, Next must decide what comes next.
func (s *Splitter) Lines() (lines []Line, first int) {
	if s.Prefilter != nil && s.inRun {
		s.passOver()
	}
	rest := s.Rest()
	if !s.inRun || s.isUnshaped || s.Shapes.first == nil || !strings.HasPrefix(rest, "\n{\"") {
		return nil, 0
	}
	lines = s.buffer.reset(s.validator.Keys)
	if s.Prefilter != nil {
		lines = lines[:min(len(lines), 1+s.rowsToWait)]
	}
	count := s.replayLines(rest, lines)
	s.buffer.used = min(count+1, len(lines))
	if count == 0 {
		return nil, 0
	}
	s.rowsToWait = max(s.rowsToWait-(count-1), 0)
	size := count
	for i := range lines[:count] {
		size += len(lines[i].Text)
		s.longest = max(s.longest, len(lines[i].Text))
	}
	s.Shapes.unpaidBytes -= int64(size)
	first = s.breaks + 2
	s.pos, s.breaks = s.pos+size, s.breaks+count
	s.lineStart = s.offset() - int64(len(lines[count-1].Text))
	s.indent, s.midLine = 0, true
	return lines[:count], first
}

// replayLines fills lines from text, which begins with a line break, and returns how many it has filled.
// Each needs a brace at the start of the next line, which shows that it is no fragment.
func (s *Scanner) replayLines(text string, lines []Line) int {
	w := s.openWindow()
	for i := range lines {
		line := &lines[i]
		line.Lines, line.Repeated, line.Escaped = 0, false, false
		text = text[1:]
		size := s.Shapes.replay(text[:min(len(text), s.options.MaxRowBytes)], &line.Offsets, s.options.Lenient, w)
		if size == 0 || line.Lines > 0 || !strings.HasPrefix(text[size:], "\n{") {
			s.isUnshaped = size == 0
			return i
		}
		line.Text, text = text[:size], text[size:]
	}
	return len(lines)
}
