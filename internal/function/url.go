package function

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

var errNoScheme = errors.New(`it must begin with "/", or with a scheme such as "https://"`)

func readURL(v semantics.Value, a *arena.Arena) semantics.Value {
	if isBlank(v) {
		return semantics.Value{}
	}
	if v.Kind() != semantics.KindString {
		return Strings.refuse("url", v)
	}
	text := v.Str()
	const valuesForParts, valuesForPair = 14, 3
	values := valuesForParts + valuesForPair*strings.Count(text, "&")
	if fault := a.Admit(len(text), len(text)+values*semantics.ValueSize); fault != nil {
		return semantics.Faulty(fault)
	}
	u, err := parseURL(text)
	if err != nil {
		return notAURL(v, err)
	}
	port, err := readPort(u.Port())
	if err != nil {
		return notAURL(v, err)
	}
	query, err := readQuery(u.RawQuery, a)
	if err != nil {
		return notAURL(v, err)
	}
	return semantics.Record(a.Keep([]semantics.Value{
		semantics.String("scheme"), keepPart(u.Scheme, a),
		semantics.String("host"), keepPart(u.Hostname(), a),
		semantics.String("port"), port,
		semantics.String("path"), keepPart(u.Path, a),
		semantics.String("query"), query,
		semantics.String("fragment"), keepPart(u.Fragment, a),
	}))
}

// parseURL reads a URL or a request's target. It refuses text such as "example.com/a" and "user:password@host",
// in which net/url would take the host or the password for a path.
func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(escapeStrayPercents(text))
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case u.Scheme == "" && text != "*" && !strings.ContainsAny(text[:1], "/?#"):
		return nil, errNoScheme
	case u.Opaque == "":
		return u, nil
	case u.Scheme != "mailto" && u.Scheme != "tel" && (u.Opaque[0]-'0' <= 9 || strings.Contains(u.Opaque, "@")):
		return nil, errNoScheme
	}
	u.Path, err = url.PathUnescape(u.Opaque)
	return u, err
}

// escapeStrayPercents makes a percent sign that begins no escape stand for itself, as it does in a browser.
func escapeStrayPercents(text string) string {
	var escaped strings.Builder
	copied := 0
	for i := range len(text) {
		if text[i] == '%' && (i+2 >= len(text) || strings.Trim(text[i+1:i+3], "0123456789abcdefABCDEF") != "") {
			escaped.WriteString(text[copied:i])
			escaped.WriteString("%25")
			copied = i + 1
		}
	}
	if copied == 0 {
		return text
	}
	escaped.WriteString(text[copied:])
	return escaped.String()
}

func readPort(digits string) (semantics.Value, error) {
	if digits == "" {
		return semantics.Value{}, nil
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return semantics.Value{}, errors.New("its port is above 65535")
	}
	return semantics.Int(int64(port)), nil
}

// readQuery returns an object with its keys in byte order. A semicolon is text like any other, as it is in a browser.
func readQuery(query string, a *arena.Arena) (semantics.Value, error) {
	if query == "" {
		return semantics.Value{}, nil
	}
	byKey, err := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	if err != nil || len(byKey) == 0 {
		return semantics.Value{}, err
	}
	pairs := make([]semantics.Value, 0, 16)
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		texts := byKey[key]
		value := keepString(texts[0], a)
		if len(texts) > 1 {
			start := len(a.Values)
			a.Values = append(a.Values, value)
			for _, text := range texts[1:] {
				a.Values = append(a.Values, keepString(text, a))
			}
			value = semantics.List(a.Values[start:])
		}
		pairs = append(pairs, keepString(key, a), value)
	}
	return semantics.Record(a.Keep(pairs)), nil
}

// keepPart gives no value for a part that is absent.
func keepPart(part string, a *arena.Arena) semantics.Value {
	if part == "" {
		return semantics.Value{}
	}
	return keepString(part, a)
}

// keepString copies what net/url has made to the arena, so that it counts towards the limit.
func keepString(s string, a *arena.Arena) semantics.Value {
	start := len(a.Text)
	a.Text = append(a.Text, s...)
	return a.StringFrom(start)
}

// notAURL quotes neither the text nor net/url's error if they may hold a password.
func notAURL(v semantics.Value, cause error) semantics.Value {
	err := fmt.Errorf("%s is not a URL: %.100s", v.Describe(), cause.Error())
	if strings.Contains(v.Str(), "@") {
		err = errors.New("a string is not a URL, and is not shown since it may hold a password")
	}
	return semantics.Faulty(&semantics.Fault{Err: err})
}
