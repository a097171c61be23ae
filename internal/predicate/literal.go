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

// FitsInNumeral reports whether the text of a number could contain the literal.
func (l Literal) FitsInNumeral() bool { return strings.Trim(l.Text, "0123456789+-.eE") == "" }

// NotInTexts returns a quick way to rule a value out. If it holds, no text that
// semantics.AppendTextsWithin gives for the value contains the literal. It searches
// raw JSON without parsing it, and never holds of any other value.
func (l Literal) NotInTexts() func(semantics.Value) bool {
	inPlain := strings.Contains
	wanted := l.Text
	if l.IgnoreCase {
		inPlain = rewriting(casefold.Append, inPlain)
		wanted = string(casefold.Append(nil, wanted))
	}
	inEscaped := rewriting(jsontext.AppendUnescaped, inPlain)
	fitsInNumeral := l.FitsInNumeral()
	return func(v semantics.Value) bool {
		raw := v.Raw()
		in := inPlain
		if jsontext.IsEscaped(raw) {
			in = inEscaped
		}
		return raw != "" && !in(raw, wanted) && (!fitsInNumeral || showsItsNumbers(raw))
	}
}

// showsItsNumbers reports whether raw is sure to contain each of its numbers as text() writes
// it. That is so of 1.50, which contains "1.5", and not of 1e3, which lacks "1000".
func showsItsNumbers(raw string) bool {
	for numeral := range jsontext.Numerals(raw) {
		if !numtext.ShowsItsDigits(numeral) {
			return false
		}
	}
	return true
}
