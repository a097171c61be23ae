package diagnose

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/field"
)

var wholeRow = new(field.Field)

// A place is the value at a path, or each of its items. The zero place is a row of the input.
type place struct {
	path  *path
	items bool
}

// A path is a field that a query reads, traced back to the rows of the input.
type path struct {
	start   place
	field   *field.Field
	name    string     // as a field of the input
	inQuery bool       // and not only in rules
	tested  *ordering  // nil unless an ordering test reads it
	digits  *digitTest // nil unless a string test looks for digits in it

	probe       *exec.Probe
	occurs      atomic.Bool
	isAbandoned bool // it is no longer looked for
	isNamed     bool // by a hint
}

func newPath(start place, f *field.Field) *path {
	p := &path{start: start, field: f, name: f.String()}
	if start.path != nil {
		p.name = throughJSON(join(start.path.name, f.Path.String()), f)
	}
	return p
}

// isItsStart reports whether the field is ".".
func (p *path) isItsStart() bool { return p.field.IsPath() && p.field.Path.IsRoot() }

// isAbsent is false for a path inside an absent one, where the mistake lies further out.
func (p *path) isAbsent() bool {
	outer := p.start.path
	for outer != nil && outer.isItsStart() {
		outer = outer.start.path
	}
	return !p.occurs.Load() && (outer == nil || outer.occurs.Load())
}

func (p *path) abandon() {
	p.isAbandoned = true
	p.probe.Stop()
	if p.tested != nil {
		p.tested.probe.Stop()
	}
	if p.digits != nil {
		p.digits.probe.Stop()
	}
}

// isExplained reports whether a hint has accounted for the tests of the path.
func (p *path) isExplained() bool {
	return !p.occurs.Load() || p.tested != nil && p.tested.isNamed || p.digits != nil && p.digits.isNamed
}

// newProbe returns one of the input, which still lacks its See.
func (p *path) newProbe() *exec.Probe {
	var inner []exec.InnerField
	for ; p.start.path != nil; p = p.start.path {
		inner = append(inner, exec.InnerField{Field: p.field, OfItems: p.start.items})
	}
	slices.Reverse(inner)
	return &exec.Probe{Field: p.field, Inner: inner}
}

// unconverted returns a field without its first segments and without the readings around it, apart from json.
// It also reports whether there were no such readings.
func unconverted(f *field.Field, segments int) (text string, isAll bool) {
	converts := slices.ContainsFunc(f.Readings(), func(r field.Reading) bool { return r.Name != "json" })
	return throughJSON(f.Path.Suffix(segments).String(), f), !converts
}

// throughJSON puts the innermost json readings of a field around a path.
func throughJSON(path string, f *field.Field) string {
	for _, reading := range f.Readings() {
		if reading.Name != "json" {
			break
		}
		path = join("json("+path+")", reading.Then.String())
	}
	return path
}

func join(outer, path string) string {
	switch {
	case outer == "" || outer == ".":
		return path
	case path == ".":
		return outer
	case strings.HasPrefix(path, "[") || strings.HasPrefix(path, "."):
		return outer + path
	}
	return outer + "." + path
}
