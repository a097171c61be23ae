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
	"unicode/utf8"

	"github.com/winnow/winnow/internal/sample"
)

// apply calls a function on one value for each argument.
func (m model) apply(e sample.Expr, args []any) modelResult {
	var v any
	switch {
	case m.anyBad(args):
		v = modelBad{}
	case e.Func == "text":
		return modelResult{values: m.texts(args[0]), many: m.isObject(args[0]) || m.isArray(args[0])}
	case e.Func == "kind":
		v = m.kind(args[0])
	case e.Func == "cidr":
		v = m.cidr(args[0], args[1:])
	case e.Func == "least" || e.Func == "greatest":
		v = m.leastOrGreatest(e, args)
	case !slices.Contains(args, nil):
		v = m.compute(e, args)
	}
	return modelResult{values: m.nonNull([]any{v})}
}

// compute calls a function on values that are neither null nor bad. It gives null for no value.
func (m model) compute(e sample.Expr, args []any) any {
	if e.IsOperation() && len(args) == 2 {
		return m.operate(e.Func, args[0], args[1])
	}
	switch v := args[0]; e.Func {
	case "number", "duration", "datetime", "bucket":
		return m.convert(e, v)
	case "json":
		return m.decoded(v)
	case "len":
		return m.length(v)
	case "keys", "values", "entries":
		return m.members(e.Func, v)
	case "-", "abs", "ceil", "floor", "round":
		return m.ofNumber(e.Func, args)
	case "lower", "upper", "trim", "substr", "split", "replace", "extract":
		return m.ofString(e.Func, args)
	case "concat":
		return m.join(args, "")
	case "join":
		return m.join(m.flatten(args[:1]), args[1].(string))
	case "bytes":
		return m.bytes(v)
	case "age":
		return m.whole(m.apply(sample.Call("-"), []any{time.Now(), m.convert(sample.Call("datetime", e), v)}))
	case "parse_time", "format_time":
		return m.byLayout(e, args)
	case "pattern", "severity", "logfmt", "url":
		m.leaveOpen()
	}
	panic("the model lacks the function " + e.Func)
}

// convert is the conversions for which "" and "-" are no value.
func (m model) convert(e sample.Expr, v any) any {
	switch {
	case v == "" || v == "-":
		return nil
	case e.Func == "number":
		return m.number(v)
	case e.Func == "duration":
		return m.duration(v)
	case m.gives(e) == "number":
		return m.bucket(m.number(v), m.width(e))
	}
	v = m.datetime(v, m.named(e, modelClock{}))
	if e.Func == "bucket" {
		return m.timeBucket(v, m.width(e), cmp.Or(m.clockOf(e).zone, time.UTC))
	}
	return v
}

func (m model) kind(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case time.Time:
		return "time"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "number"
}

// members is the functions keys, values and entries.
func (model) members(function string, v any) any {
	object, ok := v.(map[string]any)
	if !ok {
		return modelBad{}
	}
	array := []any{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		entry := map[string]any{"key": key, "value": object[key]}
		array = append(array, map[string]any{"keys": key, "values": object[key], "entries": entry}[function])
	}
	return array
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

// decoded is the function json.
func (m model) decoded(v any) any {
	text, ok := v.(string)
	switch text = strings.TrimSpace(text); {
	case !ok:
		return v
	case json.Valid([]byte(text)) && strings.ContainsAny(text[:1], "{["):
		return m.parse(text)
	case modelOpensObject.MatchString(text):
		return modelBad{}
	}
	return nil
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

var modelNumeral = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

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
