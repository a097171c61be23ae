package diagnose

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/probe"
)

// The first rows are kept for as long as some field has not occurred, to suggest its spelling from.
const (
	mostKeptRows  = 1000
	mostKeptBytes = 1 << 20
)

// mostRuleFields is how many absent fields of rules are looked for past the kept rows.
// Rules that are meant for other logs too may name thousands, and each costs time in every row.
const mostRuleFields = 8

// An Observer notes, during one run, which of the query's fields occur and what the ordered and tested ones hold.
type Observer struct {
	HasAt      bool         // the rows come from a path
	InputMarks []field.Mark // those that the input gives

	absentPaths atomic.Int64

	lock       sync.Mutex // a hint may be asked for during the run
	paths      []*path
	orderings  []*ordering
	digitTests []*digitTest
	rowProbe   *probe.Probe
	rows       []string
	rowBytes   int
}

// Probes returns those that the run must call, for an probe.Observed.
func (o *Observer) Probes(steps []*check.Step) (probes []*probe.Probe) {
	o.lock.Lock()
	defer o.lock.Unlock()
	reads := readsOf(steps, o.InputMarks)
	o.paths, o.orderings, o.digitTests = reads.paths, reads.orderings, reads.digitTests
	for _, ordered := range o.orderings {
		probes = append(probes, ordered.probe)
	}
	for _, test := range o.digitTests {
		probes = append(probes, test.probe)
	}
	if len(o.paths) == 0 {
		return probes
	}
	o.absentPaths.Store(int64(len(o.paths)))
	for _, p := range o.paths {
		p.probe = p.newProbe()
		p.probe.See = func(field.Result) { o.meet(p) }
		p.probe.NeedsEveryRow = true // to say that it never occurs
		probes = append(probes, p.probe)
	}
	// It comes last, so that every field has been looked for in a row that it keeps.
	o.rowProbe = &probe.Probe{Field: wholeRow, See: o.keep}
	return append(probes, o.rowProbe)
}

func (o *Observer) meet(p *path) {
	p.probe.Stop()
	if p.occurs.CompareAndSwap(false, true) && o.absentPaths.Add(-1) == 0 {
		o.rowProbe.Stop()
	}
}

func (o *Observer) keep(row field.Result) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.hasEnoughRows() {
		return
	}
	text := row.Value.Raw()
	o.rows = append(o.rows, strings.Clone(text))
	o.rowBytes += len(text)
	if o.hasEnoughRows() {
		o.rowProbe.Stop()
		o.abandonRuleFields()
	}
}

func (o *Observer) hasEnoughRows() bool {
	return len(o.rows) == mostKeptRows || o.rowBytes >= mostKeptBytes
}

// abandonRuleFields stops looking for the absent fields of rules, if they are too many.
func (o *Observer) abandonRuleFields() {
	absent := slices.DeleteFunc(slices.Clone(o.paths), func(p *path) bool { return p.inQuery || p.occurs.Load() })
	if len(absent) <= mostRuleFields {
		return
	}
	for _, p := range absent {
		p.abandon()
	}
}

// Hints returns what the rows so far show, less what an earlier call returned. Any goroutine may call it.
// Unless the run has seen every row, extent says which it has, as in " in the rows read so far".
func (o *Observer) Hints(extent string) []string {
	o.lock.Lock()
	defer o.lock.Unlock()
	hints := o.absentFields(extent)
	add := func(hint string) {
		if hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	for _, ordered := range o.orderings {
		add(ordered.hint())
	}
	for _, test := range o.digitTests {
		add(test.hint())
	}
	return hints
}

// explained returns the names of the paths that Hints has accounted for.
func (o *Observer) explained() map[string]bool {
	o.lock.Lock()
	defer o.lock.Unlock()
	names := map[string]bool{}
	for _, p := range o.paths {
		if p.isExplained() {
			names[p.name] = true
		}
	}
	return names
}
