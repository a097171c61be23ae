package exec

import (
	"math"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
)

// A builder makes a part of an index from what a field gives for each row.
type builder[B any] interface {
	*B
	Reset()
	Add(field.Result)
	Append(later *B)
	Size() int
	Finish() column.Cached
}

// buildParts makes a part for each field, in a run of its own. It returns nil if that is cut short.
func buildParts[B any, P builder[B]](parent *run, rows Slice, fields []*expr.Expr, room int) []column.Cached {
	c := &coder[B, P]{coding: newCoding[B, P](newGetters(fields, layout{})), room: room, parts: make([]column.Cached, len(fields))}
	q := Query{Input: rows, Workers: parent.Workers, MaxHeldBytes: max(room, 1), BatchSize: parent.BatchSize, outputReads: fields}
	// A marshaler may panic in a row that the query never comes to.
	if recovered(func() error { return execute(parent.ctx, q, func(*run, layout) stage { return c }) }) != nil {
		return nil
	}
	for i, b := range c.builders {
		if b != nil {
			c.parts[i] = b.Finish()
		}
	}
	return c.parts
}

type coding[B any, P builder[B]] struct {
	fields   []getter
	builders []P // nil where one has been given up
}

func newCoding[B any, P builder[B]](fields []getter) coding[B, P] {
	c := coding[B, P]{fields, make([]P, len(fields))}
	for i := range c.builders {
		c.builders[i] = &private[B](1)[0]
	}
	return c
}

// add returns the size of the builders.
func (c *coding[B, P]) add(r *row) (size int) {
	level := r.scratch.Level()
	for i, b := range c.builders {
		if b != nil {
			v, many := c.fields[i].get(r)
			b.Add(field.Result{Value: v, Many: many})
			r.scratch.Release(level)
			size += b.Size()
		}
	}
	return size
}

// A coder is the output of a run that builds parts.
type coder[B any, P builder[B]] struct {
	holdsNoRows
	coding[B, P]
	room  int
	parts []column.Cached
}

func (c *coder[B, P]) push(r *row) error { return c.shed(c.add(r)) }

// shed gives up on the largest builders until the rest fit.
func (c *coder[B, P]) shed(size int) error {
	for size > c.room {
		largest, most := 0, 0
		for i, b := range c.builders {
			if b != nil && b.Size() > most {
				largest, most = i, b.Size()
			}
		}
		c.builders[largest], c.parts[largest] = nil, column.TooLarge(most)
		if size -= most; size == 0 {
			return errEnough
		}
	}
	return nil
}

func (c *coder[B, P]) share() share { return &coderShare[B, P]{newCoding[B, P](c.fields), c} }

type coderShare[B any, P builder[B]] struct {
	coding[B, P]
	whole *coder[B, P]
}

func (s *coderShare[B, P]) begin() {
	for _, b := range s.builders {
		b.Reset()
	}
}

func (s *coderShare[B, P]) push(r *row) error { return r.afford(s.add(r), overInBatch) }
func (s *coderShare[B, P]) end()              {}
func (s *coderShare[B, P]) ready() int        { return 0 }

func (s *coderShare[B, P]) handOver(upTo, _ int) error {
	size := 0
	for i, b := range s.whole.builders {
		if b != nil && upTo == math.MaxInt {
			b.Append(s.builders[i])
			size += b.Size()
		}
	}
	return s.whole.shed(size)
}
