package semantics

import (
	"unicode"
	"unicode/utf8"
)

// AppendFolded appends a form of s that is the same for two strings exactly
// when strings.EqualFold holds of them.
func AppendFolded(dst []byte, s string) []byte {
	for _, r := range s {
		dst = utf8.AppendRune(dst, fold(r))
	}
	return dst
}

// fold returns the smallest of the runes that fold together with r.
func fold(r rune) rune {
	if r >= utf8.RuneSelf {
		return leastFold(r)
	}
	if uint32(r-'a') < 26 {
		r -= 'a' - 'A'
	}
	return r
}

func leastFold(r rune) rune {
	for {
		next := unicode.SimpleFold(r)
		if next <= r {
			return next
		}
		r = next
	}
}
