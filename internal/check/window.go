package check

import (
	"errors"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
)

// A Window is the key of a stats step that calls window.
type Window struct {
	*function.Windows
	Key int // its place among the step's Fields
}

var errNotAKey = errors.New("window stands only as a whole key of stats or count, as in: count by window(time, 1m); elsewhere, use bucket")

// key binds a key of stats, which alone may be a window.
func (p *Pipeline) key(s *Step, written plan.Expr) (*expr.Expr, error) {
	f, err := p.field(written, place{isKey: true})
	switch {
	case err != nil || !f.Calls(function.Window):
		return f, err
	case s.Window != nil:
		return nil, errors.New("only one key can be a window")
	}
	s.Window = &Window{f.Function.Windows, len(s.Fields)}
	return f, nil
}

// admitWindow refuses a call of window that is not a whole key.
func admitWindow(f *function.Function, at place) error {
	if f.Name == function.Window && !f.IsCallers && (!at.isKey || at.calls > 0 || at.depth > 0) {
		return errNotAKey
	}
	return nil
}
