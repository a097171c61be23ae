package input

import (
	"cmp"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/docker"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/source"
)

// A lineReader is what a rawWorker needs for a syntax that has an entry on each line. It takes the place of the splitter.
//
// A worker takes the whole lines of its chunk, and the caller's goroutine the line that lies across two chunks.
type lineReader struct {
	breaks  int    // how many lines it has read
	scratch []byte // for the line at hand
	docker  *docker.Parser
	joiner

	start, end int // of the lines that a worker has taken, in its chunk
}

func newLineReader(syntax source.Syntax, options scan.Options) *lineReader {
	switch syntax {
	case source.JSON:
		return nil
	case source.Docker:
		return &lineReader{docker: docker.NewParser(options)}
	}
	return new(lineReader)
}

// sendLines takes text that ends with a line break.
func (w *rawWorker) sendLines(text string) error {
	for line := range strings.Lines(text) {
		if err := w.sendLine(line[:len(line)-1]); err != nil {
			return err
		}
	}
	return nil
}

func (w *rawWorker) sendLine(line string) error {
	w.lines.breaks++
	w.beginLine(w.lines.breaks)
	if len(line) > w.feed.format.MaxRowBytes {
		return w.refuseLine("", w.splitter.TooLong())
	}
	line = trimLine(line)
	switch {
	case isBlank(line):
		return nil
	case w.feed.format.Syntax == source.Logfmt:
		return w.sendLogfmt(line)
	}
	return w.sendPiece(line)
}

// beginLine gives the next row its origin.
func (w *rawWorker) beginLine(line int) {
	w.Row.Origin, w.Row.Marks, w.Row.Lasting = row.Origin{Input: w.input, Line: line, Column: 1}, nil, false
}

// trimLine takes off what may also stand between rows of JSON: a byte order mark, the NUL bytes that a crash leaves, and CRLF.
func trimLine(line string) string {
	if line != "" && (line[0] == 0 || line[0] == 0xEF) {
		line = strings.TrimLeft(line, "\x00\uFEFF")
	}
	return strings.TrimRight(line, "\r")
}

func isBlank(line string) bool { return jsontext.SkipSpace(line, 0) == len(line) }

// workLines is Work for such a syntax.
func (b *rawBatch) workLines(own *shapes) {
	b.input, b.rows = b.feed.input, 0
	b.use(own)
	l := b.lines
	l.breaks, l.joiner = 0, joiner{}
	l.end = strings.LastIndexByte(b.text, '\n') + 1
	l.start = strings.IndexByte(b.text, '\n') + 1
	if b.feed.format.Syntax != source.Logfmt {
		l.start += b.lengthOfFirstEntry(b.text[l.start:l.end])
	}
	b.Row.LinesBefore = b.linesBefore(l.start)
	b.Worker.Work(func() error { return b.sendLines(b.text[l.start:l.end]) })
}

// joinLines is join for such a syntax.
func (f *rawFeed) joinLines(c *chunk, worked *rawWorker) error {
	rest, err := f.joinWholeLines(c.text, worked)
	if err == nil && c.err == io.EOF { //nolint:errorlint // a reader must not wrap it
		f.hold(rest)
		rest, err = "", f.endLines()
	} else if err == nil && c.err != nil {
		err = f.fail(schedule.Repanic(c.err))
	}
	if err != nil {
		return err
	}
	f.hold(rest)
	return cmp.Or(f.run.EndBatch(), f.fitHeld())
}

// joinWholeLines sends the lines that end in a chunk, and returns the text after them.
func (f *rawFeed) joinWholeLines(text string, worked *rawWorker) (rest string, _ error) {
	first := strings.IndexByte(text, '\n')
	if first < 0 {
		return text, nil
	}
	f.hold(text[:first])
	if err := f.sendHeld(); err != nil {
		return "", err
	}
	from, end := first+1, strings.LastIndexByte(text, '\n')+1
	if worked != nil && !row.IsOverBudget(worked.Err) {
		if err := f.caller.sendLines(text[from:worked.lines.start]); err != nil {
			return "", err
		}
		from = worked.lines.start
		if f.caller.lines.confirms(&worked.lines.joiner) {
			return text[end:], f.takeOverLines(worked)
		}
	}
	return text[end:], f.caller.sendLines(text[from:end])
}

func (f *rawFeed) takeOverLines(worked *rawWorker) error {
	own := f.caller.lines
	if err := worked.Merge(own.breaks); err != nil {
		return err
	}
	own.follow(&worked.lines.joiner, own.breaks)
	own.breaks += worked.lines.breaks
	f.caller.rows += worked.rows
	return nil
}

// hold keeps part of a line, until there is enough to show that the line is too long.
func (f *rawFeed) hold(part string) {
	if len(f.held) <= f.format.MaxRowBytes {
		f.held = append(f.held, part...)
	}
}

// sendHeld ends a batch too, so that no row points into what is held next.
func (f *rawFeed) sendHeld() error {
	if err := f.caller.sendLine(jsontext.AsString(f.held)); err != nil {
		return err
	}
	f.held = f.held[:0]
	return f.run.EndBatch()
}

// endLines sends a last line that has no line break, and the entries that have no last piece.
func (f *rawFeed) endLines() error {
	if err := f.sendHeld(); err != nil {
		return err
	}
	f.dropHandedOn()
	if f.goesOn {
		return nil
	}
	return f.caller.sendUnfinished()
}
