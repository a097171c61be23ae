package winnowbeam

import (
	"errors"
	"time"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/distributed"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// A query is what travels to the workers. Beam encodes its exported fields.
type query struct {
	Plan     []byte
	UnixNano int64 // now

	At                    string
	Lenient, SkipPrefix   bool
	MaxRowBytes, MaxDepth int
}

// newQuery meets, while the pipeline is built, any error that a worker would.
func newQuery(steps plan.Plan, options []winnow.InputOption, now time.Time) (q query, phases []distributed.Phase, err error) {
	checked, err := format.New(options)
	if err != nil {
		return q, nil, err
	}
	if checked.ReadsText() {
		return q, nil, errors.New("a pipeline reads only JSON, and takes none of the options KeepText, Logfmt, CRI and Docker")
	}
	if _, err = distributed.Phases(steps); err != nil {
		return q, nil, err
	}
	stored, err := steps.MarshalBinary()
	if err != nil {
		return q, nil, err
	}
	f := format.Apply(options)
	q = query{stored, now.UnixNano(), f.At, f.Lenient, f.SkipPrefix, f.MaxRowBytes, f.MaxDepth}
	phases, err = q.phases()
	return q, phases, err
}

func (q query) phases() ([]distributed.Phase, error) {
	var steps plan.Plan
	if err := steps.UnmarshalBinary(q.Plan); err != nil {
		return nil, err
	}
	return distributed.Phases(steps)
}

func (q query) newWorker(phase int) (*distributed.Worker, error) {
	phases, err := q.phases()
	if err != nil {
		return nil, err
	}
	options, err := format.New([]source.Option{func(f *source.Format) {
		f.At, f.Lenient, f.SkipPrefix, f.MaxRowBytes, f.MaxDepth = q.At, q.Lenient, q.SkipPrefix, q.MaxRowBytes, q.MaxDepth
	}})
	if err != nil {
		return nil, err
	}
	return phases[phase].NewWorker(options, time.Unix(0, q.UnixNano)), nil
}
