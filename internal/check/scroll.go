package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Keyset is a query that is ready to be paged by key: its rows, and an order of them that has no ties.
type Keyset struct {
	rows Pipeline
	// Sorts has a step for each key. They read the rows of the result, and so only what that shows.
	Sorts []*Step
	// Unique is the place among those of the key that no two rows share.
	Unique int
}

// Keyset takes a pipeline to which a sort by a unique field has just been added. It moves the ordering
// that the rows had before that to the end, where the unique field breaks its ties.
func (p Pipeline) Keyset() (k Keyset, _ error) {
	steps, unique := p.Steps[:len(p.Steps)-1], p.Steps[len(p.Steps)-1]
	start, end := lastOrdering(steps)
	later := steps[end:]
	for _, s := range steps[start:end] {
		moved, err := p.moveSort(s, later)
		if err != nil {
			return k, s.Refuse(err.Error())
		}
		k.Sorts = append(k.Sorts, moved)
	}
	last, err := p.moveSort(unique, nil)
	if err != nil {
		return k, fmt.Errorf("the unique field %.80s: %w", unique.Fields[0], err)
	}
	k.Unique = slices.IndexFunc(k.Sorts, func(s *Step) bool { return tellsApart(s, last.Fields[0]) })
	if k.Unique < 0 {
		k.Unique, k.Sorts = len(k.Sorts), append(k.Sorts, last)
	}
	if !slices.ContainsFunc(later, func(s *Step) bool { return s.Flow != plan.Stateless }) {
		steps = slices.Concat(steps[:start], later) // none of those can tell the order
	}
	k.rows = p
	k.rows.Steps = steps
	return k, nil
}

// Page returns the pipeline of the first rows that come after some values of the keys, which are nil for the start.
func (k Keyset) Page(after []semantics.Value, rows int) (Pipeline, error) {
	first, p := *k.Sorts[0], k.rows
	first.StartsAfter = after
	p.Steps, p.claimed = slices.Concat(p.Steps, []*Step{&first}, k.Sorts[1:]), nil
	return p.Add(plan.Step{Operation: plan.Limit{Count: rows}})
}

// Order returns that of a sort step.
func (s *Step) Order() semantics.Order { return s.Plan.Operation.(plan.Sort).Order }

func (s *Step) isSort() bool { return slices.Contains(s.Roles, plan.SortKey) }

// lastOrdering returns the steps that give the result its order, if any do.
func lastOrdering(steps []*Step) (start, end int) {
	for i, s := range slices.Backward(steps) {
		if s.Cardinality == plan.MergesRows {
			break
		}
		if s.Ordering != plan.SetsOrder {
			continue
		}
		start = i
		for s.isSort() && start > 0 && steps[start-1].isSort() {
			start--
		}
		return start, i + 1
	}
	return len(steps), len(steps)
}

// tellsApart reports whether a sort has no ties among rows that differ in a path.
func tellsApart(sort *Step, path *expr.Expr) bool {
	key, order := sort.Fields[0], sort.Order()
	return isSamePath(key, path) && !order.Natural && !order.IgnoreCase
}

var (
	errMarkInToken   = errors.New(`a token holds only fields that the result shows, and no score or tag: write "set score = $score", and sort by that`)
	errMovingKey     = errors.New("the key changes with the time, so a later page could not go on from it: sort by the time itself")
	errHiddenInToken = errors.New("a token holds only fields that the result shows, and a later step hides or changes this key: show it, or sort after that step")
)

// moveSort returns the sort that gives the same order after some later steps.
func (p *Pipeline) moveSort(s *Step, later []*Step) (*Step, error) {
	if !s.isSort() || s.Fields[0].ReadsMark() {
		return nil, errMarkInToken
	}
	key := s.Fields[0]
	if key.Needs&expr.Now != 0 || key.Needs&expr.Volatile != 0 && key.Needs&expr.CallersCode == 0 {
		return nil, errMovingKey
	}
	for _, step := range later {
		if key = step.passOn(key); key == nil {
			return nil, errHiddenInToken
		}
	}
	moved := *s
	moved.Fields = []*expr.Expr{key}
	if s.Plan.Allowed != nil {
		moved.Guarded = s.Guarded || len(later) > 0
	} else {
		// To compare stored values runs nothing of a stranger's, so an index or a source may do that in a view too.
		moved.Guarded = p.HasView && p.dropsRows && !key.IsPath()
	}
	return &moved, nil
}

// passOn returns what gives the value of a key in the rows that come out of the step, or nil if they do not have it.
func (s *Step) passOn(key *expr.Expr) *expr.Expr {
	if s.Reshapes() {
		return s.columnFor(key)
	}
	for path := range key.Paths {
		if s.Output == plan.ChangesFields && !s.leaves(path.Path) {
			return nil
		}
	}
	return key
}

// columnFor returns a key as it is read from the columns of a select, or nil.
func (s *Step) columnFor(key *expr.Expr) *expr.Expr {
	isKey := func(f *expr.Expr) bool {
		// The text is not enough: after another select, a path of the key reads a column, whose name may differ.
		return isSamePath(f, key) || f.ID() == key.ID() && slices.EqualFunc(slices.Collect(f.Paths), slices.Collect(key.Paths), isSamePath)
	}
	if i := slices.IndexFunc(s.Fields, isKey); i >= 0 {
		return expr.NewPath(key.Syntax(), field.Path{}.Under(s.Names[i]), "")
	}
	if key.Form != expr.OfCall || key.Cond != nil {
		return nil
	}
	call := *key
	call.Args = slices.Clone(key.Args)
	for i, arg := range key.Args {
		if arg.Needs&expr.Row == 0 {
			continue
		}
		if call.Args[i] = s.columnFor(arg); call.Args[i] == nil {
			return nil
		}
	}
	return &call
}

func isSamePath(a, b *expr.Expr) bool {
	return a.IsPath() && b.IsPath() && a.Mark == b.Mark && a.Path.String() == b.Path.String() && a.Restriction() == b.Restriction()
}

// leaves reports whether a step that changes fields leaves a path as it was.
func (s *Step) leaves(path field.Path) bool {
	if s.Keeps {
		kept := field.NewAllowList(s.Paths)
		_, narrowing, isKept := kept.Restrict(path)
		return isKept && (narrowing == "" || !s.Exposes) && !kept.HasIndexNear(path)
	}
	return !path.IsRoot() && !slices.ContainsFunc(s.Changed(), func(changed field.Path) bool {
		a, b := changed.Name()+".", path.Name()+"."
		return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) || changed.Head() == path.Head() && (changed.HasIndex() || path.HasIndex() || s.Cardinality == plan.AddsRows)
	})
}
