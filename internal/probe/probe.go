// Package probe lets the command look at the fields of rows as a run takes them, for its hints.
package probe

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// A Probe looks at a field of each row until it is stopped, and changes nothing.
// Workers call its functions concurrently, and may do so for rows past a limit.
type Probe struct {
	// Sort is the step whose rows the probe sees. If it is nil, the probe sees those of the input.
	Sort *check.Step
	// Field starts at the row, and each of Inner at what the one before it reached. Each reads one path.
	Field *expr.Expr
	Inner []InnerField
	// See is called if the field is there. The values are valid only during the call.
	See func(field.Result)
	// NeedsEveryRow keeps a prefilter from passing over rows. Any other probe is sure to see only the start of the input.
	NeedsEveryRow bool

	stopped atomic.Bool
	ignored atomic.Uint64

	unlocated *boundProbe // the probe as bound, while the scanner could locate its path and does not
	outlasted int         // bytes of input, in that time
}

// An InnerField is a field of a value, as after select, or else of each of its items, as inside any(...).
type InnerField struct {
	*expr.Expr
	OfItems bool
}

func (p *Probe) path() field.Path { return p.Field.OnlyPath().Path }

// Stop has the probe see no more rows. Any goroutine may call it.
func (p *Probe) Stop() { p.stopped.Store(true) }

// CanIgnore reports whether Ignore may be called: the probe must see what lies in the row's own text.
func (p *Probe) CanIgnore() bool { return p.Field.IsPath() && p.Inner == nil }

// Ignore lets the probe pass over values of some shapes, where that saves decoding them.
func (p *Probe) Ignore(shapes Shapes) { p.ignored.Store(uint64(shapes | otherShape)) }

// Ignores reports whether a shape has been given to Ignore.
func (p *Probe) Ignores(shape Shapes) bool { return Shapes(p.ignored.Load())&shape != 0 }

// A boundProbe is a Probe compiled for the scope of its rows.
type boundProbe struct {
	*Probe
	getter eval.Getter

	// Where the scanner records the start of the path's value, of those on the way to it, and of its spellings with dotted keys.
	start            int // or -1, if it does not locate the path
	prefixes, dotted []int

	pathKey  string // the last key of the path
	innerKey string // the last key inside what the path reaches
}

// bind has the scanner locate no further path yet, since that would slow every row and most probes stop at the first.
func (p *Probe) bind(scope eval.Scope) *boundProbe {
	if scope.Keys == nil || locates(scope.Keys, p.path()) {
		return p.compile(scope)
	}
	scope.Keys = nil
	p.unlocated = p.compile(scope)
	return p.unlocated
}

// compile adds the probe's path to the keys of the scope, if it has those.
func (p *Probe) compile(scope eval.Scope) *boundProbe {
	b := &boundProbe{Probe: p, getter: eval.NewGetter(p.Field, scope), start: -1, pathKey: lastKey(p.path())}
	if b.getter.UsesOffsets() {
		b.findBounds(scope.Keys)
	}
	inner := pathsAfter(p.Field)
	for _, f := range p.Inner {
		inner = append(append(inner, f.OnlyPath().Path), pathsAfter(f.Expr)...)
	}
	b.innerKey = lastKey(inner...)
	return b
}

func locates(keys *jsontext.Keys, path field.Path) bool {
	for _, key := range path.Keys() {
		if keys != nil {
			keys = keys.Find(key)
		}
	}
	return keys != nil
}

func (p *boundProbe) findBounds(keys *jsontext.Keys) {
	for _, segment := range p.path().Segments() {
		if p.start >= 0 {
			p.prefixes = append(p.prefixes, p.start)
		}
		for _, key := range segment.Keys[1:] {
			p.dotted = append(p.dotted, keys.Add(key).Start())
		}
		keys = keys.Add(segment.Keys[0])
		p.start = keys.Start()
	}
}

// pathsAfter returns the paths that follow the functions of a field.
func pathsAfter(f *expr.Expr) (paths []field.Path) {
	for ; !f.IsPath(); f = f.Args[0] {
		paths = slices.Insert(paths, 0, f.Then)
	}
	return paths
}

// lastKey returns the last key in some paths that only a \u escape could spell in another way, or "".
func lastKey(paths ...field.Path) (key string) {
	for _, path := range paths {
		for _, s := range path.Segments() {
			if !s.IsIndex && syntax.IsWord(s.Keys[0]) {
				key = s.Keys[0]
			}
		}
	}
	return key
}

// skipIdle drops the leading probes for which the field offsets show that a row has nothing.
// It runs for every row, so it calls nothing that is not inlined.
func skipIdle(probes []*boundProbe, r *row.Row) []*boundProbe {
	if r.Offsets == nil {
		return probes
	}
	bounds := r.Offsets.Bounds
	for i, p := range probes {
		if p.start < 0 || p.stopped.Load() {
			return probes[i:]
		}
		start := bounds[p.start]
		if start == 0 && p.hasDetour(r.Text, bounds) || start != 0 && !p.Ignores(shapeOfText(r.Text[start:bounds[p.start+1]])) {
			return probes[i:]
		}
	}
	return nil
}

// hasDetour reports whether the path may reach something through an array or a dotted key.
func (p *boundProbe) hasDetour(text string, bounds []int) bool {
	for _, prefix := range p.prefixes {
		if text[bounds[prefix]] == '[' { // an unset bound is at the row's own brace
			return true
		}
	}
	for _, key := range p.dotted {
		if bounds[key] != 0 {
			return true
		}
	}
	return false
}

// lacksKey reports whether a scanned row is sure not to have the field's last key. A search of its text costs far less than a walk.
func (p *boundProbe) lacksKey(r *row.Row) bool {
	text, key := r.Text, cmp.Or(p.innerKey, p.pathKey)
	if bounds := r.Offsets.Bounds; p.start >= 0 && bounds[p.start] != 0 {
		text, key = text[bounds[p.start]:bounds[p.start+1]], p.innerKey
	}
	return !strings.Contains(text, key) && !strings.Contains(text, `\u`)
}

func (p *boundProbe) show(r *row.Row) {
	if r.Offsets != nil && p.lacksKey(r) {
		return
	}
	level := r.Arena.Level()
	v, many := p.getter.Get(r)
	if v.Kind() != semantics.KindMissing {
		p.follow(field.Result{Value: v, Many: many}, p.Inner, &r.Arena)
	}
	r.Arena.Release(level)
}

func (p *Probe) follow(reached field.Result, rest []InnerField, s *arena.Arena) {
	switch {
	case reached.Value.Kind() == semantics.KindMissing:
	case len(rest) == 0:
		p.See(reached)
	case rest[0].OfItems:
		for item := range reached.Items {
			p.follow(rest[0].of(item, s), rest[1:], s)
		}
	default:
		p.follow(rest[0].of(reached.Value, s), rest[1:], s)
	}
}

func (f InnerField) of(v semantics.Value, s *arena.Arena) field.Result {
	v, many := f.OnlyPath().Path.Walk(v, s)
	v, many = f.Convert(v, many, s)
	return field.Result{Value: v, Many: many}
}
