package exec

import (
	"math"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/plan"
)

// A link is a compiled step. It is either a stage or, if it holds no state, a
// way to make a push for any goroutine.
type link struct {
	stateless func(next push) push
	callsFunc bool
	reads     []*field.Field // in every row

	stage stage
	next  *push // where the stage pushes
}

// build compiles the steps into a chain, and reports whether that needs any input.
func (r *run) build(output func(*run, *jsontext.Keys) stage) (needsInput bool) {
	steps, needsInput := r.Pipeline.Steps, true
	for i, s := range slices.Backward(steps) {
		if s.Plan.Kind == plan.Limit && s.Plan.Count == 0 {
			steps, needsInput = steps[i+1:], false
			break
		}
	}
	links, keys := make([]link, 0, len(steps)+1), r.keys
	for len(steps) > 0 {
		var l link
		l, steps, keys = r.compileFirst(steps, keys)
		links = append(links, l)
	}
	r.connect(append(links, link{stage: output(r, keys), next: new(push)}))
	return needsInput
}

// compileFirst returns the first link, the steps after it, and the keys for those to add their fields to.
func (r *run) compileFirst(steps []*check.Step, keys *jsontext.Keys) (link, []*check.Step, *jsontext.Keys) {
	// Consecutive wheres are one condition, and consecutive sorts one ordering.
	kind, n := steps[0].Plan.Kind, 1
	for (kind == plan.Where || kind == plan.Sort) && n < len(steps) && steps[n].Plan.Kind == kind {
		n++
	}
	same, later := steps[:n], steps[n:]
	var l link
	if kind == plan.Sort {
		l, later = r.compileSort(same, later, keys)
	} else {
		l = r.compile(same, keys)
	}
	for _, s := range same {
		l.reads = append(l.reads, s.Reads()...)
	}
	if kind == plan.Sort || steps[0].Reshapes() {
		keys = nil // the scanner's notes go no further
	}
	return l, later, keys
}

func (r *run) compile(steps []*check.Step, keys *jsontext.Keys) link {
	switch s := steps[0]; s.Plan.Kind {
	case plan.Where:
		conds := make([]*check.Cond, len(steps))
		for i, where := range steps {
			conds[i] = where.Cond
		}
		all := (&compiler{halted: &r.halted}).cond(&check.Cond{Op: plan.And, Conds: conds}, keys)
		return link{stateless: all.filter, callsFunc: all.cost == costOfFunc, reads: []*field.Field{all.first}}
	case plan.Select:
		return link{stateless: projection(s.Names, newGetters(s.Fields, keys))}
	case plan.Limit:
		l := &limit{left: s.Plan.Count, run: r}
		return link{stage: l, next: &l.next}
	case plan.Offset:
		o := &offset{left: s.Plan.Count}
		return link{stage: o, next: &o.next}
	case plan.Distinct:
		d := &distinct{fields: newGetters(s.Fields, keys), seen: map[string]struct{}{}}
		return link{stage: d, next: &d.next}
	default:
		stats := newStats(r, s, keys)
		return link{stage: stats, next: &stats.next}
	}
}

// compileSort also takes in the where and select steps that come next, and returns the steps after those.
func (r *run) compileSort(sorts, later []*check.Step, keys *jsontext.Keys) (link, []*check.Step) {
	var o ordering
	for _, s := range sorts {
		o.by = append(o.by, sortKey{newGetter(s.Fields[0], keys), s.Plan.Order})
	}
	for len(later) > 0 && (later[0].Plan.Kind == plan.Where || later[0].Plan.Kind == plan.Select) {
		l, rest, restKeys := r.compileFirst(later, keys)
		if l.callsFunc {
			break // it must see the rows in sorted order
		}
		o.ahead, later, keys = append(o.ahead, l.stateless), rest, restKeys
	}
	o.limit = rowsNeeded(later)
	s := &sort{ranking: newRanking(o, &r.halted), run: r}
	return link{stage: s, next: &s.next}, later
}

// rowsNeeded returns how many rows steps can take, as far as their leading offsets and limit show.
func rowsNeeded(steps []*check.Step) (rows int) {
	for _, s := range steps {
		if s.Plan.Kind != plan.Limit && s.Plan.Kind != plan.Offset {
			break
		}
		if rows += min(s.Plan.Count, math.MaxInt-rows); s.Plan.Kind == plan.Limit {
			return rows
		}
	}
	return math.MaxInt
}

func (r *run) connect(links []link) {
	r.firstReads = links[0].reads
	// The caller's own code stays on the caller's goroutine, unless Workers was set.
	for links[0].stateless != nil && (!links[0].callsFunc || r.Workers > 0) {
		r.head, links = append(r.head, links[0].stateless), links[1:]
	}
	for _, l := range slices.Backward(links) {
		if l.stateless != nil {
			r.body = l.stateless(r.body)
			continue
		}
		*l.next, r.body = r.body, l.stage.push
		r.stages = append(r.stages, l.stage)
	}
	slices.Reverse(r.stages)
	if s, ok := links[0].stage.(interface{ share() share }); ok {
		r.share = s.share
	}
	r.entry = chain(r.head, r.body)
}

func chain(steps []func(next push) push, last push) push {
	for _, step := range slices.Backward(steps) {
		last = step(last)
	}
	return last
}
