package source

import (
	"context"
	"errors"
	"iter"
	"reflect"
	"sync/atomic"
)

// Seq returns the rows of an iterator, which each run ranges over anew. An error
// from it ends the run, even if bad rows are skipped. It runs on the query's
// goroutine, so one that waits must itself watch the query's context.
// A query over structs has their type as its schema.
func Seq[T any](rows iter.Seq2[T, error]) Source {
	return typed[T](func(_ context.Context, sink Sink) error {
		if rows == nil {
			return errors.New("the iterator is nil")
		}
		for row, err := range rows {
			if err == nil {
				err = sink.Row(row)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Chan returns the rows of a channel, until it is closed. A run takes no row
// that it does not need, and the next reads on from there. Once a run has seen
// the channel closed, another is an error, not an empty result.
// A query over structs has their type as its schema.
func Chan[T any](rows <-chan T) Source {
	var drained atomic.Bool
	return typed[T](func(ctx context.Context, sink Sink) error {
		switch {
		case rows == nil:
			return errors.New("the channel is nil")
		case drained.Load():
			return errors.New("an earlier run has read the channel to its end")
		}
		for {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case row, open := <-rows:
				if !open {
					drained.Store(true)
					return nil
				}
				if err := sink.Row(row); err != nil {
					return err
				}
			}
		}
	})
}

// typed is a Func whose rows are all of type T.
type typed[T any] Func

func (t typed[T]) Read(ctx context.Context, sink Sink) error { return t(ctx, sink) }

func (typed[T]) rowType() reflect.Type { return reflect.TypeFor[T]() }

// RowType returns the Go type of the rows of a [Seq] or a [Chan], and nil for any other source.
func RowType(s Source) reflect.Type {
	if t, ok := s.(interface{ rowType() reflect.Type }); ok {
		return t.rowType()
	}
	return nil
}
