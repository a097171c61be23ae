package ruleindex

import (
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
)

// A requirement must be met for a condition not to be false. It is either
// one term, or a choice of alternatives, each of which is a list of requirements.
type requirement struct {
	term         *term
	alternatives [][]requirement
}

// A term is a simple test of one field that a table can look up: equality, a substring, a range or presence.
type term struct {
	termKey
	bucket *bucket // in the partition being built
}

type termKey struct {
	chain   int
	kind    kind
	folded  bool
	text    string // the string or substring, or the encoded key of any other value
	numbers interval[float64]
	texts   interval[string] // bounds as textKey returns them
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

func (c *term) isRange() bool {
	return c.kind == numberRange || c.kind == timeRange || c.kind == textRange
}

// isOpen reports whether a range has only one bound.
func (c *term) isOpen() bool {
	return c.numbers.low == allNumbers.low && c.texts.low == allTexts.low || c.numbers.high == allNumbers.high && c.texts.high == allTexts.high
}

// A FieldChain leads to the field of a test: it lists the field of each enclosing any(...), and then the test's own.
type FieldChain []*expr.Expr

// An extractor finds the requirements of conditions, and numbers their field chains.
type extractor struct {
	chains  []FieldChain
	numbers map[chainStep]int
}

type chainStep struct {
	from  int // the enclosing chain, or -1
	field string
}

func (r *extractor) chain(from int, f *expr.Expr) int {
	n, ok := r.numbers[chainStep{from, f.ID()}]
	if !ok {
		n = len(r.chains)
		r.numbers[chainStep{from, f.ID()}] = n
		r.chains = append(r.chains, FieldChain{f})
		if from >= 0 {
			r.chains[n] = slices.Concat(r.chains[from], r.chains[n])
		}
	}
	return n
}

// requirements appends those of c to all. inside is the chain of the enclosing any(...), or -1 if there is none.
func (r *extractor) requirements(all []requirement, c *expr.Cond, inside int) []requirement {
	if c.Guarded {
		return all // indexing it would read rows that the conditions before it have dropped
	}
	if c.Field != nil && c.Field.Needs&expr.Volatile != 0 {
		return all
	}
	switch c.Op {
	case plan.Not, plan.Func, expr.Compare:
	case plan.And:
		for _, operand := range c.Conds {
			all = r.requirements(all, operand, inside)
		}
	case plan.Or:
		alternatives := make([][]requirement, len(c.Conds))
		for i, operand := range c.Conds {
			alternatives[i] = r.requirementsOf(operand, inside)
			if len(alternatives[i]) == 0 {
				return all
			}
		}
		if len(alternatives) == 0 {
			return all // inside any(...), an empty or() is bad for a bad item, so it is not always false
		}
		return append(all, requirement{alternatives: alternatives})
	case plan.Any:
		return r.requirements(all, c.Conds[0], r.chain(inside, c.Field))
	default:
		switch terms := termsOf(c, r.chain(inside, c.Field)); len(terms) {
		case 0:
		case 1:
			return append(all, requirement{term: &terms[0]})
		default:
			alternatives, each := make([][]requirement, len(terms)), make([]requirement, len(terms))
			for i := range terms {
				each[i].term, alternatives[i] = &terms[i], each[i:i+1]
			}
			return append(all, requirement{alternatives: alternatives})
		}
	}
	return all
}

// requirementsOf returns the requirements of c, with all the ranges on one field merged into their intersection.
func (r *extractor) requirementsOf(c *expr.Cond, inside int) []requirement {
	ranges := map[[2]int]*term{}
	return slices.DeleteFunc(r.requirements(nil, c, inside), func(n requirement) bool {
		if n.term == nil || !n.term.isRange() {
			return false
		}
		first, ok := ranges[[2]int{n.term.chain, int(n.term.kind)}]
		if ok {
			first.numbers, first.texts = first.numbers.and(n.term.numbers), first.texts.and(n.term.texts)
		} else {
			ranges[[2]int{n.term.chain, int(n.term.kind)}] = n.term
		}
		return ok
	})
}
