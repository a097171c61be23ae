package prefilter

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/internal/predicate"
)

// A shorter needle would be in most rows, and a longer one would rule out no more.
const (
	shortestNeedle = 3
	longestNeedle  = 32
)

// A needle is part of a literal that JSON can write as it is.
type needle struct {
	predicate.Literal
	probe
	isASCII bool
}

// newNeedle takes the longest such part. inNumbers says that a number may have the literal in its text.
func newNeedle(l predicate.Literal, inNumbers bool) (n needle, ok bool) {
	isCut := func(r rune) bool {
		return r < ' ' || r == '"' || r == '\\' || r == utf8.RuneError || r >= utf8.RuneSelf && l.IgnoreCase
	}
	longest := ""
	for part := range strings.FieldsFuncSeq(l.Text, isCut) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	if len(longest) < shortestNeedle {
		return n, false
	}
	l.Text = longest[max(len(longest)-longestNeedle, 0):] // ids often share their start
	isASCII := !strings.ContainsFunc(l.Text, func(r rune) bool { return r >= utf8.RuneSelf })
	return needle{l, newProbe(l.Text, inNumbers), isASCII}, true
}

// begins reports whether text begins with the needle. It must be at least as long.
func (n *needle) begins(text string) bool {
	text = text[:len(n.Text)]
	if text[0]|caseBit != n.Text[0]|caseBit {
		return false
	}
	return text == n.Text || n.IgnoreCase && strings.EqualFold(text, n.Text)
}

// foldedToASCII is all the other letters that fold together with one of ASCII: the long s, and the sign for kelvins.
const foldedToASCII = "\u017F\u212A"

// appendSpellings adds the ways of writing a character of the needle, apart from the plain one and \u.
func (n *needle) appendSpellings(all []string) []string {
	for _, r := range "/" + foldedToASCII {
		spelling := strings.ReplaceAll(string(r), "/", `\/`)
		if n.has(r) && !slices.Contains(all, spelling) {
			all = append(all, spelling)
		}
	}
	return all
}

func (n *needle) has(r rune) bool {
	if !n.IgnoreCase {
		return strings.ContainsRune(n.Text, r)
	}
	folded := casefold.Rune(r)
	return strings.ContainsFunc(n.Text, func(own rune) bool { return casefold.Rune(own) == folded })
}

// mayHave reports whether a \u escape may stand for some of the needle.
func (n *needle) mayHave(escape string) bool {
	code, err := strconv.ParseUint(escape[len(`\u`):], 16, 16)
	return err != nil || code >= utf8.RuneSelf && !n.isASCII || n.has(rune(code))
}

func endsNumeral(next byte) bool { return next == ',' || next == ' ' || next == '}' || next == ']' }

// showsItsDigits reports whether the numeral with which text ends has all the digits of its value's text, as 1e3 has not.
func showsItsDigits(text string) bool {
	start := len(text)
	for start > 0 && text[start-1]-'0' <= 9 {
		start--
	}
	if start == 0 || !inNumeral(text[start-1]) {
		return true
	}
	for start > 0 && inNumeral(text[start-1]) {
		start--
	}
	numeral := text[start:]
	return !jsontext.IsNumeral(numeral) || numtext.ShowsItsDigits(numeral)
}

func inNumeral(c byte) bool {
	return c-'0' <= 9 || c == '.' || c == '-' || c == '+' || c|caseBit == 'e'
}
