package input

import (
	"context"
	"errors"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
)

// shapes is what one goroutine has learned about a stream.
type shapes struct{ outer, inner scan.Shapes }

// A rawWorker splits text into rows, and sends them.
type rawWorker struct {
	*pipeline.Worker
	feed     *rawFeed
	input    *row.Input
	splitter *scan.Splitter
	outer    *row.Row    // the envelope, whose memory must outlast any end of a batch between its rows
	rows     int         // that it has found, good or bad
	lines    *lineReader // nil for JSON
	prefixed *row.Marks  // of the latest row that had a prefix
	filter   *rawFilter  // nil until it is needed
}

// A segment is some text of the stream, with what is known of the text after it.
type segment struct {
	text  string
	next  byte // 0 if it is not known
	final bool

	// If it has lines that another worker answers for: how many come first, and the number of the last.
	linesBefore, lineAfter int
}

func (s *segment) owns(line int) bool { return line > s.linesBefore && line != s.lineAfter }

func (f *rawFeed) newWorker(w *pipeline.Worker) rawWorker {
	own := rawWorker{Worker: w, feed: f, input: f.input, lines: newLineReader(f.format.Syntax, f.format.Options)}
	rows := scan.NewScanner(f.format.Options, f.run.Keys)
	if f.at == nil {
		own.splitter = &scan.Splitter{Scanner: rows}
	} else {
		own.outer = new(row.Row)
		own.splitter = scan.NewEnvelopeSplitter(f.format.Options, &f.at.keys, &scan.Envelope{Rows: f.at.rows, Inner: rows})
	}
	own.splitter.CanWait = !f.from.mayWait()
	return own
}

func (w *rawWorker) use(s *shapes) {
	w.splitter.Shapes = &s.outer
	if w.splitter.Envelope != nil {
		w.splitter.Envelope.Inner.Shapes = &s.inner
	}
	if w.lines != nil && w.lines.docker != nil {
		w.lines.docker.Shapes = &s.inner
	}
}

// rowScanner returns the scanner that has the run's keys.
func (w *rawWorker) rowScanner() *scan.Scanner {
	if w.splitter.Envelope != nil {
		return &w.splitter.Envelope.Inner
	}
	return &w.splitter.Scanner
}

// errBrokenBatch has the caller's goroutine split a worker's chunk again, so that every row before the damage counts.
var errBrokenBatch = errors.New("the input is broken within the batch")

// split sends the rows of a segment, which begins with what the splitter could not yet decide on.
func (w *rawWorker) split(from segment, lasting bool) error {
	s, r := w.splitter, w.Row
	s.Feed(from.text, from.final)
	s.Foresee(from.next)
	s.Prefilter = w.feed.prefilter()
	isShared := from.linesBefore > 0 || from.lineAfter > 0
	r.Input = w.input
	for {
		if !isShared {
			if err := w.sendBatches(lasting); err != nil {
				return err
			}
		}
		event := s.Next()
		r.Line, r.Column, r.Lasting = s.Line, s.Column, lasting
		var err error
		switch {
		case event == scan.Drained:
			return nil
		case isShared && event != scan.Broken && !from.owns(s.LineAtFault(event)):
		case event == scan.BadRow:
			if w.feed.at == nil || s.InEnvelope() {
				w.rows++
			}
			err = w.Settle(row.BadText(s.Problem))
		case event == scan.Broken && !w.IsCaller():
			return errBrokenBatch
		case event == scan.Broken:
			return inputFailure{row.BadText(s.Problem).At(r.Origin)}
		case event == scan.Text:
			r.Marks = nil
			w.markPrefix(s.Prefix)
			err = w.sendText(s.Text)
		case w.feed.at == nil:
			w.rows++
			r.SetRaw(s.Text, s.Offsets())
			w.markPrefix(s.Prefix)
			err = w.Send()
		case s.InEnvelope():
			w.rows++
			r.SetRaw(s.Text, s.Envelope.Inner.Offsets())
			w.markPrefix(s.Prefix)
			err = w.Send()
		default:
			err = w.feed.at.send(w)
		}
		if err != nil {
			return err
		}
	}
}

type rawBatch struct {
	rawWorker
	chunk
}

func (b *rawBatch) Fetch(ctx context.Context) (more bool) { return b.feed.fetch(ctx, &b.chunk) }

func (b *rawBatch) Work(own *shapes) {
	b.prepare()
	if b.lines != nil {
		b.workLines(own)
		return
	}
	if b.start == len(b.text) {
		return
	}
	b.input = b.feed.input
	if !b.layout.ByLine() {
		b.input = new(*b.input) // its columns are put right later, and rows that are kept point to it
	}
	b.use(own)
	b.rows, b.Row.LinesBefore = 0, b.linesBefore(b.start)
	b.splitter.Restart(b.layout, b.offset+int64(b.start))
	b.Worker.Work(func() error { return b.split(segment{text: b.text[b.start:], next: b.next}, b.feed.from.lasting()) })
}

func (b *rawBatch) Collect() error { return b.feed.join(&b.chunk, &b.rawWorker) }

// Texts splits texts into rows, each as an input of its own, on the caller's goroutine.
type Texts struct{ feed *rawFeed }

// NewTexts is for a run that has been connected.
func NewTexts(r *pipeline.Run, options format.Format) *Texts {
	return &Texts{newRawFeed(r, "", new(memory), options, newEnvelope(options))}
}

// Send sends the rows on the whole lines between two positions. The text around them only helps to recover from damage.
func (t *Texts) Send(text string, from, to int) error {
	whole := segment{text: text, final: true, linesBefore: strings.Count(text[:from], "\n")}
	if to < len(text) {
		whole.lineAfter = whole.linesBefore + strings.Count(text[from:to], "\n") + 1
	}
	t.feed.caller.splitter.Restart(scan.Layout{}, 0)
	return t.feed.caller.split(whole, false)
}
