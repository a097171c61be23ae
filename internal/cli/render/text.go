package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/winnow/winnow/internal/jsontext"
)

// Printable spells as JSON escapes the characters that would control a terminal,
// break a line or reorder the text around them. It spells a byte that is not UTF-8 as a query does: \xe9.
func Printable(text string) string { return printableBut(text, "") }

// PrintableLines is like Printable, but keeps line feeds and tabs.
func PrintableLines(text string) string { return printableBut(text, "\n\t") }

func printableBut(text, kept string) string {
	if isPlain(text) {
		return text
	}
	safe := make([]byte, 0, len(text))
	for i, r := range text {
		switch short := strings.IndexRune("\n\r\t", r); {
		case jsontext.IsStray(r, text[i:]):
			safe = fmt.Appendf(safe, `\x%02x`, text[i])
		case !isControl(r) || strings.ContainsRune(kept, r):
			safe = utf8.AppendRune(safe, r)
		case short >= 0:
			safe = append(safe, '\\', "nrt"[short])
		default:
			safe = fmt.Appendf(safe, `\u%04x`, r)
		}
	}
	return jsontext.AsString(safe)
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func isPlain(text string) bool {
	for i := range len(text) {
		if text[i]-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

// width returns how many columns of the screen a printable text takes.
func width(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return runewidth.StringWidth(text)
}
