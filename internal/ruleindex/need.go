package ruleindex

import (
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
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
	timeRange
	textRange
	presence
)

func (c *clue) isRange() bool {
	return c.kind == numberRange || c.kind == timeRange || c.kind == textRange
}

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
	n, ok := r.numbers[reachStep{from, f.ID()}]
	if !ok {
		n = len(r.reaches)
		r.numbers[reachStep{from, f.ID()}] = n
		if r.reaches = append(r.reaches, Reach{f}); from >= 0 {
			r.reaches[n] = slices.Concat(r.reaches[from], r.reaches[n])
		}
	}
	return n
}

// needs appends those of c, which stands inside a reach, or at the row if that is -1.
func (r *reader) needs(all []need, c *check.Cond, inside int) []need {
	if c.Guarded {
		return all // the index would look for its needs in every row
	}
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
