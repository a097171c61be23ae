package scan

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// longestMargin bounds the indent that is kept, since white space may go on without end.
const longestMargin = 4096

// A textLine is a bad line that KeepText turns into a Text event.
type textLine struct {
	isKeeping bool
	kept      []byte
	keptTo    int64  // the offset of the first byte that is not in kept
	margin    []byte // the latest indent, as it was written
}

// addIndent counts a space or a tab at the start of a line.
func (s *Splitter) addIndent(c byte) {
	if s.options.KeepText && s.indent <= min(len(s.margin), longestMargin) {
		s.margin = append(s.margin[:s.indent], c)
	}
	s.indent++
}

// beginText starts to keep the bad line at pos.
func (s *Splitter) beginText() {
	s.isKeeping, s.kept, s.keptTo = true, s.kept[:0], s.offset()
	if !s.midLine && !s.prefixed {
		s.kept = append(s.kept, s.margin[:min(s.indent, len(s.margin))]...)
	}
}

// keepText takes what has been passed of the line. It returns an event if that was its end, and else Drained.
func (s *Splitter) keepText(ends bool) Event {
	if len(s.kept) <= s.options.MaxRowBytes {
		s.kept = append(s.kept, s.data[s.keptTo-s.base:s.pos]...)
	}
	s.keptTo = s.offset()
	if !ends {
		return Drained
	}
	s.isKeeping = false
	s.Text = strings.TrimRight(jsontext.AsString(s.kept), "\r\x00")
	s.Line = s.breaks + 1 - strings.Count(s.Text, "\n")
	if len(s.kept) > s.options.MaxRowBytes {
		s.Problem = s.TooLong()
		return BadRow
	}
	return Text
}
