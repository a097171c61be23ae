package render

import (
	"bufio"
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/schedule"
)

const (
	partSize = 16 << 10
	// largestShared is the most text whose output is held. More than that is a few long rows, which are streamed.
	largestShared = 1 << 20
)

// parallel shares the rows among several cores. No row of the format may depend on another.
// Their output is held, so it must not be vastly longer than they are.
type parallel struct {
	formatter // for lines that are not shared
	out       *bufio.Writer
	workers   []worker
	parts     []part
}

type worker struct {
	formatter
	out *bufio.Writer
}

// A part is some whole rows, and what they come out as.
type part struct {
	lines  string
	output *bytes.Buffer
}

func newParallel(p painter, workers int, newFormatter func(painter) formatter) formatter {
	all := &parallel{formatter: newFormatter(p), out: p.out}
	if workers < 2 {
		return all.formatter
	}
	for range workers {
		padded := &struct {
			bufio.Writer
			_ mem.Padding
		}{}
		p.out = &padded.Writer
		all.workers = append(all.workers, worker{newFormatter(p), p.out})
	}
	return all
}

func (p *parallel) add(lines string) error {
	if len(lines) < 2*partSize || len(lines) > largestShared {
		return p.formatter.add(lines)
	}
	parts := p.cut(lines)
	err := schedule.Each(len(p.workers), len(parts), func(worker, i int) error {
		w, part := p.workers[worker], parts[i]
		part.output.Reset()
		w.out.Reset(part.output)
		if err := w.add(part.lines); err != nil {
			return err
		}
		return w.out.Flush()
	})
	if err != nil {
		return err
	}
	for _, part := range parts {
		_, _ = p.out.Write(part.output.Bytes()) // Flush reports the error
		if part.output.Cap() > 8*partSize {
			*part.output = bytes.Buffer{} // so that each part does not keep room for a long row
		}
	}
	return nil
}

// cut uses the buffers of earlier parts again.
func (p *parallel) cut(lines string) []part {
	count := 0
	for ; lines != ""; count++ {
		if count == len(p.parts) {
			p.parts = append(p.parts, part{output: new(bytes.Buffer)})
		}
		// A cut comes only after a row, since the empty line that marks a gap belongs to the next.
		end := len(lines)
		if found := strings.Index(lines[min(partSize, end):], "}\n"); found >= 0 {
			end = partSize + found + len("}\n")
		}
		p.parts[count].lines, lines = lines[:end], lines[end:]
	}
	return p.parts[:count]
}
