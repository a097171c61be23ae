// Package output has the operators that end a chain: they give the rows to the caller, write them, or group them.
package output

import (
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
)

// A Convert makes what the caller gets of a row, and fails if the row is bad.
// It may run on any goroutine, and must copy what it keeps.
type Convert[T any] func(*row.Row) (T, error)

// AsMap is the conversion to a map: the original one, if the row is one.
func AsMap(r *row.Row) (map[string]any, error) {
	object, bad := row.AsMap(r.Value)
	if bad != nil {
		return nil, bad.Err
	}
	return object, nil
}

// Each yields every row as convert makes it, until yield returns false.
func Each[T any](run *pipeline.Run, convert Convert[T], yield func(T) bool) pipeline.Operator {
	return &each[T]{run: run, convert: convert, yield: yield}
}

type each[T any] struct {
	pipeline.HoldsNoRows
	run     *pipeline.Run
	convert Convert[T]
	yield   func(T) bool
}

func (e *each[T]) Push(r *row.Row) error {
	converted, err := e.convert(r)
	switch {
	case err != nil:
		return &row.Bad{Err: err}
	case !e.yield(converted):
		return pipeline.ErrEnough
	}
	return nil
}

func (e *each[T]) NewPartial() pipeline.Partial { return &converted[T]{whole: e} }

// converted is the rows of one batch, which a worker has converted.
type converted[T any] struct {
	whole  *each[T]
	rows   []T
	merged int

	_ mem.Padding
}

func (c *converted[T]) Reset()          { c.rows, c.merged = c.rows[:0], 0 }
func (c *converted[T]) EndBatch()       {}
func (c *converted[T]) Len() int        { return len(c.rows) }
func (c *converted[T]) Merge(int) error { return c.MergeUpTo(c.Len(), 0) }

func (c *converted[T]) Push(r *row.Row) error {
	if err := r.Hold(r.Size(), row.OverInBatch); err != nil {
		return err
	}
	next, err := c.whole.convert(r)
	if err != nil {
		return &row.Bad{Err: err}
	}
	c.rows = append(c.rows, next)
	return nil
}

func (c *converted[T]) MergeUpTo(length, _ int) error {
	for ; c.merged < length; c.merged++ {
		if c.whole.run.Halted.Load() {
			return row.ErrHalted
		}
		if !c.whole.yield(c.rows[c.merged]) {
			return pipeline.ErrEnough
		}
	}
	return nil
}
