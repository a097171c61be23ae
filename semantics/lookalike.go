package semantics

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
)

// LookAlike returns the number or boolean that v only looks like, as "503" and MongoDB's
// {"$numberInt": "503"} look like 503. The two are unequal, but a query that compares
// them is probably a mistake, so the engine reports the row as bad.
func (v Value) LookAlike(ignoreCase bool) (Value, bool) {
	if v.form != formString {
		return v.wrappedNumber()
	}
	switch s := v.unsafeText(); {
	case s == "":
	case s[0]-'0' <= 9 || s[0] == '-':
		return numberLike(s)
	case s == "true" || ignoreCase && strings.EqualFold(s, "true"):
		return Bool(true), true
	case s == "false" || ignoreCase && strings.EqualFold(s, "false"):
		return Bool(false), true
	}
	return Value{}, false
}

// numberLike returns the number that s looks like. It accepts an exponent only in the
// form that numbers are written in, such as 1e+21, since 12e3 is more likely a hash.
func numberLike(s string) (Value, bool) {
	if !jsontext.IsNumeral(s) {
		return Value{}, false
	}
	n := numeral(s)
	if n.form == formFloat && strings.ContainsAny(s, "eE") && string(n.appendText(nil)) != s {
		return Value{}, false
	}
	return n, true
}

// MayBeUnordered reports whether an ordering test of v can be bad, against an
// operand that is a number, a string or a time.
func (v Value) MayBeUnordered(operand Kind) bool {
	switch kind := v.Kind(); {
	case kind == KindString && operand == KindNumber:
		return v.suggestsQuantity()
	case kind == KindString:
		return operand == KindTime || v.SpellsTime()
	case kind == KindNumber || kind == KindTime:
		return kind != operand && !v.IsNaN()
	default:
		return kind == KindObject || kind == KindBad
	}
}

// suggestsQuantity reports whether a string begins like a number, as "900ms" does, or reads as a number or a time.
func (v Value) suggestsQuantity() bool {
	if beginsWithNumber(v.unsafeText()) {
		return true
	}
	_, isNumber := parseNumber(v.unsafeText())
	return isNumber || v.SpellsTime()
}

func beginsWithNumber(s string) bool {
	s = strings.TrimLeft(s, " ")
	s = strings.TrimPrefix(s[numtext.SkipSign(s, 0):], ".")
	return s != "" && s[0]-'0' <= 9
}
