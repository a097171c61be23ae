package predicate

import (
	"regexp/syntax"
	"strings"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

// A Literal is text that is in every string that passes a test. It may be empty.
type Literal struct {
	Text       string
	IgnoreCase bool
}

func longestLiteral(re *syntax.Regexp) (longest Literal) {
	switch {
	case re.Op == syntax.OpLiteral:
		text, _, _ := strings.Cut(string(re.Rune), "\uFFFD") // which also matches a stray byte
		return Literal{text, re.Flags&syntax.FoldCase != 0}
	case re.Op == syntax.OpConcat || re.Op == syntax.OpCapture || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && re.Min > 0:
		for _, sub := range re.Sub {
			if literal := longestLiteral(sub); len(literal.Text) > len(longest.Text) {
				longest = literal
			}
		}
	}
	return longest
}

// NotInTexts returns a quick test that holds only of values of which
// AppendTexts gives nothing with the literal in it. It searches raw text whole.
func (l Literal) NotInTexts() func(semantics.Value) bool {
	inPlain, wanted := strings.Contains, l.Text
	if l.IgnoreCase {
		inPlain, wanted = rewriting(casefold.Append, inPlain), string(casefold.Append(nil, wanted))
	}
	inCoded := rewriting(jsontext.AppendUnescaped, inPlain)
	fitsInNumeral := strings.Trim(wanted, "0123456789+-.eE") == ""
	return func(v semantics.Value) bool {
		raw, in := v.Raw(), inPlain
		if jsontext.IsEscaped(raw) {
			in = inCoded
		}
		return raw != "" && !in(raw, wanted) && (!fitsInNumeral || showsItsNumbers(raw))
	}
}

// showsItsNumbers reports whether raw is sure to hold the text of each number in it, as 1.50 does and 1e3 does not.
func showsItsNumbers(raw string) bool {
	for numeral := range jsontext.Numerals(raw) {
		isInteger := jsontext.SkipDigits(numeral, numtext.SkipSign(numeral, 0)) == len(numeral)
		if !isInteger && !numtext.KeepsItsDigits(numeral) {
			return false
		}
	}
	return true
}
