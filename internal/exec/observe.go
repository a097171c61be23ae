package exec

import (
	"context"
	"slices"

	"github.com/winnow/winnow/internal/check"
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

// newProbes returns the probes of an Observed source, by their Sort.
func (q Query) newProbes() map[*check.Step][]*Probe {
	from, _ := q.Input.(Source)
	observed, isObserved := from.Source.(Observed)
	if !isObserved {
		return nil
	}
	probes := map[*check.Step][]*Probe{}
	for _, p := range observed.Probes(q.Pipeline.Steps) {
		probes[p.Sort] = append(probes[p.Sort], p)
	}
	return probes
}

// observe returns the link, if any, that shows rows to the probes of some steps, or of the input for a nil step.
// The steps must have been compiled, so that the layout has their keys.
func (r *run) observe(rows layout, steps ...*check.Step) []link {
	var probes []*boundProbe
	for _, s := range steps {
		for _, p := range r.probes[s] {
			probes = append(probes, p.bind(rows))
		}
	}
	if probes == nil {
		return nil
	}
	return []link{{stateless: func(next push) push {
		active := slices.Clone(probes)
		return func(r *row) error {
			if len(active) > 0 && skipIdle(active, r) != nil {
				active = showRow(active, r)
			}
			return next(r)
		}
	}}}
}

// locateLate has the scanner locate the paths of the probes that outlast the start of the input. Those are likely
// to see every row, and a search of each costs far more. It takes the size of a piece. No worker may be running.
func (r *run) locateLate(scanner *scan.Scanner, size int) {
	added := false
	for _, p := range r.probes[nil] {
		if p.unlocated == nil || p.stopped.Load() {
			continue
		}
		p.outlasted += size
		if p.outlasted >= aloneUpTo && !scanner.Shapes.HasFreeKeysOn(p.Field.OnlyPath().Path.Keys()) {
			*p.unlocated = *p.compile(layout{keys: r.keys})
			p.unlocated, added = nil, true
		}
	}
	if added {
		scanner.KeysAdded()
	}
}

// showRow returns the probes that want more rows.
func showRow(probes []*boundProbe, r *row) []*boundProbe {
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
