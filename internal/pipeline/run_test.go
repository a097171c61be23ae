package pipeline

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
)

// A recorder notes what is called on it, and fails or panics when it finishes if it is told to.
type recorder struct {
	HoldsNoRows
	name   string
	calls  *[]string
	finish func() error
}

func (r *recorder) Push(*row.Row) error { return nil }
func (r *recorder) Close()              { *r.calls = append(*r.calls, "close "+r.name) }

func (r *recorder) Finish() error {
	*r.calls = append(*r.calls, "finish "+r.name)
	return r.finish()
}

func TestEveryOperatorIsClosedOnceHoweverTheRunEnds(t *testing.T) {
	succeed, fail := func() error { return nil }, func() error { return errors.New("failed") }
	for name, c := range map[string]struct {
		feed, finish func() error
		want         string
	}{
		"well":             {succeed, succeed, "finish a, close a, finish b, close b"},
		"with enough rows": {func() error { return ErrEnough }, succeed, "finish a, close a, finish b, close b"},
		"in the input":     {fail, succeed, "close a, close b"},
		"in an operator":   {succeed, fail, "finish a, close a, close b"},
		"in a panic":       {succeed, func() error { panic("x") }, "finish a, close a, close b"},
	} {
		var calls []string
		run := New(t.Context(), Settings{})
		run.Connect([]Stage{{Operator: &recorder{name: "a", calls: &calls, finish: c.finish}}, {Operator: &recorder{name: "b", calls: &calls, finish: succeed}}})
		_ = schedule.Recover(func() error { return run.Do(c.feed) })
		assert.Equal(t, c.want, strings.Join(calls, ", "), name)
	}
}
