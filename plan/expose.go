package plan

import "slices"

// Expose makes a view. Later steps, and the result, have only some paths of each row, which keeps its nesting.
// A later step that names another path is refused, and none runs on a row that an earlier step has dropped.
type Expose struct{ Paths []Path }

var exposeGrammar = pathsGrammar("expose", func(paths []Path) Operation { return Expose{paths} })

func (Expose) keyword() string { return "expose" }
func (Expose) properties() Properties {
	return properties(Stateless, IgnoresOrder, KeepsRows, ChangesFields)
}
func (e Expose) inputs() []Input                { return inputsOf(Exposed, e.Paths) }
func (e Expose) validate() error                { return needsOne(e.Paths, errNoField) }
func (e Expose) with(func(Expr) Expr) Operation { return Expose{slices.Clone(e.Paths)} }
func (e Expose) store(*encoder) storedStep      { return storedStep{Keys: mapped(e.Paths, Path.String)} }

func (e Expose) print(p *printer) {
	p.put("expose ")
	putAll(p, e.Paths)
}
