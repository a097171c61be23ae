// Package logfmt reads the key=value pairs of a line. It knows only text.
//
// The decoder of go-logfmt cannot do this job. It refuses the quoted keys and the \x escapes
// that log/slog writes, and does not tell n=5 from n="5", nor an empty value from a word.
package logfmt

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/jsontext"
)

var (
	errUnclosed = errors.New("a quote is not closed")
	errStray    = errors.New("a quote stands inside a key or a value")
	errEscape   = errors.New("a quoted string has an unknown escape")
)

// A Pair is a key and its value, without their quotes and escapes.
type Pair struct {
	Key, Value string
	isQuoted   bool // of the value
}

// IsLiteral reports whether the value is the JSON of a number or a boolean. Any other is a string.
func (p Pair) IsLiteral() bool { return !p.isQuoted && isLiteral(p.Value) }

func isLiteral(word string) bool {
	if word == "" || word[0] > '9' || word[0] < '-' {
		return word == "true" || word == "false"
	}
	return jsontext.IsNumeral(word) && !mayBeName(word)
}

// mayBeName reports whether a numeral may be a hash such as 12e345, or a version such as 1.10, which is not 1.1.
func mayBeName(numeral string) bool {
	mark := jsontext.SkipDigits(numeral, 0)
	if mark == 0 || mark == len(numeral) || jsontext.SkipDigits(numeral, mark+1) < len(numeral) {
		return false
	}
	digits := numeral[mark+1:]
	return numeral[mark] != '.' || len(digits) > 1 && strings.HasSuffix(digits, "0")
}

// Cut returns the first pair of a line and the text after it, or io.EOF if there is none. It passes over words that are no pair.
// A key or a value is part of line, unless it has escapes. Then it is appended to buffer, and is no longer than it was in line.
func Cut(line string, buffer *[]byte) (pair Pair, rest string, err error) {
	key, line, err := cutKey(line)
	if err != nil {
		return Pair{}, "", err
	}
	return cutValue(key, line, buffer)
}

// cutValue completes the pair of a key as it is written, from the text after its equals sign.
func cutValue(key, line string, buffer *[]byte) (pair Pair, rest string, err error) {
	end := endOfQuotes(line)
	if end < 0 {
		return Pair{}, "", errUnclosed
	}
	pair.isQuoted = end > 0
	for end < len(line) && line[end] > ' ' {
		end++
	}
	if pair.Key, err = unquote(key, buffer); err != nil {
		return Pair{}, "", err
	}
	pair.Value, err = unquote(line[:end], buffer)
	return pair, line[end:], err
}

// cutKey returns the first key as it is written, and the text after its equals sign.
func cutKey(line string) (key, rest string, err error) {
	for line != "" {
		end := endOfQuotes(line)
		if end < 0 && strings.Contains(line, "=") {
			return "", "", errUnclosed
		}
		if end < 0 {
			break
		}
		for end < len(line) && line[end] > ' ' && (line[end] != '=' || line[0] == '=') {
			end++
		}
		if end < len(line) && line[end] == '=' {
			return line[:end], line[end+1:], nil
		}
		line = line[max(end, 1):]
	}
	return "", "", io.EOF
}

// endOfQuotes returns the position after the quoted string that s begins with. It is 0 if there is none, and -1 if that is not closed.
func endOfQuotes(s string) int {
	if s == "" || s[0] != '"' {
		return 0
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return -1
}

// unquote returns the text of a key or a value. Its escapes are Go's or else JSON's, which agree where both have one.
func unquote(word string, buffer *[]byte) (string, error) {
	if !strings.Contains(word, `"`) {
		return word, nil
	}
	if endOfQuotes(word) != len(word) {
		return "", errStray
	}
	inside := word[1 : len(word)-1]
	if !strings.Contains(inside, `\`) {
		return inside, nil
	}
	start := len(*buffer)
	text, ok := appendGoString(*buffer, inside)
	if !ok {
		if _, problem := jsontext.CheckAnyBytes(word); problem != "" {
			return "", errEscape
		}
		text = jsontext.AppendUnescaped(*buffer, inside)
	}
	*buffer = text
	return jsontext.AsString(text[start:]), nil
}

// appendGoString is like strconv.Unquote, but allocates nothing, and keeps line breaks and bytes that are not UTF-8.
func appendGoString(dst []byte, inside string) ([]byte, bool) {
	for {
		escape := strings.IndexByte(inside, '\\')
		if escape < 0 {
			return append(dst, inside...), true
		}
		dst = append(dst, inside[:escape]...)
		r, isRune, rest, err := strconv.UnquoteChar(inside[escape:], '"')
		switch {
		case err != nil:
			return nil, false
		case isRune:
			dst = utf8.AppendRune(dst, r)
		default:
			dst = append(dst, byte(r))
		}
		inside = rest
	}
}
