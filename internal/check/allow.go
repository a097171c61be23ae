package check

import (
	"errors"
	"fmt"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
)

var errNotAllowed = errors.New("is not allowed")

// allow applies a list, which may be nil, to the fields that are resolved next.
func (p *Pipeline) allow(list *field.AllowList) {
	p.allowed = list
	if list == p.reshapedBy {
		p.allowed = nil // the text made these columns from what it may read
	}
}

// restrict returns f as it reads under the list that applies.
func (p *Pipeline) restrict(f *field.Field) (*field.Field, error) {
	if p.allowed == nil || f.Mark != "" {
		return f, nil
	}
	restricted, ok := p.allowed.Restrict(f)
	if !ok {
		return nil, fmt.Errorf("the field %s %w", syntax.Brief(f.Path.String(), 80), errNotAllowed)
	}
	return restricted, nil
}

// enter resolves the field of any, all or none, and applies the list for its items.
func (p *Pipeline) enter(key string, atRow bool) (*field.Field, error) {
	f, err := p.parse(key, atRow)
	if err != nil {
		return nil, err
	}
	var inside *field.AllowList
	if p.allowed != nil && f.Mark == "" {
		inside = p.allowed.Within(f)
	}
	if inside != nil {
		p.allowed = nil // the way to an allowed path is open
	}
	f, err = p.admit(f, atRow)
	p.allowed = inside
	return f, err
}
