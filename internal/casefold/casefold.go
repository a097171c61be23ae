// Package casefold maps text that differs only in letter case to one form, for comparisons that ignore case.
package casefold

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/jsontext"
)

// Append appends a form of s that is the same for two strings exactly
// when strings.EqualFold holds of them, and they have the same stray bytes.
func Append(dst []byte, s string) []byte {
	for ; len(s) >= 8; s = s[8:] {
		eight := jsontext.Word(s, 0)
		if eight&jsontext.Highs != 0 {
			break
		}
		isSmall := (eight + (0x80-'a')*jsontext.Lows) &^ (eight + (0x7F-'z')*jsontext.Lows) & jsontext.Highs
		dst = binary.LittleEndian.AppendUint64(dst, eight^isSmall>>2)
	}
	for i, r := range s {
		switch {
		case r < utf8.RuneSelf:
			dst = append(dst, foldedASCII[r])
		case jsontext.IsStray(r, s[i:]):
			dst = append(dst, s[i])
		default:
			dst = utf8.AppendRune(dst, leastFold(r))
		}
	}
	return dst
}

// Rune returns the smallest of the runes that fold together with r.
func Rune(r rune) rune {
	if r < utf8.RuneSelf {
		return rune(foldedASCII[r])
	}
	return leastFold(r)
}

var foldedASCII = func() (table [utf8.RuneSelf]byte) {
	for c := range table {
		table[c] = byte(unicode.ToUpper(rune(c)))
	}
	return table
}()

// leastFold stays out of line, so that Rune can be inlined.
//
//go:noinline
func leastFold(r rune) rune {
	for {
		next := unicode.SimpleFold(r)
		if next <= r {
			return next
		}
		r = next
	}
}
