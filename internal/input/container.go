package input

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/cri"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
)

var streamNames = [...]string{"stdout", "stderr"}

// A joiner puts together the lines that a container runtime has split, for each stream by itself.
type joiner struct {
	streams [len(streamNames)]unfinished
	touched [len(streamNames)]bool // some line may have belonged to the stream
}

// unfinished is the pieces of a line so far.
type unfinished struct {
	line int // of the first piece, or 0 if there is none
	time string
	text []byte
}

// add keeps a piece, until there is enough to show that the line is too long.
func (u *unfinished) add(e cri.Entry, line, longest int) {
	if u.line == 0 {
		u.line, u.time = line, strings.Clone(e.Time)
	}
	if len(u.text) <= longest {
		u.text = append(u.text, e.Text...)
	}
}

// confirms reports whether a worker was right to take it that no line of its streams had begun.
func (j *joiner) confirms(worked *joiner) bool {
	for i := range j.streams {
		if j.streams[i].line > 0 && worked.touched[i] {
			return false
		}
	}
	return true
}

// follow takes over the lines that a worker has left unfinished.
func (j *joiner) follow(worked *joiner, linesBefore int) {
	for i, u := range worked.streams {
		if u.line > 0 {
			u.line += linesBefore
			j.streams[i] = u
		}
	}
}

// lengthOfFirstEntry passes the whole lines up to the first that ends an entry, since that may have begun in an earlier chunk.
func (w *rawWorker) lengthOfFirstEntry(text string) (length int) {
	for line := range strings.Lines(text) {
		length += len(line)
		if e, ok := w.parsePiece(trimLine(line[:len(line)-1])); !ok || !e.IsPartial {
			break
		}
	}
	return length
}

// parsePiece returns an entry whose text may lie in the arena.
func (w *rawWorker) parsePiece(line string) (cri.Entry, bool) {
	return w.lines.parsePiece(line, &w.Row.Arena.Text)
}

func (l *lineReader) parsePiece(line string, buffer *[]byte) (cri.Entry, bool) {
	if l.docker == nil {
		return cri.Parse(line)
	}
	return l.docker.Parse(line, buffer)
}

func (w *rawWorker) sendPiece(line string) error {
	if problem := hiddenLine(line); problem != nil {
		return w.refuseLine("", problem)
	}
	level := w.Row.Arena.Level()
	e, ok := w.parsePiece(line)
	stream := slices.Index(streamNames[:], e.Stream)
	if !ok || stream < 0 {
		return w.refuseLine(line, w.notAPiece())
	}
	w.lines.touched[stream] = true
	u := &w.lines.streams[stream]
	if u.line == 0 && !e.IsPartial {
		w.markEntry(e.Time, stream)
		return w.sendOutput(e.Text)
	}
	u.add(e, w.Row.Line, w.feed.format.MaxRowBytes)
	w.Row.Arena.Release(level)
	if e.IsPartial {
		return nil
	}
	return w.sendJoined(stream)
}

func (w *rawWorker) notAPiece() *scan.Problem {
	if w.lines.docker == nil {
		return &scan.Problem{Cause: "the line is not in the CRI format, which has a time, stdout or stderr, F or P, and the text"}
	}
	return &scan.Problem{Cause: "the line is not in Docker's format, which is a JSON object with log, time and a stream of stdout or stderr"}
}

// sendJoined sends the pieces of a stream as one line, at the place of the first.
func (w *rawWorker) sendJoined(stream int) error {
	u, a := &w.lines.streams[stream], &w.Row.Arena
	text := u.text
	w.beginLine(u.line)
	u.line, u.text = 0, text[:0]
	if cap(text) > chunkSize {
		u.text = nil
	}
	if len(text) > w.feed.format.MaxRowBytes {
		return w.refuse("", w.splitter.TooLong())
	}
	w.markEntry(u.time, stream)
	start := len(a.Text)
	a.Text = append(a.Text, text...)
	return w.sendOutput(jsontext.AsString(a.Text[start:]))
}

// sendUnfinished ends every line that has begun, the oldest first. A runtime leaves one so if the program ends without a line break.
func (w *rawWorker) sendUnfinished() error {
	order := []int{0, 1}
	if w.lines.streams[1].line < w.lines.streams[0].line {
		slices.Reverse(order)
	}
	for _, stream := range order {
		w.lines.touched[stream] = true
		if w.lines.streams[stream].line == 0 {
			continue
		}
		if err := w.sendJoined(stream); err != nil {
			return err
		}
	}
	return nil
}

// refuseLine takes the line at hand for a bad one. It may have been a piece, so those around it are not joined.
func (w *rawWorker) refuseLine(line string, problem *scan.Problem) error {
	if err := w.sendUnfinished(); err != nil {
		return err
	}
	w.beginLine(w.lines.breaks)
	return w.refuse(line, problem)
}

func (w *rawWorker) markEntry(time string, stream int) {
	if w.Run.ReadsEntry {
		w.Row.Marks = &row.Marks{Time: semantics.Clock{}.Read(semantics.BorrowedString(time)), Stream: streamNames[stream]}
	}
}

// sendOutput takes a line that the program wrote.
func (w *rawWorker) sendOutput(line string) error {
	line = trimLine(line)
	switch at := w.findObject(line); {
	case at >= 0:
		return w.sendObject(line, at)
	case isBlank(line):
		return nil
	}
	return w.sendText(line)
}
