package plan

import (
	"slices"

	"github.com/winnow/winnow/internal/syntax"
)

// Keep removes all but some paths from each row, which keeps its nesting.
type Keep struct{ Paths []Path }

// Drop removes some paths from each row, however they are spelled there.
type Drop struct{ Paths []Path }

var (
	keepGrammar = pathsGrammar("keep", func(paths []Path) Operation { return Keep{paths} })
	dropGrammar = pathsGrammar("drop", func(paths []Path) Operation { return Drop{paths} })
)

// pathsGrammar is that of a step which has only a list of paths.
func pathsGrammar(keyword string, of func([]Path) Operation) grammar {
	return grammar{
		keyword: keyword,
		parse:   func(p *parser) Operation { return of(list(p, (*parser).target)) },
		load: func(d *decoder, s *storedStep) (Operation, error) {
			paths, err := syntax.ParseEach(take(&s.Keys), d.path)
			return of(paths), err
		},
	}
}

func (Keep) keyword() string { return "keep" }
func (Keep) properties() Properties {
	return properties(Stateless, IgnoresOrder, KeepsRows, ChangesFields)
}
func (k Keep) inputs() []Input                { return inputsOf(Kept, k.Paths) }
func (k Keep) validate() error                { return needsOne(k.Paths, errNoField) }
func (k Keep) with(func(Expr) Expr) Operation { return Keep{slices.Clone(k.Paths)} }
func (k Keep) store(*encoder) storedStep      { return storedStep{Keys: mapped(k.Paths, Path.String)} }

func (k Keep) print(p *printer) {
	p.put("keep ", afterKeyword(joined(k.Paths)))
}

func (Drop) keyword() string { return "drop" }
func (Drop) properties() Properties {
	return properties(Stateless, IgnoresOrder, KeepsRows, ChangesFields)
}
func (d Drop) inputs() []Input                { return inputsOf(Dropped, d.Paths) }
func (d Drop) validate() error                { return needsOne(d.Paths, errNoField) }
func (d Drop) with(func(Expr) Expr) Operation { return Drop{slices.Clone(d.Paths)} }
func (d Drop) store(*encoder) storedStep      { return storedStep{Keys: mapped(d.Paths, Path.String)} }

func (d Drop) print(p *printer) {
	p.put("drop ", afterKeyword(joined(d.Paths)))
}
