package prefilter

import (
	"strings"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// mostNeedles bounds the searches of each line. Many more would cost what a scan does.
const mostNeedles = 4

// needlesOf returns needles of which a row must have one for c to be true, or nil.
func needlesOf(c *expr.Cond) (needles []needle) {
	switch {
	case c.Text != nil:
		return nil // the time that untrusted text takes must not show what its hidden fields hold
	case c.Op == plan.And:
		for _, part := range c.Conds {
			if others := needlesOf(part); rarity(others) > rarity(needles) {
				needles = others
			}
		}
		return needles
	case c.Op == plan.Or:
		return ofEach(c.Conds, needlesOf)
	case c.Op == plan.Any && readsText(c.Field):
		return needlesOf(c.Conds[0])
	case c.Test.Predicate == nil || c.Op == expr.Compare:
		return nil
	case readsText(c.Field) && hasVectors: // without them, a search costs what a scan does, and saves only the work of text()
		return ofTest(c, false)
	case c.Field.Calls(function.Text) && c.Field.Then.Len() == 0 && readsText(c.Field.Args[0]):
		return ofTest(c, true)
	}
	return nil
}

// readsText reports whether e gives only values that lie in the text of the row.
func readsText(e *expr.Expr) bool { return e.IsPath() && e.Needs == expr.Row }

// rarity guesses how few rows have one of some needles.
func rarity(needles []needle) int {
	if needles == nil {
		return 0
	}
	shortest := longestNeedle
	for i := range needles {
		shortest = min(shortest, len(needles[i].Text))
	}
	return shortest*mostNeedles - len(needles)
}

// ofEach returns the needles of all of some choices, if each has some.
func ofEach[T any](choices []T, needlesOf func(T) []needle) (all []needle) {
	for _, choice := range choices {
		needles := needlesOf(choice)
		if all = append(all, needles...); needles == nil || len(all) > mostNeedles {
			return nil
		}
	}
	return all
}

// ofTest takes a test of a path, or of its text.
func ofTest(c *expr.Cond, isText bool) []needle {
	ofString := func(l predicate.Literal) []needle { return ofLiteral(l, isText && l.FitsInNumeral()) }
	if c.Op != plan.Eq && c.Op != plan.In {
		return ofString(c.Test.Literal)
	}
	return ofEach(c.Operands, func(o predicate.Operand) []needle {
		switch o.Kind() {
		case semantics.KindString:
			return ofString(predicate.Literal{Text: o.Value.Str(), IgnoreCase: c.IgnoreCase})
		case semantics.KindNumber:
			return ofInteger(o.Value)
		}
		return nil
	})
}

func ofInteger(v semantics.Value) []needle {
	text := semantics.ReadText(v).Str()
	digits := strings.TrimPrefix(text, "-")
	if strings.Trim(digits, "0123456789") != "" || !semantics.Equal(semantics.Raw(text), v) {
		return nil
	}
	return ofLiteral(predicate.Literal{Text: digits}, true)
}

func ofLiteral(l predicate.Literal, inNumbers bool) []needle {
	if n, ok := newNeedle(l, inNumbers); ok {
		return []needle{n}
	}
	return nil
}
