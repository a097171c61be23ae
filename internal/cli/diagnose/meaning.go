package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// A meaning is something that text may stand for, and that has an order of its own.
type meaning struct {
	name    string
	matches func(text string) bool
	// isOrdered, if it is set, reports whether some matching texts come in the right order as they are.
	isOrdered func(texts []string) bool
	// advice, with FIELD for the field, serves where no conversion reads the texts.
	advice string
}

const (
	month      = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`
	weekday    = `((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?`
	namedMonth = weekday + `(\d\d?(st|nd|rd|th)?[ /-]` + month + `\b|` + month + `\.? +\d).*`
	yearLast   = `(\d\d?[/.-]\d\d?[/.-](19|20)\d\d|\d\d?/\d\d?/\d\d)([ ,T].*)?`
	unpadded   = `\d{4}[/-](\d[/-]\d\d?|\d\d[/-]\d)([ T].*)?|\d:\d\d(:\d\d)?`
	otherZone  = `\d{4}[/-]\d\d[/-]\d\d[ T]\d\d?:\d\d.*`
	halfDay    = `\d\d?:\d\d(:\d\d)? ?[ap]m`
)

var (
	isOtherTime     = pattern(namedMonth, yearLast, unpadded, otherZone, halfDay)
	isOtherDuration = pattern(`(\d+(\.\d+)? ?(ms|s|m|h|d|w|(sec|second|min|minute|hour|day|week)s?) ?)+`)
)

// meanings has the likelier one first, for texts that two of them match.
var meanings = []meaning{
	{name: "numbers", matches: func(text string) bool { return functionFor(text) == "number" }, isOrdered: haveOneWidth},
	{name: "durations", matches: func(text string) bool {
		return functionFor(text) == "duration" || isOtherDuration(text) && !strings.HasSuffix(text, "M")
	}},
	{name: "sizes", matches: pattern(`\d+(\.\d+)? ?([kmgtp]i?b?|b|bytes?)`), advice: "; use bytes(FIELD)"},
	{name: "amounts", matches: pattern(`[$€£¥] ?-?[\d,]+(\.\d+)?`, `-?\d+(\.\d+)? ?%`, `-?\d{1,3}(,\d{3})*(\.\d+)?`)},
	{name: "times", matches: isTime, isOrdered: allSpellTimes, advice: "; use parse_time(FIELD, LAYOUT)"},
	{name: "addresses", matches: isAddress, advice: addNatural},
	{name: "versions", matches: pattern(`v\d+`, `v?\d+(\.\d+)+([-+][\w.+-]+)?`), advice: addNatural},
	{name: "level names", matches: isLevel, advice: "; use severity(FIELD)"},
}

const addNatural = "; to order the numbers in them by value, add natural"

// isLevel is true of the names that severity reads.
func isLevel(text string) bool {
	severity, _ := function.Named("severity").With([]function.Argument{{}}) // it needs no scale
	return severity.Apply(semantics.String(text), nil).Kind() == semantics.KindNumber
}

func isTime(text string) bool {
	return canRead("datetime", semantics.String(text)) || isOtherTime(text)
}

// pattern matches a whole text, in any letter case. It is compiled on first use, since most runs never need it.
func pattern(alternatives ...string) func(text string) bool {
	compiled := lazyregexp.New(`(?i)^(?:` + strings.Join(alternatives, "|") + `)$`)
	return func(text string) bool { return compiled().MatchString(text) }
}

func isAddress(text string) bool {
	_, notBare := netip.ParseAddr(text)
	_, notWithPort := netip.ParseAddrPort(text)
	_, notPrefix := netip.ParsePrefix(text)
	return notBare == nil || notWithPort == nil || notPrefix == nil
}

// haveOneWidth is true of padded ids and of status codes.
func haveOneWidth(numerals []string) bool {
	width, point := len(numerals[0]), strings.IndexByte(numerals[0], '.')
	return !slices.ContainsFunc(numerals, func(s string) bool {
		return len(s) != width || strings.IndexByte(s, '.') != point || strings.Trim(s, "0123456789.") != ""
	})
}

func allSpellTimes(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool {
		_, isTime := semantics.String(text).SpelledTime()
		return !isTime
	})
}

// orderedAsText returns a hint if most of a field's texts and operands have one meaning, or "".
func (o *ordering) orderedAsText() string {
	texts := withValues(o.texts)
	if allSpellTimes(texts) {
		return "" // the usual key of a sort, so it is spared the patterns
	}
	operands := filter(o.operands, func(s string) bool { return !o.hasText[s] })
	all := append(slices.Clip(texts), withValues(operands)...)
	best, matched := likeliest(all)
	if matched == nil || !slices.Contains(texts, matched[0]) || best.isOrdered != nil && best.isOrdered(matched) {
		return ""
	}
	advice := cmp.Or(o.fix(stringsOf(matched)), strings.Replace(best.advice, "FIELD", o.name, 1))
	return fmt.Sprintf("%s holds %s such as %s, but they are ordered as text%s", o.name, best.name, quote(matched[0]), advice)
}

// likeliest returns the meaning of the most texts, and those texts. They must be at least two, and more than half.
func likeliest(texts []string) (best meaning, matched []string) {
	toBeat := max(1, len(texts)/2)
	for _, m := range meanings {
		matching := filter(texts, m.matches)
		if len(matching) > toBeat {
			best, matched, toBeat = m, matching, len(matching)
		}
	}
	return best, matched
}

func (o *ordering) mixedKinds() string {
	values := append(stringsOf(o.texts), semantics.Raw(o.number))
	return fmt.Sprintf("%s holds both numbers and strings, such as %s and %s, and they are not ordered as one kind%s",
		o.name, syntax.Brief(o.number, 40), quote(o.texts[0]), o.fix(values))
}

// levelsAgainstNumber is for a log that mixes numbered and named levels.
func (o *ordering) levelsAgainstNumber() string {
	levels := filter(o.texts, isLevel)
	if 2*len(levels) <= len(o.texts) {
		return ""
	}
	return fmt.Sprintf("%s holds level names such as %s, and no text passes a test against a number; use severity(%[1]s)", o.name, quote(levels[0]))
}

// withValues leaves out the texts that logs write for no value.
func withValues(texts []string) []string {
	return filter(texts, func(text string) bool { return text != "" && text != "-" })
}

func filter(texts []string, keeps func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !keeps(text) })
}

func quote(text string) string { return syntax.Quote(syntax.Brief(text, 40)) }
