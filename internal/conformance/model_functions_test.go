package conformance_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/sample"
)

// givesStrings reports whether a function gives nothing else, which decides how a test reads its operands.
func (model) givesStrings(function sample.Function) bool {
	return function.Name == "text" || function.Name == "lower"
}

// call converts one value that is not null. The zone is that of the functions before.
func (m model) call(function sample.Function, v any, zone *time.Location) (values []any, many bool) {
	width, timed := function.Arg.(time.Duration)
	switch {
	case v == modelBad{}:
	case function.Name == "text":
		return m.texts(v), m.isObject(v) || m.isArray(v)
	case function.Name == "json":
		return m.decoded(v, function.Then)
	case function.Name == "len":
		v = m.length(v)
	case function.Name == "lower":
		v = m.lower(v)
	case v == "" || v == "-": // only for the conversions below
		return nil, false
	case function.Name == "number":
		v = m.number(v)
	case function.Name == "duration":
		v = m.duration(v)
	case function.Name == "datetime":
		v = m.datetime(v, m.clockOf([]sample.Function{function}))
	case timed:
		v = m.timeBucket(m.datetime(v, modelClock{}), width, cmp.Or(zone, time.UTC))
	case function.Name == "bucket":
		v = m.bucket(m.number(v), m.value(function.Arg))
	default:
		panic("the model lacks the function " + function.Name)
	}
	return []any{v}, false
}

func (m model) texts(v any) (texts []any) {
	switch v := v.(type) {
	case nil:
	case []any:
		for _, element := range v {
			texts = append(texts, m.texts(element)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			texts = append(texts, m.texts(v[key])...)
		}
	case time.Time:
		return []any{v.UTC().Format(time.RFC3339Nano)}
	case float64:
		if size := math.Abs(v); size > 1<<53 && size < 1e21 {
			return []any{m.rat(v).RatString()} // every digit, or it would read back as another integer
		}
		if text, err := json.Marshal(v); err == nil {
			return []any{string(text)}
		}
		return []any{sample.Text(v)}
	default:
		return []any{fmt.Sprint(v)}
	}
	return texts
}

var modelOpensObject = regexp.MustCompile(`^\[?[ \t\r\n]*\{[ \t\r\n]*"`)

// decoded is the function json, and the path after it.
func (m model) decoded(v any, then sample.Path) (values []any, many bool) {
	if text, ok := v.(string); ok {
		text = strings.TrimSpace(text)
		switch {
		case json.Valid([]byte(text)) && strings.ContainsAny(text[:1], "{["):
			v = m.parse(text)
		case modelOpensObject.MatchString(text):
			return []any{modelBad{}}, false
		default:
			return nil, false
		}
	}
	return m.reach(then, v, false)
}

func (m model) parse(text string) (v any) {
	decoder := json.NewDecoder(strings.NewReader(sample.EscapeStrays(text)))
	decoder.UseNumber()
	if decoder.Decode(&v) != nil {
		return modelBad{}
	}
	return m.value(sample.RestoreStrays(v))
}

func (m model) length(v any) any {
	switch v := v.(type) {
	case string:
		return m.value(utf8.RuneCountInString(v))
	case []any:
		return m.value(len(v))
	case map[string]any:
		return m.value(len(v))
	}
	return modelBad{}
}

// lower maps each code point alone, and keeps the bytes that are not UTF-8.
func (model) lower(v any) any {
	text, ok := v.(string)
	if !ok {
		return modelBad{}
	}
	return sample.RestoreStrays(strings.Map(unicode.ToLower, sample.EscapeStrays(text)))
}

var modelNumeral = regexp.MustCompile(`^[+-]?\d+(\.\d+)?([eE][+-]?\d+)?$`)

// unwrap returns what an object holds under its only key, if that is one of some.
func (model) unwrap(v any, keys ...string) (inside any, ok bool) {
	object, _ := v.(map[string]any)
	for key, inside := range object {
		return inside, len(object) == 1 && slices.Contains(keys, key)
	}
	return nil, false
}

func (m model) number(v any) any {
	if inside, ok := m.unwrap(v, "$numberDouble", "$numberDecimal"); ok && (inside == "NaN" || inside == "Infinity" || inside == "-Infinity") {
		f, _ := strconv.ParseFloat(inside.(string), 64)
		return f
	}
	if inside, ok := m.unwrap(v, "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal"); ok {
		v = inside
	}
	if text, ok := v.(string); ok && modelNumeral.MatchString(strings.TrimSpace(text)) {
		return m.numeral(strings.TrimSpace(text))
	}
	if m.isNumber(v) {
		return v
	}
	return modelBad{}
}

func (m model) duration(v any) any {
	if text, ok := v.(string); ok {
		if d, err := time.ParseDuration(text); err == nil {
			return m.float(big.NewRat(int64(d), 1e9))
		}
	}
	if m.isNumber(v) {
		return v
	}
	return modelBad{}
}

func (m model) bucket(v, width any) any {
	if !m.isNumber(v) || m.rat(v) == nil {
		return v
	}
	r := m.decimal(v)
	r.SetInt(m.floor(r.Quo(r, m.decimal(width)))).Mul(r, m.decimal(width))
	if m.isInteger(v) && r.IsInt() {
		return r.Num()
	}
	return m.float(r)
}
