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
	p.allowed = list
	if list == p.reshapedBy {
		p.allowed = nil // the text made these columns from what it may read
	}
}

// field binds an expression that starts at the row, or else at an item of any, all or none.
func (p *Pipeline) field(written plan.Expr, atRow bool) (*expr.Expr, error) {
	path, isPath := written.(plan.Path)
	isShared := isPath && p.rulePaths != nil && atRow && p.allowed == nil
	if isShared && p.rulePaths[path.String()] != nil {
		f := p.rulePaths[path.String()]
		return f, p.spent.write(f.LeastLength())
	}
	f, err := p.bindExpr(written, atRow)
	if err != nil {
		return nil, err
	}
	if isShared {
		p.rulePaths[path.String()] = f
	}
	return f, p.admit(f, atRow)
}

func (p *Pipeline) bindExpr(written plan.Expr, atRow bool) (*expr.Expr, error) {
	f, err := expr.Bind(written)
	if err != nil {
		return nil, err
	}
	if atRow {
		for path := range f.Paths {
			path.Mark = p.markOf(path.Path)
		}
	}
	return f, p.spent.write(f.LeastLength())
}

// admit refuses a path in f that is hidden, or that starts at the row and fits none of the known columns.
func (p *Pipeline) admit(f *expr.Expr, atRow bool) error {
	for path := range f.Paths {
		if p.allowed != nil && path.Mark == "" && !path.Restrict(p.allowed) {
			return fmt.Errorf("the field %s %w", syntax.Brief(path.String(), 80), errNotAllowed)
		}
		if atRow && p.weight(path) == 0 {
			return fmt.Errorf("no column can give %s, which an earlier step selected away: the columns here are %s",
				syntax.Brief(path.String(), 80), syntax.Brief(fmt.Sprintf("%q", p.Columns), 200))
		}
	}
	return nil
}

// enter binds the field of any, all or none, and applies the list for its items.
func (p *Pipeline) enter(written plan.Expr, atRow bool) (*expr.Expr, error) {
	f, err := p.bindExpr(written, atRow)
	if err != nil {
		return nil, err
	}
	var inside *field.AllowList
	if p.allowed != nil && f.IsPath() && f.Mark == "" {
		inside = p.allowed.Within(f.Path)
	}
	if inside != nil {
		p.allowed = nil // the way to an allowed path is open
	}
	err = p.admit(f, atRow)
	p.allowed = inside
	return f, err
}
