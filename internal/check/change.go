package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Table is the rows that a lookup picks from.
type Table struct {
	predicate.Table
	Rows  []semantics.Value
	Sizes []int // of the rows
	// Allowed is all that untrusted text may see of a row, if the step is such text.
	Allowed *field.AllowList
}

// widening is an untrusted text's list, and the same with the paths that the text has written.
type widening struct{ list, with *field.AllowList }

// bindOpened binds the path of an unnest. As with any(...), the way to an allowed path is open.
func (p *Pipeline) bindOpened(s *Step, written plan.Path) error {
	if err := p.admitChange(written); err != nil {
		return err
	}
	f, err := p.enter(written, place{})
	s.add(f, plan.Opened)
	return err
}

// admitChange refuses a path that a step cannot write, keep, drop or open.
func (p *Pipeline) admitChange(written plan.Path) error {
	path := written.Parsed()
	p.spent.changes += path.Len() + len(p.Columns)/256 // each change copies the list of columns
	switch {
	case path.IsRoot():
		return errors.New(`it takes a path inside the row, not "."`)
	case p.markOf(path) != "":
		return fmt.Errorf("%s travels beside the row, so it cannot be changed there", p.markOf(path))
	case p.spent.changes > maxChanges:
		return fmt.Errorf("the paths that the query sets, drops and unnests have more than %d segments in all", maxChanges)
	case p.allowed != nil && p.allowed.HasIndexNear(path): // another element could move to the place that is allowed
		return notAllowed(written)
	}
	return nil
}

func (p *Pipeline) bindRemoved(s *Step, in plan.Input) error {
	written := in.Expr.(plan.Path)
	changes := p.spent.changes
	if err := p.admitChange(written); err != nil {
		return err
	}
	if in.Role == plan.Kept && p.hasInputMark(written.Parsed()) {
		return fmt.Errorf("%s travels beside the row, so use select; for a key of the row, write [%[1]q]", written.Parsed().InputMark())
	}
	if in.Role == plan.Kept {
		p.spent.changes = changes // keep makes a new row, and adds no layer
	}
	f, err := p.path(written, place{})
	if err != nil {
		return err
	}
	s.Paths = append(s.Paths, written.Parsed())
	s.Keeps = in.Role == plan.Kept
	if p.Columns != nil && slices.ContainsFunc(p.Columns, func(column string) bool { return liesUnder(column, f.Path) }) && p.allowed == nil && p.view == nil && !s.Exposes {
		return nil
	}
	return p.admit(f, place{})
}

// liesUnder reports whether a column is the key that a path spells, or a dotted key under that.
func liesUnder(column string, path field.Path) bool {
	keys := path.FirstKeys()
	rest, isPrefix := strings.CutPrefix(column, keys[len(keys)-1])
	return len(keys) == path.Len() && isPrefix && (rest == "" || rest[0] == '.' && !path.Segments()[path.Len()-1].IsQuoted)
}

func (p *Pipeline) bindTarget(s *Step, written plan.Path) error {
	s.Target = written.Parsed()
	if s.Target.HasIndex() {
		return fmt.Errorf(`%.80s has an index, which cannot be set; a key of digits is written in quotes, as in ["0"]`, written)
	}
	if err := cmp.Or(p.admitChange(written), p.spent.writePath(s.Target)); err != nil {
		return err
	}
	if keys := s.Target.FirstKeys(); len(keys) == s.Target.Len() && p.Columns != nil && p.fields[s.Target.Name()].weight > 0 {
		if s.Target.Len() > 1 {
			s.Spelled = s.Target
		}
		s.Target = field.OfKey(s.Target.Name()) // a flat column stays flat
	}
	// Failing would tell what lies on the way.
	s.Overwrites = p.allowed != nil && s.Target.Len() > 1 && !p.allowed.Allows(s.Target.Prefix(1))
	return nil
}

