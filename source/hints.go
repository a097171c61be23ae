package source

import (
	"context"
	"reflect"
)

// Hints says how a source behaves. The zero Hints is right for any source.
type Hints struct {
	// Repeatable promises that the rows are stored: every Read starts from the
	// first, and none is long in coming.
	Repeatable bool
	// Endless says that the rows may never end. A query that would wait for the end is refused.
	// Under a query with a window, Read then runs on a goroutine of its own, so that windows can close while it blocks.
	Endless bool
	// Size is roughly how many rows there are, or 0. It changes no answer.
	Size int
}

// A Hinter is a Source that has Hints.
type Hinter interface {
	Hints() Hints
}

// HintsOf returns those of s, if it has any.
func HintsOf(s Source) Hints {
	if h, ok := s.(Hinter); ok {
		return h.Hints()
	}
	return Hints{}
}

// WithHints returns s with hints in the place of its own.
func WithHints(s Source, hints Hints) Source {
	if s == nil {
		return nil
	}
	return hinted{s, hints}
}

type hinted struct {
	Source
	hints Hints
}

func (h hinted) Hints() Hints { return h.hints }

func (h hinted) rowType() reflect.Type { return RowType(h.Source) }

func (h hinted) Prepare(ctx context.Context, offer Offer) (Scan, error) {
	return Prepare(ctx, h.Source, offer)
}
