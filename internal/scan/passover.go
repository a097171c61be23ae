package scan

import "strings"

// A Prefilter finds lines that need not be scanned, since they have no row that is wanted and cannot affect the lines after them.
type Prefilter interface {
	// Pass takes text that begins with the line break before a row. It returns how many lines to pass over, and where the break after them is.
	Pass(text string) (lines, end int)
}

// passing is the part of a Splitter that uses a Prefilter.
type passing struct {
	// Prefilter, unless it is nil, lets Lines leave out rows and bad rows. It does not go with KeepText or Reply.
	Prefilter Prefilter

	pause, rowsToWait int // it is asked ever less often while it passes nothing
}

const longestPause = 63

// passOver is called after a row that is alone on its line.
func (s *Splitter) passOver() {
	if s.rowsToWait > 0 {
		s.rowsToWait--
		return
	}
	text := strings.TrimPrefix(s.Rest(), "\r")
	// While earlier damage has left something open, a damaged line could close it.
	if s.isInOpenRow() || s.array.canResume {
		s.rowsToWait = longestPause
		return
	}
	if !strings.HasPrefix(text, "\n{\"") {
		return
	}
	lines, end := s.Prefilter.Pass(text)
	if lines == 0 {
		s.rowsToWait, s.pause = s.pause, min(2*s.pause+1, longestPause)
		return
	}
	s.pause, s.longest, s.isUnshaped = 0, max(s.longest, end/lines), false
	s.pos, s.breaks = len(s.data)-len(text)+end, s.breaks+lines
}