// bindTable indexes the rows of a parameter by a path.
func (p *Pipeline) bindTable(s *Step, key plan.Path, rows plan.Param) error {
	s.Table = &Table{Allowed: s.Plan.Allowed}
	path := expr.NewPath(key, key.Parsed(), "")
	if s.Table.Allowed != nil && !path.Restrict(s.Table.Allowed) {
		return notAllowed(key)
	}
	if rows.Value().Kind() != semantics.KindArray {
		return fmt.Errorf("a table is a list of rows, and %.40s is %s", rows, rows.Value().Describe())
	}
	if err := cmp.Or(p.spent.useParam(rows), p.spent.writePath(path.Path)); err != nil {
		return err
	}
	hasKey, scratch := false, new(arena.Arena)
	for row := range rows.Value().Elements {
		place := len(s.Table.Rows)
		v, _ := path.Path.Walk(row, scratch)
		switch {
		case row.Kind() != semantics.KindObject:
			return fmt.Errorf("row %d of the table is %s, not an object", place+1, row.Describe())
		case v.Kind() == semantics.KindArray || v.Kind() == semantics.KindBad:
			return fmt.Errorf("in row %d of the table, %.80s goes through an array", place+1, key)
		}
		if first := s.Table.Add(v); first != place {
			return fmt.Errorf("rows %d and %d of the table have the same %.80s, %s", first+1, place+1, key, v.Describe())
		}
		size, _ := row.Size() // a parameter has no fault
		s.Table.Rows, s.Table.Sizes = append(s.Table.Rows, row), append(s.Table.Sizes, size)
		hasKey = hasKey || v.Kind() != semantics.KindMissing
	}
	if !hasKey && len(s.Table.Rows) > 0 {
		return fmt.Errorf("no row of the table has %.80s; the row's field comes before ==, and the table's after it", key)
	}
	return nil
}

// change notes what a step has done to the fields of its rows.
func (p *Pipeline) change(s *Step) (err error) {
	p.IsChanged = true
	p.follow(s)
	if s.Keeps {
		p.removeColumns(func(column string) bool { return !s.keepsColumn(column) })
	} else {
		p.removeColumns(func(column string) bool {
			return slices.ContainsFunc(s.Paths, func(path field.Path) bool { return liesUnder(column, path) })
		})
	}
	if s.Exposes {
		p.openView(s)
	}
	if s.Target.IsRoot() {
		return nil
	}
	if p.view != nil && !p.view.Allows(s.Target) {
		p.view = p.view.With(s.Target)
	}
	value, key := p.knownOf(s.Fields[0]), s.Target.Keys()[0]
	if s.Table != nil {
		value = known{weight: 1}
	}
	p.spent.columns++
	if p.rowWeight, err = p.addWeight(max(p.rowWeight, 1), value.weight); err != nil {
		return err
	}
	p.removeColumns(func(column string) bool { return column != key && liesUnder(column, s.Target) })
	if p.Columns != nil && p.fields[key].weight == 0 {
		p.Columns = append(slices.Clip(p.Columns), key)
	}
	if old := p.fields[key]; s.Target.Len() > 1 {
		value = known{value.weight + max(old.weight, 1), value.mayBeSeconds || old.mayBeSeconds}
	}
	fields := map[string]known{}
	maps.Copy(fields, p.fields)
	fields[key] = value
	p.fields = fields
	p.widen(s)
	return nil
}

func (p *Pipeline) removeColumns(isGone func(column string) bool) {
	if !slices.ContainsFunc(p.Columns, isGone) {
		return
	}
	p.fields = maps.Clone(p.fields)
	p.Columns = slices.DeleteFunc(slices.Clone(p.Columns), func(column string) bool {
		if isGone(column) {
			delete(p.fields, column)
		}
		return p.fields[column].weight == 0
	})
}

// widen lets untrusted text read what it has written. Once anything else has written, it may read only what it was allowed.
func (p *Pipeline) widen(s *Step) {
	list := s.Plan.Allowed
	if list != p.reshapedBy {
		p.reshapedBy = nil
	}
	if list != p.widened.list || list == nil {
		p.widened = widening{list, list}
	}
	// A longer path would let the dotted keys on its way be read, though they lie beside what is allowed.
	if list == nil || list.Allows(s.Target) {
		return
	}
	written := []field.Path{s.Target}
	if s.Table != nil {
		written = nil
		for _, path := range list.Paths() {
			written = append(written, s.Target.Join(path))
		}
	}
	p.widened.with = p.widened.with.With(written...)
}
