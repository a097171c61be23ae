package exec

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// A Probe looks at a field of each row until it is stopped, and changes nothing.
// Workers call its functions concurrently, and may do so for rows past a limit.
type Probe struct {
	// Sort is the step whose rows the probe sees. If it is nil, the probe sees those of the input.
	Sort *check.Step
	// Field starts at the row, and each of Inner at what the one before it reached.
	Field *expr.Expr
	Inner []InnerField
	// See is called if the field is there. The values are valid only during the call.
	See func(field.Result)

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

// Stop has the probe see no more rows. Any goroutine may call it.
func (p *Probe) Stop() { p.stopped.Store(true) }

// CanIgnore reports whether Ignore may be called: the probe must see what lies in the row's own text.
func (p *Probe) CanIgnore() bool { return p.Field.IsPath() && p.Inner == nil }

// Ignore lets the probe pass over values of some shapes, where that saves decoding them.
func (p *Probe) Ignore(shapes Shapes) { p.ignored.Store(uint64(shapes | otherShape)) }

// Ignores reports whether a shape has been given to Ignore.
func (p *Probe) Ignores(shape Shapes) bool { return Shapes(p.ignored.Load())&shape != 0 }

// A boundProbe is a Probe compiled for the layout of its rows.
type boundProbe struct {
	*Probe
	getter getter

	// Where the scanner notes the start of the path's value, of those on the way to it, and of its spellings with dotted keys.
	start            int // or -1, if it does not locate the path
	prefixes, dotted []int

	pathKey  string // the last key of the path
	innerKey string // the last key inside what the path reaches
}

// bind has the scanner locate no further path yet, since that would slow every row and most probes stop at the first.
func (p *Probe) bind(rows layout) *boundProbe {
	if rows.keys == nil || locates(rows.keys, p.Field.OnlyPath().Path) {
		return p.compile(rows)
	}
	rows.keys = nil
	p.unlocated = p.compile(rows)
	return p.unlocated
}

// compile adds the probe's path to the keys of the layout, if it has those.
func (p *Probe) compile(rows layout) *boundProbe {
	b := &boundProbe{Probe: p, getter: newGetter(p.Field, rows), start: -1, pathKey: lastKey(p.Field.OnlyPath().Path)}
	if b.getter.locator != nil {
		b.findMarks(rows.keys)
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

func (p *boundProbe) findMarks(keys *jsontext.Keys) {
	for _, segment := range p.Field.OnlyPath().Path.Segments() {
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

// pathsAfter returns the paths that follow the readings of a field.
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

// skipIdle drops the leading probes for which the scanner's notes show that a row has nothing.
// It runs for every row, so it calls nothing that is not inlined.
func skipIdle(probes []*boundProbe, r *row) []*boundProbe {
	if r.notes == nil {
		return probes
	}
	marks := r.notes.Bounds
	for i, p := range probes {
		if p.start < 0 || p.stopped.Load() {
			return probes[i:]
		}
		start := marks[p.start]
		if start == 0 && p.hasDetour(r.text, marks) || start != 0 && !p.Ignores(shapeOfText(r.text[start:marks[p.start+1]])) {
			return probes[i:]
		}
	}
	return nil
}

// hasDetour reports whether the path may reach something through an array or a dotted key.
func (p *boundProbe) hasDetour(text string, marks []int) bool {
	for _, prefix := range p.prefixes {
		if text[marks[prefix]] == '[' { // an unset mark is at the row's own brace
			return true
		}
	}
	for _, key := range p.dotted {
		if marks[key] != 0 {
			return true
		}
	}
	return false
}

// lacksKey reports whether a scanned row is sure not to have the field's last key. A search of its text costs far less than a walk.
func (p *boundProbe) lacksKey(r *row) bool {
	text, key := r.text, cmp.Or(p.innerKey, p.pathKey)
	if marks := r.notes.Bounds; p.start >= 0 && marks[p.start] != 0 {
		text, key = text[marks[p.start]:marks[p.start+1]], p.innerKey
	}
	return !strings.Contains(text, key) && !strings.Contains(text, `\u`)
}

func (p *boundProbe) show(r *row) {
	if r.notes != nil && p.lacksKey(r) {
		return
	}
	level := r.scratch.Level()
	v, many := p.getter.get(r)
	if v.Kind() != semantics.KindMissing {
		p.follow(field.Result{Value: v, Many: many}, p.Inner, &r.scratch)
	}
	r.scratch.Release(level)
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
