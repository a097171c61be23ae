package operator

import (
	"errors"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/pipeline"
)

// A Shuffler is the half of a step before a shuffle. It keeps partial states, and hands them on by key.
type Shuffler interface {
	pipeline.Operator
	// Size returns roughly how many bytes it holds. That may take time.
	Size() int
	// Flush emits what it holds, and starts again.
	Flush()
}

// A Merger is the half after the shuffle. It merges the states of one key, in any order and grouping.
type Merger interface {
	// Merge takes the state of a Shuffler or of another Merger, which must not change afterwards.
	Merge(state []byte) error
	// Bytes returns what has been merged so far, for another Merger.
	Bytes() []byte
	// Rows returns the outcome, packed.
	Rows() []byte
}

// ErrDamaged is for bytes that no Shuffler or Merger wrote.
var ErrDamaged = errors.New("the bytes that came through the shuffle are damaged")

// CanShuffle reports whether a step has both halves.
func CanShuffle(s *check.Step) bool { return definitionOf(s).newShuffler != nil }

// NewShuffler is for a step that CanShuffle. emit may keep what it is given.
func (c *Compiler) NewShuffler(s *check.Step, scope eval.Scope, emit func(key, state []byte)) Shuffler {
	if s.Guarded {
		scope = scope.Guarded()
	}
	return definitionOf(s).newShuffler(c, s, scope, emit)
}

// NewMerger is for a step that CanShuffle.
func NewMerger(s *check.Step) Merger { return definitionOf(s).newMerger(s) }
