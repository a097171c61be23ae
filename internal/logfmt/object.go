package logfmt

import (
	"errors"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

var (
	errNoPair  = errors.New("it has no key=value pair")
	errControl = errors.New("it has a carriage return or a NUL byte, where another line may begin")
)

// CutPrefix returns the words before the first pair of a line, and the rest. A line with no pair has no prefix.
func CutPrefix(line string) (prefix, rest string) {
	key, _, err := cutKey(line)
	if err != nil {
		return "", line
	}
	start := jsontext.Offset(line, key)
	return line[:start], line[start:]
}

// AppendMembers appends the pairs of a line as the members of a JSON object, and reports
// whether the line also has words that are no pair. It may overwrite scratch.
func AppendMembers(dst []byte, line string, scratch *[]byte) (_ []byte, hasWords bool, _ error) {
	start := len(dst)
	dst, line = appendPlainPairs(dst, line)
	if line == "" && len(dst) > start {
		return dst[:len(dst)-1], false, nil
	}
	if strings.IndexByte(line, '\r') >= 0 || strings.IndexByte(line, 0) >= 0 {
		return nil, false, errControl
	}
	for {
		key, rest, err := cutKey(line)
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return nil, false, err
		case len(dst) == start:
			return nil, false, errNoPair
		default:
			return dst[:len(dst)-1], hasWords || jsontext.SkipSpace(line, 0) < len(line), nil
		}
		hasWords = hasWords || jsontext.SkipSpace(line, 0) < jsontext.Offset(line, key)
		*scratch = (*scratch)[:0]
		var pair Pair
		if pair, line, err = cutValue(key, rest, scratch); err != nil {
			return nil, false, err
		}
		dst = append(pair.appendMember(dst), ',')
		dst, line = appendPlainPairs(dst, line)
	}
}

func (p Pair) appendMember(dst []byte) []byte {
	dst = append(jsontext.AppendQuoted(dst, p.Key), ':')
	if p.IsLiteral() {
		return append(dst, p.Value...)
	}
	return jsontext.AppendQuoted(dst, p.Value)
}
