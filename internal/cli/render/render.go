// Package render turns JSON Lines into the command's output formats.
//
// It works on the text of each row, so keys keep their order and numbers their digits.
package render

import (
	"bufio"
	"io"
	"iter"
	"math"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/spill"
)

// A Format is a value of the --output flag.
type Format string

// The formats.
const (
	JSON   Format = "json"
	Pretty Format = "pretty"
	Table  Format = "table"
	CSV    Format = "csv"
	Raw    Format = "raw"
	Bars   Format = "bars"
	Log    Format = "log"
)

// Options says what the rows are like, and where they go.
type Options struct {
	Columns []string // nil unless the query names them
	Buckets Buckets  // set only if the rows come in bucket order
	Live    bool     // the rows may never end, so none may be held back

	Zone         *time.Location // to show times in, or nil
	HasContext   bool           // the lines mark the matches of a filter, and the gaps between the rows around them
	HasEntryTime bool           // $time was added to each row, for those that have no time of their own

	TempDir string // for the rows that wait for the last
	Workers int    // how many cores may format the rows of a log

	Terminal, Color bool
	Width           int // of the screen
}

// A formatter writes rows in one format.
type formatter interface {
	// add takes lines that are valid only during the call.
	add(lines string) error
	// end writes what has been held back.
	end() error
}

type writer struct {
	formatter formatter
	out       *bufio.Writer // which keeps its first error for Flush
}

// New returns a writer of valid JSON Lines, which takes whole rows at a time, as
// Query.WriteJSON gives them. Its Close writes the rows that had to wait for the last.
func New(to io.Writer, format Format, o Options) io.WriteCloser {
	out := bufio.NewWriterSize(to, 64<<10)
	w, p := &writer{out: out}, painter{out, o.Color, o.HasContext}
	held := spool{space: &spill.Space{Dir: o.TempDir, MaxBytes: math.MaxInt64}}
	switch {
	case format == Log:
		w.formatter = newParallel(p, o.Workers, func(p painter) formatter {
			return &logView{painter: p, zone: o.Zone, levels: levels{}, hasEntryTime: o.HasEntryTime}
		})
	case format == Table:
		w.formatter = &table{painter: p, grid: newGrid(o.Columns), live: o.Live, held: held}
	case format == Bars:
		w.formatter = &bars{table: table{painter: p, grid: newGrid(o.Columns), held: held}, buckets: o.Buckets, screen: o.Width, zone: o.Zone}
	case format == CSV:
		w.formatter = &csv{painter: p, held: held, grid: newGrid(o.Columns), terminal: o.Terminal}
	case format == Raw && o.Columns != nil:
		w.formatter = &raw{painter: p, grid: newGrid(o.Columns), terminal: o.Terminal}
	case format == Pretty || o.Terminal || o.Color:
		w.formatter = styled{painter: p, indented: format == Pretty}
	default:
		return verbatim{to}
	}
	if o.Zone != nil && ShowsZone(format) {
		w.formatter = &zoned{formatter: w.formatter, zone: o.Zone, readsEpoch: format == Table}
	}
	return w
}

func (w *writer) Write(lines []byte) (int, error) {
	if err := w.formatter.add(jsontext.AsString(lines)); err != nil {
		return 0, err
	}
	return len(lines), w.out.Flush()
}

func (w *writer) Close() error {
	if err := w.formatter.end(); err != nil {
		return err
	}
	return w.out.Flush()
}

// verbatim is JSON Lines for a program to read.
type verbatim struct{ io.Writer }

func (verbatim) Close() error { return nil }

func rowsOf(lines string) iter.Seq2[string, place] {
	return func(yield func(string, place) bool) {
		afterGap := false
		for line := range strings.Lines(lines) {
			row, isContext := strings.CutPrefix(line[:len(line)-len("\n")], " ")
			if row != "" && !yield(row, place{afterGap, isContext}) {
				return
			}
			afterGap = row == ""
		}
	}
}
