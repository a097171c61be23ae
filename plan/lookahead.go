package plan

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/syntax"
)

// No word is reserved, so the parser looks a few tokens ahead to tell a keyword from a field of that name.

// atFieldNamed reports whether the keyword of a step, which comes next, begins a test.
func (p *parser) atFieldNamed(g grammar) bool {
	ahead := *p
	if g.keyword == whereGrammar.keyword && ahead.Keyword(g.keyword) && ahead.Keyword("not") && ahead.atOperator() && !ahead.atList() {
		return false // in "where not contains", the first release took not for the field
	}
	ahead = *p
	ahead.sum()
	return ahead.atOperator() || !g.takesIndexedIn && ahead.atList()
}

// atOperator reports whether an operator and its operand come next: "count > 5" is a test, and "sort in" is not.
func (p *parser) atOperator() bool {
	ahead := *p
	switch op, _ := ahead.operator(); {
	case op == "":
		return false
	case op == opIs || !syntax.IsWord(string(op[:1])):
		return true
	}
	return !ahead.continuesWord() && ahead.atOperand()
}

// continuesWord reports whether the word just read begins a path or a call, as in[0] does.
func (p *parser) continuesWord() bool {
	return p.Rest() != "" && strings.IndexByte(".[(", p.Rest()[0]) >= 0
}

// atOperand reports whether what comes next can only begin the right of a test.
func (p *parser) atOperand() bool {
	ahead := p.Cursor
	if ahead.Peek() == '-' {
		return !ahead.IsSpaceAt(ahead.Pos + 1)
	}
	if ahead.AtNumber() || ahead.AtValue() || strings.IndexByte(`"'[{:.(`, ahead.Peek()) >= 0 || ahead.Call(function.Datetime) {
		return true
	}
	word := ahead.Word()
	return strings.EqualFold(word, "now-") || word != "" && ahead.Adjacent("(")
}

// atList reports whether "in" or "not in" comes next, and then a bracket, with or without a space.
func (p *parser) atList() bool {
	ahead := *p
	op, _ := ahead.operator()
	return (op == In || op == NotIn) && ahead.Peek() == '['
}

// atNot reports whether the keyword comes next.
func (p *parser) atNot() bool {
	asKeyword, asField := p.Cursor, *p
	if !asKeyword.Keyword("not") {
		return false
	}
	asField.path()
	switch isLonger := asField.Pos > asKeyword.Pos; {
	case asField.Err != nil:
		return true
	case asField.atOperator():
		return false
	case isLonger:
		return asField.atList() // the first release negates not[0] in[1]
	}
	return !asField.atEndOfColumn()
}

var modifiers = []string{"as", "asc", "desc", "nulls", "natural", "ignorecase"}

// atEndOfColumn reports whether what comes next can only follow an expression, and so cannot begin one.
func (p *parser) atEndOfColumn() bool {
	if p.AtEnd() || strings.IndexByte(",|)^*/%+", p.Peek()) >= 0 {
		return true
	}
	ahead := *p
	return slices.Contains(modifiers, strings.ToLower(ahead.Word())) &&
		!ahead.continuesWord() && !ahead.atArithmetic() && !ahead.atOperator() && !ahead.atList()
}

// atArithmetic reports whether one of its operators comes next, and not a word that begins with "-".
func (p *parser) atArithmetic() bool {
	return strings.IndexByte("+*/%", p.Peek()) >= 0 || p.PeekWord() == "-"
}

// atStringAlone reports whether a string comes next that does not begin a test.
func (p *parser) atStringAlone() bool {
	if !p.AtString() {
		return false
	}
	ahead := *p
	ahead.Quoted()
	op, _ := ahead.operator()
	return op == "" && !ahead.atArithmetic()
}
