package logfmt

import "github.com/winnow/winnow/internal/jsontext"

// appendPlainPairs appends the pairs with which a line begins, each with a comma after it, for as long as their text is the same in JSON.
// Most lines have no others.
func appendPlainPairs(dst []byte, line string) (_ []byte, rest string) {
	for i := 0; ; {
		for i < len(line) && line[i] == ' ' {
			i++
		}
		start := i
		for i < len(line) && isKeyByte[line[i]] {
			i++
		}
		if i == start || i == len(line) || line[i] != '=' {
			return dst, line[start:]
		}
		key, value := line[start:i], plainValue(line[i+1:])
		i += len("=") + len(value)
		if i < len(line) && line[i] > ' ' {
			return dst, line[start:]
		}
		dst = append(append(dst, '"'), key...)
		if value != "" && value[0] == '"' || isLiteral(value) {
			dst = append(append(append(dst, '"', ':'), value...), ',')
		} else {
			dst = append(append(append(dst, '"', ':', '"'), value...), '"', ',')
		}
	}
}

var isKeyByte = func() (is [256]bool) {
	for c := range is {
		is[c] = c > ' ' && c != '=' && c != '"' && c != '\\'
	}
	return is
}()

// plainValue returns as much of the value with which s begins as is the same in JSON. That is all of a quoted string, or none.
func plainValue(s string) string {
	if s != "" && s[0] == '"' {
		return plainString(s)
	}
	i := 0
	for ; i+8 <= len(s); i += 8 {
		w := jsontext.Word(s, i)
		upToQuote, backslash := w-('"'+1)*jsontext.Lows, (w^'\\'*jsontext.Lows)-jsontext.Lows
		if flags := (upToQuote | backslash) &^ w & jsontext.Highs; flags != 0 {
			return s[:i+jsontext.First(flags)]
		}
	}
	for i < len(s) && s[i] > '"' && s[i] != '\\' {
		i++
	}
	return s[:i]
}

// plainString returns the quoted string with which s begins, if it has only the common escapes that Go and JSON write alike.
func plainString(s string) string {
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case c > '"' && c != '\\':
		case c == '"':
			return s[:i+1]
		case c < ' ':
			return ""
		case c == '\\':
			i++
			if i == len(s) || s[i] != '"' && s[i] != '\\' && s[i] != 'n' && s[i] != 't' {
				return ""
			}
		}
	}
	return ""
}
