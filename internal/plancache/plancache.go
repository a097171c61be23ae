// Package plancache remembers the plans that queries have applied, so that one that is used again is not checked again.
//
// A plan is plain data, which its owner may change or drop at any time. So an entry is found by the plan's address,
// is used only if the plan is still the same as its copy, and is held weakly.
package plancache

import (
	"hash/maphash"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/plan"
)

// An Entry is a pipeline with a plan added, and what its runs have prepared.
type Entry struct {
	Pipeline check.Pipeline
	Prepared exec.Prepared

	after  *check.Step // the last step before the plan, if any
	copied plan.Plan
	// keeper holds the entry itself once it has been used again. It then lasts until a whole garbage collection has seen no use.
	keeper sync.Pool
}

type key struct {
	first *plan.Step
	after *check.Step
	steps int
}

var (
	seed = maphash.MakeSeed()
	// A plan may be in either slot of a pair, so that two whose keys collide do not keep pushing each other out.
	slots [1024][2]atomic.Pointer[weak.Pointer[Entry]]
)

// Add is base.Add for a plan that may change afterwards. The plan must have a step.
func Add(base *check.Pipeline, p plan.Plan) (*Entry, error) {
	k := key{first: &p[0], steps: len(p)}
	if n := len(base.Steps); n > 0 {
		k.after = base.Steps[n-1]
	}
	pair := &slots[maphash.Comparable(seed, k)%uint64(len(slots))]
	for i := range pair {
		if e := load(&pair[i]); e != nil && e.after == k.after && slices.EqualFunc(e.copied, p, sameStep) {
			e.keeper.Get()
			e.keeper.Put(e)
			return e, nil
		}
	}
	e, err := newEntry(base, p, k.after)
	if err != nil {
		return e, err
	}
	if load(&pair[0]) != nil {
		pair[1].Store(pair[0].Load())
	}
	pair[0].Store(new(weak.Make(e)))
	return e, nil
}

func load(slot *atomic.Pointer[weak.Pointer[Entry]]) *Entry {
	if pointer := slot.Load(); pointer != nil {
		return pointer.Value()
	}
	return nil
}

func newEntry(base *check.Pipeline, p plan.Plan, after *check.Step) (e *Entry, err error) {
	e = &Entry{after: after, copied: make(plan.Plan, 0, len(p))}
	e.Pipeline, err = base.Add(p...)
	// Only a checked plan is known to be of a size that can be copied.
	for _, step := range e.Pipeline.Steps[len(base.Steps):] {
		step.Plan = step.Plan.Clone()
		if !step.IsDerived {
			e.copied = append(e.copied, step.Plan)
		}
	}
	return e, err
}

func sameStep(a, b plan.Step) bool {
	return a.Allowed == b.Allowed && same(reflect.ValueOf(a.Operation), reflect.ValueOf(b.Operation))
}
