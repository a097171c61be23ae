package check

import (
	"errors"
	"fmt"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

var errNotAllowed = errors.New("is not allowed")

// allow applies a list, which may be nil, to the fields that are bound next.
func (p *Pipeline) allow(list *field.AllowList) {
	p.allowed, p.isUntrusted, p.hostAllowed = list, list != nil, list
	switch list {
	case p.reshapedBy:
		p.allowed = nil // the text made these columns from what it may read
	case p.widened.list:
		p.allowed = p.widened.with
	}
}

// sharedPath binds a path once for all the rules of a step.
func (p *Pipeline) sharedPath(path plan.Path, at place) (*expr.Expr, error) {
	isShared := p.rulePaths != nil && !at.inItem && p.allowed == nil
	if isShared && p.rulePaths[path.String()] != nil {
		return p.rulePaths[path.String()], p.spent.writePath(path.Parsed())
	}
	f, err := p.path(path, at)
	if err != nil {
		return nil, err
	}
	if isShared {
		p.rulePaths[path.String()] = f
	}
	return f, p.admit(f, at)
}

func (p *Pipeline) path(path plan.Path, at place) (*expr.Expr, error) {
	if at.inItem {
		return expr.NewPath(path, path.Parsed(), ""), p.spent.writePath(path.Parsed())
	}
	f := expr.NewPath(path, path.Parsed(), p.markOf(path.Parsed()))
	if p.hasInputMark(f.Path) {
		f.OrInputMark()
	}
	f.MayBeSeconds = p.fieldAt(f.Path).mayBeSeconds
	return f, p.spent.writePath(f.Path)
}

// admit refuses a path that is hidden, or that starts at the row and fits none of the known columns.
func (p *Pipeline) admit(path *expr.Expr, at place) error {
	for _, list := range []*field.AllowList{p.allowed, p.visible} {
		if list != nil && path.Mark == "" && !path.Restrict(list) {
			return notAllowed(path)
		}
	}
	switch {
	case at.inItem || p.weight(path) > 0:
		return nil
	case p.inStats:
		return fmt.Errorf("%s is no key of the groups, so it must stand inside an aggregate, as in max(%[1]s)", syntax.Brief(path.String(), 80))
	}
	return fmt.Errorf("no column can give %s, which an earlier step selected away: the columns here are %s",
		syntax.Brief(path.String(), 80), syntax.Brief(fmt.Sprintf("%q", p.Columns), 200))
}

func notAllowed(path fmt.Stringer) error {
	return fmt.Errorf("the field %s %w", syntax.Brief(path.String(), 80), errNotAllowed)
}

// enter binds the field of any, all, none or unnest, and applies the list for its items.
func (p *Pipeline) enter(written plan.Expr, at place) (*expr.Expr, error) {
	path, isPath := written.(plan.Path)
	if !isPath {
		f, err := p.field(written, at)
		p.allowed, p.visible = nil, nil
		return f, err
	}
	f, err := p.path(path, at)
	if err != nil {
		return nil, err
	}
	var inside *field.AllowList
	if p.allowed != nil && f.Mark == "" {
		inside = p.allowed.Within(f.Path)
	}
	if inside != nil {
		p.allowed = nil // the way to an allowed path is open
	}
	visible := p.enterView(f)
	err = p.admit(f, at)
	p.allowed, p.visible = inside, visible
	return f, err
}
