package function

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

var patternFunctions = []*Function{
	{
		Name:   "replace",
		Help:   "a string with each match replaced; $1 is the first group",
		Params: []Param{{Name: "s", Takes: Strings}, {Name: "pattern", Constant: String}, {Name: "with", Constant: String}},
		Gives:  semantics.KindString,
		Cost:   32,
		Bind:   bindReplace,
	},
	{
		Name:   "extract",
		Help:   "the first group of a match, or an object if groups have names",
		Params: []Param{{Name: "s", Takes: Strings}, {Name: "pattern", Constant: String}},
		Gives:  semantics.KindString,
		Cost:   24,
		Bind:   bindExtract,
	},
	{
		Name:   "pattern",
		Help:   "a message with its numbers, ids, addresses and times replaced by *",
		Params: []Param{{Name: "s", Takes: Strings}},
		Gives:  semantics.KindString,
		Cost:   32,
		Apply:  mask,
	},
}

// usualBounds is room on the stack for the start and end of each group of most patterns.
type usualBounds [48]int

func (b *usualBounds) of(p *predicate.Pattern) []int {
	n := 2 * len(p.Names)
	if n > len(b) {
		return make([]int, n)
	}
	return b[:n]
}

// A group has the numbers that a reference stands for. Several may share a name, and then the first that took part counts.
type group []int

func groupNamed(p *predicate.Pattern, name string) (g group) {
	for n, other := range p.Names {
		if other == name && name != "" {
			g = append(g, n)
		}
	}
	return g
}

// in returns the group's part of a text, given the bounds of a match.
func (g group) in(text string, bounds []int) (part string, tookPart bool) {
	for _, n := range g {
		if bounds[2*n] >= 0 {
			return text[bounds[2*n]:bounds[2*n+1]], true
		}
	}
	return "", false
}

type extractor struct {
	pattern *predicate.Pattern
	names   []string // the keys of the object, if it gives one
	groups  []group  // one for each name, or else the one that it gives
}

func bindExtract(f *Function, args []Argument) error {
	p, err := predicate.NewPattern(args[1].Constant.Str())
	if err != nil {
		return err
	}
	e := &extractor{pattern: p}
	for _, name := range p.Names {
		if name != "" && !slices.Contains(e.names, name) {
			e.names = append(e.names, name)
			e.groups = append(e.groups, groupNamed(p, name))
		}
	}
	if e.names == nil {
		e.groups = []group{{min(1, len(p.Names)-1)}}
	} else {
		f.Gives = semantics.KindObject
	}
	f.Instructions = p.Instructions
	f.Apply = e.apply
	return nil
}

func (e *extractor) apply(v semantics.Value, a *arena.Arena) semantics.Value {
	if v.Kind() != semantics.KindString {
		return Strings.refuse("extract", v)
	}
	var room usualBounds
	text, bounds := v.Str(), room.of(e.pattern)
	search := e.pattern.Search(text, a.Stop)
	found := search.Next(bounds)
	switch fault := a.Check(0); {
	case fault != nil:
		return semantics.Faulty(fault)
	case !found:
		return semantics.Value{}
	case e.names != nil:
		return e.object(text, bounds, a)
	}
	if part, tookPart := e.groups[0].in(text, bounds); tookPart {
		return semantics.BorrowedString(part)
	}
	return semantics.Value{}
}

func (e *extractor) object(text string, bounds []int, a *arena.Arena) semantics.Value {
	borrowed := 0 // groups may nest, so this can be many times the text
	for _, g := range e.groups {
		part, _ := g.in(text, bounds)
		borrowed += min(len(part), math.MaxInt-borrowed)
	}
	if fault := admitValues(a, 2*len(e.groups), borrowed); fault != nil {
		return semantics.Faulty(fault)
	}
	start := len(a.Values)
	for i, g := range e.groups {
		if part, tookPart := g.in(text, bounds); tookPart {
			a.Values = append(a.Values, semantics.String(e.names[i]), semantics.BorrowedString(part))
		}
	}
	return semantics.Record(a.Values[start:])
}

type replacer struct {
	pattern *predicate.Pattern
	with    []piece
}

// A piece of a replacement is a group, or else plain text.
type piece struct {
	group group
	text  string
}

func bindReplace(f *Function, args []Argument) error {
	p, err := predicate.NewPattern(args[1].Constant.Str())
	if err != nil {
		return err
	}
	with, err := parseReplacement(args[2].Constant.Str(), p)
	f.Instructions = p.Instructions
	f.Apply = (&replacer{p, with}).apply
	return err
}

func parseReplacement(with string, p *predicate.Pattern) (pieces []piece, err error) {
	for with != "" {
		var next piece
		switch dollar := strings.IndexByte(with, '$'); {
		case dollar < 0:
			next.text, with = with, ""
		case dollar > 0:
			next.text, with = with[:dollar], with[dollar:]
		case strings.HasPrefix(with, "$$"):
			next.text, with = "$", with[2:]
		default:
			next.group, with, err = cutReference(with, p)
		}
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, next)
	}
	return pieces, nil
}

// cutReference reads the $1, ${1} or ${name} that a text begins with.
func cutReference(text string, p *predicate.Pattern) (g group, rest string, err error) {
	end := jsontext.SkipDigits(text, 1)
	name := text[1:end]
	if strings.HasPrefix(text, "${") && strings.Contains(text, "}") {
		end = strings.IndexByte(text, '}') + 1
		name = text[2 : end-1]
	}
	if name == "" {
		return nil, "", fmt.Errorf("the replacement has a stray $ at %.20q; write $1 or ${name} for a group, or $$ for a dollar sign", text)
	}
	if n, err := strconv.ParseUint(name, 10, 16); err == nil && int(n) < len(p.Names) {
		return group{int(n)}, text[end:], nil
	}
	if g = groupNamed(p, name); g == nil {
		return nil, "", fmt.Errorf("the replacement has %.40q, but the pattern has no such group", text[:end])
	}
	return g, text[end:], nil
}

func (r *replacer) apply(v semantics.Value, a *arena.Arena) semantics.Value {
	if v.Kind() != semantics.KindString {
		return Strings.refuse("replace", v)
	}
	var room usualBounds
	text, bounds := v.Str(), room.of(r.pattern)
	out, copied, found := newBuilder(a), 0, false
	for search := r.pattern.Search(text, a.Stop); out.fault == nil && search.Next(bounds); {
		out.write(text[copied:bounds[0]])
		for _, p := range r.with {
			if p.group != nil {
				p.text, _ = p.group.in(text, bounds)
			}
			out.write(p.text)
		}
		copied, found = bounds[1], true
	}
	if !found && a.Check(0) == nil {
		return v
	}
	out.write(text[copied:])
	return out.value()
}

// A builder makes a string in the arena whose size is not known beforehand. After a fault, it writes no more.
type builder struct {
	arena *arena.Arena
	start int
	fault *semantics.Fault
}

func newBuilder(a *arena.Arena) builder { return builder{arena: a, start: len(a.Text)} }

func (b *builder) write(s string) {
	a := b.arena
	if b.fault == nil {
		b.fault = a.Admit(len(a.Text)-b.start+len(s), len(s))
	}
	if b.fault == nil {
		a.Text = append(mem.Grow(a.Text, len(s)), s...)
	}
}

func (b *builder) value() semantics.Value {
	if b.fault != nil {
		b.arena.Text = b.arena.Text[:b.start]
		return semantics.Faulty(b.fault)
	}
	return b.arena.StringFrom(b.start)
}
