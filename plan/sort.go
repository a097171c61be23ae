package plan

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// Sort orders the rows by one key. Consecutive sorts are one ordering, the first one primary.
type Sort struct {
	Key   Expr
	Order semantics.Order
}

var sortGrammar = grammar{keyword: "sort", takesIndexedIn: true, parse: parseSort, repeats: true, load: loadSort}

// ParseSort reads what follows the word sort. An empty text gives an empty plan.
func ParseSort(text string) (Plan, error) { return Names{}.ParseSort(text) }

// ParseSort is the package's [ParseSort], with these names.
func (n Names) ParseSort(text string) (Plan, error) {
	return parse(n.parser(text), `"asc", "desc", "nulls", "," or the end`, func(p *parser) Plan {
		if p.AtEnd() {
			return nil
		}
		return p.appendSteps(nil, sortGrammar)
	})
}

func parseSort(p *parser) Operation {
	if ahead := *p; ahead.Keyword("by") && ahead.IsSpaceAt(ahead.Pos) && !ahead.atEndOfColumn() {
		p.Word()
	}
	startsWithMinus := p.Peek() == '-'
	s := Sort{Key: p.expr()}
	isNegated := startsWithMinus && precedenceOf(s.Key) == ofNegation
	hasDirection := isNegated
	if isNegated {
		s.Key, s.Order.Descending = s.Key.(Call).Args[0], true
	}
	for hasNulls := false; ; {
		switch {
		case !hasDirection && p.Keyword("asc"):
			hasDirection = true
		case !hasDirection && p.Keyword("desc"):
			hasDirection, s.Order.Descending = true, true
		case isNegated && slices.Contains([]string{"asc", "desc"}, strings.ToLower(p.PeekWord())):
			p.FailAt(p.Pos, "the - before the key already means desc")
			return s
		case !hasNulls && p.Keyword("nulls"):
			hasNulls, s.Order.NullsFirst = true, p.Keyword("first")
			if !s.Order.NullsFirst && !p.Keyword("last") {
				p.Expected(`"first" or "last"`)
			}
		case !s.Order.Natural && p.Keyword("natural"):
			s.Order.Natural = true
		case !s.Order.IgnoreCase && p.Keyword("ignorecase"):
			s.Order.IgnoreCase = true
		default:
			return s
		}
	}
}

func loadSort(d *decoder, s *storedStep) (Operation, error) {
	order := semantics.Order{Natural: take(&s.Natural), IgnoreCase: take(&s.IgnoreCase)}
	if s.Direction == "asc" || s.Direction == "desc" {
		order.Descending = take(&s.Direction) == "desc"
	}
	if s.Nulls == "first" || s.Nulls == "last" {
		order.NullsFirst = take(&s.Nulls) == "first"
	}
	key, err := d.parser(take(&s.Key)).wholeField()
	return Sort{key, order}, err
}

func (Sort) keyword() string { return "sort" }

func (Sort) properties() Properties {
	return properties(Blocking, SetsOrder, KeepsRows, SameFields)
}

func (s Sort) inputs() []Input                       { return []Input{{Role: SortKey, Expr: s.Key}} }
func (Sort) validate() error                         { return nil }
func (s Sort) with(change func(Expr) Expr) Operation { return Sort{change(s.Key), s.Order} }

func (s Sort) print(p *printer) {
	p.put("sort ")
	key := textOf(s.Key)
	// A leading - would be taken for desc, and "by" for the keyword. A test would take the modifiers for its own.
	_, isPath := s.Key.(Path)
	if precedenceOf(s.Key) == ofNegation || IsCondition(s.Key) || !isPath && strings.EqualFold(syntax.LeadingWord(key), "by") {
		key = "(" + key + ")"
	}
	p.put(key)
	if s.Order.Descending {
		p.put(" desc")
	}
	if s.Order.NullsFirst {
		p.put(" nulls first")
	}
	if s.Order.Natural {
		p.put(" natural")
	}
	if s.Order.IgnoreCase {
		p.put(" ignorecase")
	}
}

func (s Sort) store(*encoder) storedStep {
	stored := storedStep{storedCond: storedCond{Key: textOf(s.Key), Natural: s.Order.Natural, IgnoreCase: s.Order.IgnoreCase}, Direction: "asc"}
	if s.Order.Descending {
		stored.Direction = "desc"
	}
	if s.Order.NullsFirst {
		stored.Nulls = "first"
	}
	return stored
}
