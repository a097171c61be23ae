package sample

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// Text spells a value or an operand plainly, as a query would.
func Text(v any) string { return Gen{}.JSON(v) }

// fancy reports whether to take a liberty that comes once in n. Text takes none.
func (g Gen) fancy(n int) bool { return g.Rand != nil && g.oneIn(n) }

// JSON draws one of the spellings of a value: with escapes, white space, keys
// in any order, and duplicate keys whose last value is the true one.
func (g Gen) JSON(v any) string { return g.spell(v, " ", "\t", "\n", "\r\n  ") }

func (g Gen) spell(v any, spaces ...string) string {
	space := func() string {
		if g.fancy(12) {
			return Pick(g, spaces...)
		}
		return ""
	}
	inner := func(v any) string { return space() + g.spell(v, spaces...) + space() }
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return g.quote(v)
	case float64:
		return g.float(v)
	case time.Time:
		return `datetime("` + v.Format(time.RFC3339Nano) + `")`
	case time.Duration:
		return fmt.Sprint(v.Milliseconds(), "ms")
	case FromNow:
		return "now" + when(v != 0, fmt.Sprintf("%+dms", time.Duration(v).Milliseconds()))
	case []any:
		return "[" + join(v, ",", inner) + space() + "]"
	case map[string]any:
		var members []string
		for _, key := range g.keysOf(v) {
			if g.fancy(12) {
				overridden := inner(key) + ":" + inner(Gen{Rand: g.Rand}.Value())
				members = slices.Insert(members, g.Rand.IntN(len(members)+1), overridden)
			}
			members = append(members, inner(key)+":"+inner(v[key]))
		}
		return "{" + strings.Join(members, ",") + space() + "}"
	}
	return fmt.Sprint(v)
}

func (g Gen) keysOf(object map[string]any) []string {
	keys := slices.Sorted(maps.Keys(object))
	if g.Rand != nil {
		g.Rand.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	}
	return keys
}

// float always writes a fraction or an exponent, without which the numeral would be an exact integer.
func (g Gen) float(f float64) string {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(f))
	}
	if g.fancy(4) {
		return strconv.FormatFloat(f, Pick[byte](g, 'e', 'E'), Pick(g, -1, 20), 64)
	}
	text := strconv.FormatFloat(f, 'g', -1, 64)
	return text + when(!strings.ContainsAny(text, ".e"), ".0") + when(!strings.Contains(text, "e") && g.fancy(4), "0")
}

var shortEscapes = map[rune]string{'"': `\"`, '\\': `\\`, '/': `\/`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func (g Gen) quote(s string) string {
	escaping := g.fancy(6)
	text := []byte{'"'}
	for i, r := range s {
		switch {
		case r == '\ufffd' && !strings.HasPrefix(s[i:], "\ufffd") && g.Rand == nil:
			text = fmt.Appendf(text, `\x%02x`, s[i])
		case r == '\ufffd' && !strings.HasPrefix(s[i:], "\ufffd"):
			text = append(text, s[i])
		case r >= ' ' && r != '"' && r != '\\' && (!escaping || g.oneIn(2)):
			text = append(text, string(r)...)
		case shortEscapes[r] != "" && !g.fancy(4):
			text = append(text, shortEscapes[r]...)
		case r == '\ufffd' && g.fancy(2):
			text = append(text, `\udc00`...) // a lone surrogate
		case g.fancy(2):
			text = appendUnits(text, `\u%04X`, r)
		default:
			text = appendUnits(text, `\u%04x`, r)
		}
	}
	return string(append(text, '"'))
}

func appendUnits(text []byte, format string, r rune) []byte {
	for _, unit := range utf16.AppendRune(nil, r) {
		text = fmt.Appendf(text, format, unit)
	}
	return text
}

// Document draws raw input that holds the rows: JSON Lines, objects with any
// white space between them, or an array. It also returns the offset of each row.
func (g Gen) Document(rows []any) (text string, starts []int) {
	spaces, gaps, end := []string{" ", "\t"}, []string{"\n", "\n", "\n", "\r\n", "\n\n", "\n\ufeff"}, Pick(g, "", "\n")
	inArray := false
	switch layout := g.Rand.IntN(4); {
	case layout == 0:
		spaces, gaps = append(spaces, "\n", "\r\n  "), append(gaps, "", " ", "\n  ")
	case layout == 1 && (len(rows) == 0 || is[map[string]any](rows[0])):
		inArray, text, end = true, "[", "]"+end
		spaces, gaps = append(spaces, "\n"), []string{",", ", ", ",\n", "\n,"}
	}
	for i, row := range rows {
		switch {
		case i == 0:
		case inArray || is[map[string]any](row) && is[map[string]any](rows[i-1]):
			text += Pick(g, gaps...)
		default:
			text += "\n" // what is not a row spoils its line, and any indented one after it
		}
		starts = append(starts, len(text))
		text += g.spell(row, spaces...)
	}
	return text + end, starts
}

// Canonical spells a value by what it is worth, whatever its Go type. Once written as JSON, a time is a string.
func Canonical(v any, written bool) string {
	inner := func(v any) string { return Canonical(v, written) }
	switch v := v.(type) {
	case []any:
		return "[" + join(v, ",", inner) + "]"
	case map[string]any:
		member := func(key string) string { return Text(key) + ":" + inner(v[key]) }
		return "{" + join(slices.Sorted(maps.Keys(v)), ",", member) + "}"
	case time.Time:
		if written {
			return Text(v.UTC().Format(time.RFC3339Nano))
		}
		return Text(v.UTC())
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1e40 {
			return new(big.Rat).SetFloat64(v).RatString()
		}
	}
	return Text(v)
}
