package jsontext

import (
	"iter"
	"strings"
	"unsafe"
)

// The functions in this file take text that has been validated.

// AsString views b as a string. b must not change while the string is in use.
func AsString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Offset returns where sub, which must be a slice of whole, begins in it.
func Offset(whole, sub string) int {
	return int(uintptr(unsafe.Pointer(unsafe.StringData(sub))) - uintptr(unsafe.Pointer(unsafe.StringData(whole))))
}

// StringAt reads the string whose opening quote is s[i], and returns its text
// and the position after it. The text is a slice of s unless it has escapes.
func StringAt(s string, i int) (text string, end int) {
	stop, hasEscapes, _ := ScanString(s, i+1, true)
	if hasEscapes {
		return Unescape(s[i+1 : stop]), stop + 1
	}
	return s[i+1 : stop], stop + 1
}

// KeyAt reads the key that begins at s[i], and returns where its value begins.
func KeyAt(s string, i int) (key string, value int) {
	key, i = StringAt(s, i)
	return key, SkipSpace(s, SkipSpace(s, i)+1)
}

// Next moves on to the next member or element, from the end of the one before
// or from just inside the opening bracket. At the closing bracket, it returns
// the position after that and false.
func Next(s string, i int) (int, bool) {
	i = SkipSpace(s, i)
	switch s[i] {
	case '}', ']':
		return i + 1, false
	case ',':
		return SkipSpace(s, i+1), true
	}
	return i, true
}

// Elements iterates over the text of an array's elements.
func Elements(array string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, more := Next(array, 1); more; i, more = Next(array, i) {
			start := i
			i = SkipValue(array, start)
			if !yield(array[start:i]) {
				return
			}
		}
	}
}

// Members iterates over an object's keys, duplicates too, and the text of their values.
func Members(object string) iter.Seq2[string, string] {
	return func(yield func(key, text string) bool) {
		for i, more := Next(object, 1); more; i, more = Next(object, i) {
			key, start := KeyAt(object, i)
			i = SkipValue(object, start)
			if !yield(key, object[start:i]) {
				return
			}
		}
	}
}

// Numerals iterates over the numerals in s, at any depth.
func Numerals(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(s); i++ {
			if start := i; s[i] == '"' {
				i = closingQuote(s, i+1)
			} else if s[i]-'0' <= 9 || s[i] == '-' {
				i = SkipValue(s, i)
				if !yield(s[start:i]) {
					return
				}
			}
		}
	}
}

// Without returns an object with every member of one key removed. The other members keep their exact text.
func Without(object, key string) string {
	kept, found := []byte{'{'}, false
	for i, more := Next(object, 1); more; i, more = Next(object, i) {
		start := i
		name, value := KeyAt(object, i)
		i = SkipValue(object, value)
		if name == key {
			found = true
		} else {
			kept = append(append(kept, object[start:i]...), ',')
		}
	}
	if !found {
		return object
	}
	return strings.TrimSuffix(AsString(kept), ",") + "}"
}

// SkipValue returns the position after the value that begins at s[i].
func SkipValue(s string, i int) int {
	if c := s[i]; c != '"' && c != '{' && c != '[' {
		for i < len(s) && s[i] > ' ' && s[i] != ',' && s[i] != '}' && s[i] != ']' {
			i++
		}
		return i
	}
	for depth := 0; ; i++ {
		switch s[i] {
		case '"':
			i = closingQuote(s, i+1)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
}

func closingQuote(s string, i int) int {
	for {
		i = skipPlain(s, i)
		switch s[i] {
		case '"':
			return i
		case '\\':
			i++
		}
		i++
	}
}

// AppendCompact appends s without the white space between its tokens.
func AppendCompact(dst []byte, s string) []byte {
	start := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"':
			i = closingQuote(s, i+1)
		case c <= ' ':
			dst = append(dst, s[start:i]...)
			start = SkipSpace(s, i)
			i = start - 1
		}
	}
	return append(dst, s[start:]...)
}
