package semantics

import (
	"unicode"
	"unicode/utf8"
)

// appendFolded appends a form of s that is the same for two strings exactly
// when strings.EqualFold holds of them.
func appendFolded(dst []byte, s string) []byte {
	for _, r := range s {
		switch {
		case 'a' <= r && r <= 'z':
			dst = append(dst, byte(r-'a'+'A'))
		case r < utf8.RuneSelf:
			dst = append(dst, byte(r))
		default:
			dst = utf8.AppendRune(dst, leastFold(r))
		}
	}
	return dst
}

// leastFold returns the smallest of the runes that fold together with r.
func leastFold(r rune) rune {
	for {
		next := unicode.SimpleFold(r)
		if next <= r {
			return next
		}
		r = next
	}
}
