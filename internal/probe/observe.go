package probe

import (
	"context"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/source"
)

// Observed is a source whose runs show their rows to probes. The command's hints come from those.
type Observed struct {
	source.Source
	// Probes is called before any row is read.
	Probes func([]*check.Step) []*Probe
}

// Hints returns those of the source.
func (o Observed) Hints() source.Hints { return source.HintsOf(o.Source) }

// Prepare passes the offer on to the source.
func (o Observed) Prepare(ctx context.Context, offer source.Offer) (source.Scan, error) {
	return source.Prepare(ctx, o.Source, offer)
}

// A Set is the probes of one run, by their Sort.
type Set map[*check.Step][]*Probe

// Of returns the probes of a source, which has none unless it is Observed.
func Of(from source.Source, steps []*check.Step) Set {
	observed, isObserved := from.(Observed)
	if !isObserved {
		return nil
	}
	probes := Set{}
	for _, p := range observed.Probes(steps) {
		probes[p.Sort] = append(probes[p.Sort], p)
	}
	return probes
}

// OfInput is Before for the probes of the input.
func (s Set) OfInput(run *pipeline.Run, scope eval.Scope) []pipeline.Stage {
	if s[nil] == nil {
		return nil
	}
	seen := 0 // it changes only while no worker runs
	run.OnChunk = func(scanner *scan.Scanner, size int) {
		seen = min(seen+size, input.SerialBytes)
		s.locateLate(run.Keys, scanner, size)
	}
	run.NeedsEveryRow = func() bool {
		return seen < input.SerialBytes || slices.ContainsFunc(s[nil], func(p *Probe) bool { return p.NeedsEveryRow && !p.stopped.Load() })
	}
	run.IsWatched = func() bool { return slices.ContainsFunc(s[nil], func(p *Probe) bool { return !p.stopped.Load() }) }
	return s.Before([]*check.Step{nil}, scope)
}

// Before returns the stage, if any, that shows rows to the probes of some steps.
// The steps must have been compiled, so that the scope has their keys.
func (s Set) Before(steps []*check.Step, scope eval.Scope) []pipeline.Stage {
	var probes []*boundProbe
	for _, step := range steps {
		for _, p := range s[step] {
			probes = append(probes, p.bind(scope))
		}
	}
	if probes == nil {
		return nil
	}
	return []pipeline.Stage{{Transform: func(next pipeline.Push) pipeline.Push {
		active := slices.Clone(probes)
		return func(r *row.Row) error {
			if len(active) > 0 && skipIdle(active, r) != nil {
				active = showRow(active, r)
			}
			return next(r)
		}
	}}}
}

// locateLate has the scanner locate the paths of the probes that outlast the start of the input. Those are likely
// to see every row, and a search of each costs far more. It takes the size of a chunk. No worker may be running.
func (s Set) locateLate(keys *jsontext.Keys, scanner *scan.Scanner, size int) {
	added := false
	for _, p := range s[nil] {
		if p.unlocated == nil || p.stopped.Load() {
			continue
		}
		p.outlasted += size
		if p.outlasted >= input.SerialBytes && !scanner.Shapes.HasFreeKeysOn(p.path().Keys()) {
			*p.unlocated = *p.compile(eval.Scope{Keys: keys})
			p.unlocated = nil
			added = true
		}
	}
	if added {
		scanner.KeysAdded()
	}
}

// showRow returns the probes that want more rows.
func showRow(probes []*boundProbe, r *row.Row) []*boundProbe {
	someStopped := false
	for rest := skipIdle(probes, r); len(rest) > 0; rest = skipIdle(rest[1:], r) {
		if rest[0].stopped.Load() {
			someStopped = true
		} else {
			rest[0].show(r)
		}
	}
	if someStopped {
		return slices.DeleteFunc(probes, func(p *boundProbe) bool { return p.stopped.Load() })
	}
	return probes
}
