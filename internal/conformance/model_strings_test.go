package conformance_test

import (
	"cmp"
	"math/big"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/sample"
)

// ofString is the functions that take nothing but a string as their field. It gives null for no value.
func (m model) ofString(function string, args []any) any {
	text, ok := args[0].(string)
	if !ok {
		return modelBad{}
	}
	switch function {
	case "lower":
		return sample.RestoreStrays(strings.Map(unicode.ToLower, sample.EscapeStrays(text)))
	case "upper":
		return sample.RestoreStrays(strings.Map(unicode.ToUpper, sample.EscapeStrays(text)))
	case "trim":
		return strings.TrimFunc(text, unicode.IsSpace)
	case "substr":
		return m.substr([]rune(sample.EscapeStrays(text)), args[1:])
	case "split":
		var parts []any
		for part := range strings.SplitSeq(text, args[1].(string)) {
			parts = append(parts, part)
		}
		return parts
	case "replace":
		return regexp.MustCompile(args[1].(string)).ReplaceAllString(text, args[2].(string))
	}
	return m.extract(text, regexp.MustCompile(args[1].(string)))
}

func (m model) substr(points []rune, bounds []any) any {
	from := int(m.float(bounds[0]))
	if from < 0 {
		from = max(from+len(points), 0)
	}
	points = points[min(from, len(points)):]
	if len(bounds) > 1 {
		points = points[:min(int(m.float(bounds[1])), len(points))]
	}
	return sample.RestoreStrays(string(points))
}

func (model) extract(text string, pattern *regexp.Regexp) any {
	groups := pattern.FindStringSubmatch(text)
	if groups == nil {
		return nil
	}
	named := map[string]any{}
	for i, name := range pattern.SubexpNames() {
		if name != "" {
			named[name] = groups[i]
		}
	}
	if len(named) > 0 {
		return named
	}
	return groups[min(len(groups)-1, 1)]
}

// join writes the values other than null as text.
func (m model) join(values []any, separator string) any {
	var texts []string
	for _, v := range m.nonNull(values) {
		if m.isArray(v) || m.isObject(v) {
			return modelBad{}
		}
		texts = append(texts, m.texts(v)[0].(string))
	}
	return strings.Join(texts, separator)
}

func (model) cidr(v any, blocks []any) any {
	if v == nil || v == "" || v == "-" {
		return false
	}
	text, _ := v.(string)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		text = withPort.Addr().String()
	}
	address, err := netip.ParseAddr(text)
	if err != nil {
		return modelBad{}
	}
	return slices.ContainsFunc(blocks, func(block any) bool { return netip.MustParsePrefix(block.(string)).Contains(address.Unmap()) })
}

var modelSize = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(?:([kKMGTP])(i?))?B$`)

func (m model) bytes(v any) any {
	if m.isNumber(v) {
		return v
	}
	text, isString := v.(string)
	parts := modelSize.FindStringSubmatch(text)
	if parts == nil && isString && (text == "" || text == "-" || m.number(text) != modelBad{}) {
		m.leaveOpen()
	}
	if parts == nil {
		return modelBad{}
	}
	base := map[string]int64{"": 1000, "i": 1024}[parts[3]]
	size := m.decimal(parts[1])
	for range strings.Index(" KMGTP", strings.ToUpper(parts[2])) {
		size.Mul(size, big.NewRat(base, 1))
	}
	return m.rounded(size, true)
}

// A modelPiece is a run of digits, or any one other byte.
var modelPiece = regexp.MustCompile(`(?s)\d+|.`)

// natural orders two strings with their runs of digits by value.
func (m model) natural(a, b string) int {
	pieces := func(text string) []string {
		points := make([]rune, len(text)) // one for each byte
		for i := range points {
			points[i] = rune(text[i])
		}
		return modelPiece.FindAllString(string(points), -1)
	}
	return slices.CompareFunc(pieces(a), pieces(b), func(a, b string) int {
		x, isRun := new(big.Int).SetString(a, 10)
		if y, bothAre := new(big.Int).SetString(b, 10); isRun && bothAre {
			return x.Cmp(y)
		}
		return cmp.Compare(a, b)
	})
}

// folded gives one spelling to all the strings that differ only in case.
func (model) folded(text string) string {
	return sample.RestoreStrays(strings.Map(func(r rune) rune {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		return least
	}, sample.EscapeStrays(text))).(string)
}
