package ruleindex

import (
	"math"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A need is something without which a condition is false: a clue, or else all
// the needs of one of several ways.
type need struct {
	clue *clue
	ways [][]need
}

// A clue is what a table can look for among the candidates of a reach.
type clue struct {
	sought
	drawer *drawer // in the filing at hand
}

type sought struct {
	reach   int
	kind    kind
	folded  bool
	text    string // of a string or a needle; the key of another value
	numbers interval[float64]
	texts   interval[string] // of sort keys
}

type kind uint8

const (
	equalString kind = iota
	equalOther
	equalContainer
	prefix
	suffix
	infix
	numberRange
	textRange
	presence
)

func (c *clue) isRange() bool { return c.kind == numberRange || c.kind == textRange }

// isOpen reports whether a range has only one bound.
func (c *clue) isOpen() bool {
	return c.numbers.low == allNumbers.low && c.texts.low == allTexts.low || c.numbers.high == allNumbers.high && c.texts.high == allTexts.high
}

// A Reach is the field of a test, after that of each any(...) around it.
type Reach []*field.Field

// A reader finds the needs of conditions, and numbers their reaches.
type reader struct {
	reaches []Reach
	numbers map[reachStep]int
}

type reachStep struct {
	from  int // the reach before it, or -1
	field string
}

func (r *reader) reach(from int, f *field.Field) int {
	n, ok := r.numbers[reachStep{from, f.String()}]
	if !ok {
		n = len(r.reaches)
		r.numbers[reachStep{from, f.String()}] = n
		if r.reaches = append(r.reaches, Reach{f}); from >= 0 {
			r.reaches[n] = slices.Concat(r.reaches[from], r.reaches[n])
		}
	}
	return n
}

// needs appends those of c, which stands inside a reach, or at the row if that is -1.
func (r *reader) needs(all []need, c *check.Cond, inside int) []need {
	switch c.Op {
	case plan.Not, plan.Func:
	case plan.And:
		for _, part := range c.Conds {
			all = r.needs(all, part, inside)
		}
	case plan.Or:
		ways := make([][]need, len(c.Conds))
		for i, part := range c.Conds {
			if ways[i] = r.needsOf(part, inside); len(ways[i]) == 0 {
				return all
			}
		}
		if len(ways) == 0 {
			return all // inside any(...), even or() is bad for a bad item
		}
		return append(all, need{ways: ways})
	case plan.Any:
		return r.needs(all, c.Conds[0], r.reach(inside, c.Field))
	default:
		switch clues := cluesOf(c, r.reach(inside, c.Field)); len(clues) {
		case 0:
		case 1:
			return append(all, need{clue: &clues[0]})
		default:
			ways, each := make([][]need, len(clues)), make([]need, len(clues))
			for i := range clues {
				each[i].clue, ways[i] = &clues[i], each[i:i+1]
			}
			return append(all, need{ways: ways})
		}
	}
	return all
}

// needsOf returns those of c, with the ranges of each reach made one.
func (r *reader) needsOf(c *check.Cond, inside int) []need {
	ranges := map[[2]int]*clue{}
	return slices.DeleteFunc(r.needs(nil, c, inside), func(n need) bool {
		if n.clue == nil || !n.clue.isRange() {
			return false
		}
		first, ok := ranges[[2]int{n.clue.reach, int(n.clue.kind)}]
		if ok {
			first.numbers, first.texts = first.numbers.and(n.clue.numbers), first.texts.and(n.clue.texts)
		} else {
			ranges[[2]int{n.clue.reach, int(n.clue.kind)}] = n.clue
		}
		return ok
	})
}

// cluesOf returns clues of which a test needs one, or none if it has no such clues.
func cluesOf(c *check.Cond, reach int) (clues []clue) {
	of := func(k kind, text string) clue {
		if (c.IgnoreCase || c.Test.Literal.IgnoreCase) && k != equalOther && k != equalContainer {
			return clue{sought: sought{reach: reach, kind: k, folded: true, text: string(semantics.AppendFolded(nil, text))}}
		}
		return clue{sought: sought{reach: reach, kind: k, text: text}}
	}
	switch {
	case c.Test.ReadsNow():
	case c.Op == plan.Exists:
		return []clue{of(presence, "")}
	case c.Op.Orders():
		return rangeOf(c, reach)
	case c.Op == plan.Eq || c.Op == plan.In:
		clues = make([]clue, 0, len(c.Operands))
		for _, o := range c.Operands {
			v := o.Value
			if v.Kind() == semantics.KindString {
				var isTime bool
				clues = append(clues, of(equalString, v.Str()))
				if v, isTime = v.SpelledTime(); !isTime {
					continue
				}
			}
			key, _ := v.AppendKey(nil) // check has refused an operand with a fault
			if v.IsScalar() {
				clues = append(clues, of(equalOther, string(key)))
			} else {
				clues = append(clues, of(equalContainer, string(key)))
			}
		}
	case c.Op == plan.Matches:
		if c.Test.Literal.Text != "" {
			return []clue{of(infix, c.Test.Literal.Text)}
		}
	case c.Operands[0].Value.Str() != "":
		return []clue{of(needleKinds[c.Op], c.Operands[0].Value.Str())}
	}
	return clues
}

var needleKinds = map[plan.Op]kind{plan.StartsWith: prefix, plan.EndsWith: suffix, plan.Contains: infix}

var (
	allNumbers = interval[float64]{math.Inf(-1), math.Inf(1)}
	allTexts   = interval[string]{"", "\xFF"} // a sort key of a text begins lower
)

// rangeOf takes every bound as inclusive, and numbers as rounded, which keeps their order.
func rangeOf(c *check.Cond, reach int) []clue {
	r := sought{reach: reach, kind: textRange, numbers: allNumbers, texts: allTexts}
	for i, o := range c.Operands {
		isHigh := c.Op == plan.Lt || c.Op == plan.Le || i == 1
		switch {
		case o.Value.IsNaN():
			return nil
		case o.Kind() == semantics.KindNumber:
			f, _ := o.Value.Float()
			r.kind, r.numbers = numberRange, r.numbers.bounded(f, isHigh)
		default:
			r.texts = r.texts.bounded(string(semantics.Order{}.AppendKey(nil, o.Value)), isHigh)
		}
	}
	return []clue{{sought: r}}
}
