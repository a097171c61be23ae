package check

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// Allow refuses a pipeline that reads any path of the source that is not at or
// under one of the allowed paths.
func (p Pipeline) Allow(paths []string) error {
	var allowed allowList
	for _, path := range paths {
		f, err := field.ParsePath(path)
		if err != nil {
			return fmt.Errorf("allowed path: %w", err)
		}
		allowed = append(allowed, f.Path)
	}
	for _, s := range p.Steps {
		if err := allowed.step(s); err != nil {
			return err
		}
		if s.Reshapes() {
			break // later steps see only columns made from what was allowed
		}
	}
	return nil
}

// allowList holds paths from some scope. An empty path allows everything in it.
type allowList []field.Path

// within returns what is allowed inside the values that f's path reaches.
func (a allowList) within(f *field.Field) (inside allowList) {
	for _, allowed := range a {
		// any(...) goes through every element, so one that is allowed does not open the others.
		if rest, ok := f.Path.Inside(allowed); ok && !rest.BeginsWithIndex() {
			inside = append(inside, rest)
		}
	}
	return inside
}

func (a allowList) field(f *field.Field) error {
	if f == nil || f.Mark != "" || slices.ContainsFunc(a.within(f), field.Path.IsRoot) {
		return nil
	}
	return notAllowed(f)
}

func notAllowed(f *field.Field) error {
	return fmt.Errorf("the field %s is not allowed", syntax.Brief(f.Path.String(), 80))
}

func (a allowList) step(s *Step) error {
	for _, f := range s.Reads() {
		if err := a.field(f); err != nil {
			return err
		}
	}
	for _, c := range s.Conds() {
		if err := a.cond(c); err != nil {
			return err
		}
	}
	return nil
}

func (a allowList) cond(c *Cond) error {
	if c.Op == plan.Any && c.Field.IsPath() && !c.Field.Path.IsRoot() && c.Field.Mark == "" {
		// Going into items is allowed on the way to items.sku.
		if a = a.within(c.Field); len(a) == 0 {
			return notAllowed(c.Field)
		}
	} else if err := a.field(c.Field); err != nil {
		return err
	} else if c.Op == plan.Any {
		return nil
	}
	for _, inner := range c.Conds {
		if err := a.cond(inner); err != nil {
			return err
		}
	}
	return nil
}
