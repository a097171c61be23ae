package output

import (
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
)

// Prefixed has w write some white space before each row. It asks for that as the row arrives.
func Prefixed(w *Writer, prefix func() string) pipeline.Operator { return prefixed{w, w, prefix} }

type prefixed struct {
	pipeline.Operator
	writer *Writer
	prefix func() string
}

func (p prefixed) Push(r *row.Row) error {
	start := len(p.writer.lines)
	p.writer.lines = append(p.writer.lines, p.prefix()...)
	err := p.writer.Push(r)
	if row.AsBad(err) != nil {
		p.writer.lines = p.writer.lines[:start]
	}
	return err
}
