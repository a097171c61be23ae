package jsontext

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

var (
	unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
	escaped   = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}
)

// IsEscaped reports whether valid text has an escape.
func IsEscaped(s string) bool { return strings.IndexByte(s, '\\') >= 0 }

// AppendUnescaped appends the text of a valid string, given without its
// quotes. Lone surrogates become U+FFFD, and bytes that are not UTF-8 stay as they are.
func AppendUnescaped(dst []byte, s string) []byte {
	i, n := 0, len(dst)
	dst = slices.Grow(dst, len(s))[:n+len(s)] // no escape is shorter than what it stands for
	for plainWords := 0; i < len(s); {
		switch c := s[i]; {
		case c != '\\' && i+8 <= len(s):
			w := Word(s, i)
			binary.LittleEndian.PutUint64(dst[n:n+8], w)
			w ^= '\\' * Lows
			if flags := (w - Lows) &^ w & Highs; flags != 0 {
				plain := First(flags)
				i, n, plainWords = i+plain, n+plain, 0
				continue
			}
			i, n, plainWords = i+8, n+8, plainWords+1
			if plainWords == 16 { // a long stretch is worth two calls
				plain, _, _ := strings.Cut(s[i:], `\`)
				i, n = i+len(plain), n+copy(dst[n:], plain)
				plainWords = 0
			}
		case c != '\\':
			dst[n] = c
			i, n = i+1, n+1
		case s[i+1] != 'u':
			dst[n] = unescaped[s[i+1]]
			i, n = i+2, n+1
		default:
			r, size := decodeUnicodeEscape(s[i:])
			i, n = i+size, n+utf8.EncodeRune(dst[n:], r)
		}
	}
	return dst[:n]
}

// Unescape is AppendUnescaped into a new string.
func Unescape(s string) string {
	return AsString(AppendUnescaped(make([]byte, 0, len(s)), s))
}

func decodeUnicodeEscape(s string) (r rune, size int) {
	r = hexRune(s[2:6])
	if utf16.IsSurrogate(r) && len(s) >= 12 && s[6:8] == `\u` {
		if pair := utf16.DecodeRune(r, hexRune(s[8:12])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

// hexRune reads four hexadecimal digits at once. A letter has bit 6, and its low bits count from 1.
func hexRune(s string) rune {
	w := bits.ReverseBytes32(HalfWord(s))
	w = w&0x0F0F0F0F + w>>6&0x01010101*9
	w = (w | w>>4) & 0x00FF00FF
	return rune(uint16(w | w>>8))
}

func hexDigit(c byte) rune {
	switch {
	case c-'0' <= 9:
		return rune(c - '0')
	case c|0x20-'a' < 6:
		return rune(c|0x20-'a') + 10
	}
	return -1
}

// AppendQuoted appends s as a JSON string. Bytes that are not UTF-8 stay as they are.
func AppendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	if isPlain(s) {
		return append(append(dst, s...), '"')
	}
	for {
		plain := skipPlain(s, 0)
		dst, s = append(dst, s[:plain]...), s[plain:]
		if s == "" {
			return append(dst, '"')
		}
		size := 1
		switch c := s[0]; {
		case escaped[c] != 0:
			dst = append(dst, '\\', escaped[c])
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			for size < len(s) && s[size] >= utf8.RuneSelf {
				size++
			}
			dst = append(dst, s[:size]...)
		}
		s = s[size:]
	}
}

// isPlain reports whether s has no Special byte. The last read overlaps the one before, to avoid a loop over the tail.
func isPlain(s string) bool {
	n := len(s)
	switch {
	case n >= 8:
		flags := Special(Word(s, n-8))
		for i := 0; i < n-8 && flags == 0; i += 8 {
			flags = Special(Word(s, i))
		}
		return flags == 0
	case n >= 4:
		return Special(uint64(HalfWord(s))|uint64(HalfWord(s[n-4:]))<<32) == 0
	}
	return skipPlain(s, 0) == n
}

// IsStray reports whether r, the first rune of text, stands for a byte that is not UTF-8.
func IsStray(r rune, text string) bool {
	return r == utf8.RuneError && !strings.HasPrefix(text, string(utf8.RuneError))
}
