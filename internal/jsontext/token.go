// Package jsontext validates, walks and escapes JSON text. It deals in bytes
// and offsets, and leaves what a value means to package semantics.
package jsontext

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// MaxNumeral is the length of the longest numeral that is accepted.
const MaxNumeral = 1000

// Problem says why a scan stopped.
type Problem uint8

// The problems from BadUTF8 on break no rule of the grammar, so a scan can go
// on past them.
const (
	OK Problem = iota
	Incomplete
	Unexpected
	ControlInString
	BadEscape
	NonFinite
	BadUTF8
	LongNumeral
	HugeNumeral
	TooDeep
)

// Passable reports whether the text around the problem is still well formed.
func (p Problem) Passable() bool { return p >= BadUTF8 }

// The lowest and the highest bit of each byte of a Word.
const (
	Lows  = 0x0101010101010101
	Highs = 0x8080808080808080
)

// Word returns s[i:i+8] as a little-endian number. The caller checks the bounds.
func Word(s string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// HalfWord returns s[:4] as a little-endian number.
func HalfWord(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// Special flags, by its high bit, the first byte of w that is a quote, a
// backslash, a control character or not ASCII. Later flags mean nothing.
func Special(w uint64) uint64 {
	return ((w ^ 0x02*Lows - 0x21*Lows) | (w ^ '\\'*Lows - Lows)) & Highs
}

// NonDigit is like Special, for the first byte that is not a decimal digit.
func NonDigit(w uint64) uint64 {
	w ^= '0' * Lows
	return (w + 0x76*Lows | w) & Highs
}

// First returns the position of the first flagged byte, or 8 if there is none.
func First(flags uint64) int { return bits.TrailingZeros64(flags) >> 3 }

// skipPlain returns the position of the first Special byte from i on.
func skipPlain(s string, i int) int {
	for ; i+8 <= len(s); i += 8 {
		if flags := Special(Word(s, i)); flags != 0 {
			return i + First(flags)
		}
	}
	for i < len(s) && Special(uint64(s[i]))&0x80 == 0 {
		i++
	}
	return i
}

// ScanString validates the rest of a string, from s[i] on. It stops at the
// closing quote or at the character that has the problem. hasEscapes reports that
// what it passed must go through AppendUnescaped to be read.
func ScanString(s string, i int, lenient bool) (stop int, hasEscapes bool, p Problem) {
	for {
		i = skipPlain(s, i)
		if i == len(s) {
			return i, hasEscapes, Incomplete
		}
		switch c := s[i]; {
		case c == '"':
			return i, hasEscapes, OK
		case c == '\\' && i+1 < len(s) && unescaped[s[i+1]] != 0:
			i, hasEscapes = i+2, true
		case c == '\\':
			size, p := scanUnicodeEscape(s[i:])
			if p != OK {
				return i, hasEscapes, p
			}
			i, hasEscapes = i+size, true
		case c < ' ':
			return i, hasEscapes, ControlInString
		}
		for i < len(s) && s[i] >= utf8.RuneSelf {
			if i+1 < len(s) && s[i]-0xC2 <= 0xDF-0xC2 && s[i+1]&0xC0 == 0x80 {
				i += 2
				continue
			}
			if i+2 < len(s) && s[i]-0xE1 <= 0xEC-0xE1 && s[i+1]&0xC0 == 0x80 && s[i+2]&0xC0 == 0x80 {
				i += 3 // three-byte sequences from E1 to EC, which cover most Asian scripts, need no further checks
				continue
			}
			_, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 {
				if !utf8.FullRuneInString(s[i:]) {
					return i, hasEscapes, Incomplete
				}
				if !lenient {
					return i, hasEscapes, BadUTF8
				}
			}
			i += size
		}
	}
}

func scanUnicodeEscape(s string) (size int, p Problem) {
	switch {
	case len(s) < 2:
		return 0, Incomplete
	case s[1] != 'u':
		return 0, BadEscape
	}
	for i := 2; i < 6; i++ {
		if i == len(s) {
			return 0, Incomplete
		}
		if hexDigit(s[i]) < 0 {
			return 0, BadEscape
		}
	}
	return 6, OK
}

// ScanBare validates the numeral, true, false or null that begins at s[i]. It
// stops after it, or at the byte that has the problem. A numeral that touches
// the end of s is Incomplete, since more digits may follow.
func ScanBare(s string, i int, lenient bool) (stop int, p Problem) {
	var word string
	switch c := s[i]; {
	case c == 't':
		word = "true"
	case c == 'f':
		word = "false"
	case c == 'n':
		word = "null"
	case c == 'N':
		word = "NaN"
	case c == 'I':
		word = "Infinity"
	case c == '-' && i+1 < len(s) && s[i+1] == 'I':
		word = "-Infinity"
	default:
		return scanNumeral(s, i)
	}
	switch {
	case !strings.HasPrefix(s[i:], word):
		if strings.HasPrefix(word, s[i:]) {
			return i, Incomplete
		}
		return i, Unexpected
	case word[0] < 'a' && !lenient:
		return i, NonFinite
	}
	return i + len(word), OK
}

func scanNumeral(s string, start int) (stop int, p Problem) {
	if len(s)-start > MaxNumeral {
		s = s[:start+MaxNumeral+1]
	}
	i := start
	if s[i] == '-' {
		i++
	}
	digits := i
	if i < len(s) && s[i] == '0' {
		i++
	} else {
		i = SkipDigits(s, i)
	}
	if i > digits && i < len(s) && s[i] == '.' {
		digits = i + 1
		i = SkipDigits(s, digits)
	}
	mayOverflow := i-start > 300
	if i > digits && i < len(s) && s[i]|0x20 == 'e' {
		i++
		if i < len(s) && (s[i] == '+' || s[i] == '-') {
			i++
		}
		digits = i
		i = SkipDigits(s, digits)
		mayOverflow = i-start > 200 || i-digits > 2
	}
	switch {
	case i-start > MaxNumeral:
		return i, LongNumeral
	case i == len(s):
		return i, Incomplete
	case i == digits:
		return i, Unexpected
	case mayOverflow:
		if _, err := strconv.ParseFloat(s[start:i], 64); err != nil {
			return i, HugeNumeral
		}
	}
	return i, OK
}

// SkipDigits returns the position of the first byte from i on that is not a decimal digit.
func SkipDigits(s string, i int) int {
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return i
}

// SkipSpace returns the position of the first byte from i on that is not white space.
func SkipSpace(s string, i int) int {
	for i < len(s) && s[i] <= ' ' && (s[i] == ' ' || s[i] == '\n' || s[i] == '\t' || s[i] == '\r') {
		i++
	}
	return i
}

// IsNumeral reports whether all of s is one numeral, within the limits.
func IsNumeral(s string) bool {
	if s == "" {
		return false
	}
	stop, problem := scanNumeral(s, 0)
	if problem != Incomplete || stop != len(s) || s[stop-1]-'0' > 9 {
		return false
	}
	if len(s) <= 200 && !hasExponent(s) {
		return true
	}
	_, err := strconv.ParseFloat(s, 64)
	return err == nil
}

// hasExponent is several times as fast as strings.ContainsAny on text as short as a numeral.
func hasExponent(numeral string) bool {
	for i := range len(numeral) {
		if numeral[i] > '9' {
			return true
		}
	}
	return false
}
