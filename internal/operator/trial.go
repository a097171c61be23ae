package operator

import (
	"cmp"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
)

// A Trial takes rows through the steps ahead of an ordering, to see which are worth keeping.
type Trial struct {
	push   pipeline.Push // nil if there are no steps
	row    *row.Row
	passed bool
	bad    *row.Bad
}

// Start readies the trial for one goroutine.
func (t *Trial) Start(ahead []pipeline.Transform) {
	if len(ahead) == 0 {
		return
	}
	t.push = pipeline.Chain(ahead, func(*row.Row) error {
		t.passed = true
		return nil
	})
}

// Try reports whether a row gets through, or is bad there. A bad one is kept too, to be reported only if its turn comes.
func (t *Trial) Try(r *row.Row) (keep bool, bad *row.Bad, err error) {
	if t.push == nil {
		return true, nil, nil
	}
	t.row, t.passed, t.bad = r, false, nil
	driver := r.Driver
	r.Driver = t
	err = t.push(r)
	r.Driver = driver
	if bad := cmp.Or(row.AsBad(err), t.bad); bad != nil {
		return true, bad, nil
	}
	return t.passed, nil, err
}

// Refuse is for one of several rows that a step has made of the one on trial.
func (t *Trial) Refuse(bad *row.Bad) error {
	t.bad = bad
	return nil
}

// Reclaim has nothing to wait for, since a trial keeps none of those rows.
func (t *Trial) Reclaim(level arena.Level) error {
	t.row.Arena.Release(level)
	return nil
}
