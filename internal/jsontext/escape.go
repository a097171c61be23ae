package jsontext

import (
	"encoding/binary"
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
	for {
		dst, s = appendSimplyEscaped(dst, s)
		plain := strings.IndexByte(s, '\\')
		if plain < 0 {
			return append(dst, s...)
		}
		dst, s = append(dst, s[:plain]...), s[plain:]
		if s[1] != 'u' {
			dst, s = append(dst, unescaped[s[1]]), s[2:]
			continue
		}
		r, size := decodeUnicodeEscape(s)
		dst, s = utf8.AppendRune(dst, r), s[size:]
	}
}

// appendSimplyEscaped unescapes eight bytes at a time, until it meets \u or a byte that is not ASCII, and returns the rest.
func appendSimplyEscaped(dst []byte, s string) (_ []byte, rest string) {
	i, n := 0, len(dst)
	dst = slices.Grow(dst, len(s))[:n+len(s)]
	for i+8 <= len(s) {
		w := Word(s, i)
		binary.LittleEndian.PutUint64(dst[n:n+8], w)
		flags := (w ^ '\\'*Lows - Lows | w) & Highs
		if flags == 0 {
			i, n = i+8, n+8
			continue
		}
		i, n = i+First(flags), n+First(flags)
		if s[i] != '\\' || s[i+1] == 'u' {
			break
		}
		dst[n] = unescaped[s[i+1]]
		i, n = i+2, n+1
	}
	return dst[:n], s[i:]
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

func hexRune(s string) (r rune) {
	for i := range len(s) {
		r = r<<4 | hexDigit(s[i])
	}
	return r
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
