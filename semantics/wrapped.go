package semantics

import (
	"math"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// wrapped returns the only member of an object such as {"$date": 0}, in which
// MongoDB's Extended JSON holds what JSON cannot. For any other value, the key is "".
func (v Value) wrapped() (key string, inside Value) {
	switch {
	case v.Kind() != KindObject || v.form == formMap && v.Len() != 1:
	case v.form == formRawObject:
		return wrappedInText(v.unsafeText())
	default:
		for name, member := range v.Members {
			if key != "" || !strings.HasPrefix(name, "$") {
				return "", Value{}
			}
			key, inside = name, member
		}
	}
	return key, inside
}

// wrappedInText stops at the first key that rules the object out, however large that is.
func wrappedInText(object string) (key string, inside Value) {
	for name, text := range jsontext.Members(object) {
		if key != "" && key != name || !strings.HasPrefix(name, "$") {
			return "", Value{}
		}
		key, inside = name, Raw(text)
	}
	return key, inside
}

var nonFinite = map[string]float64{"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1)}

// wrappedNumber reads {"$numberLong": "5"} and its kin.
func (v Value) wrappedNumber() (Value, bool) {
	key, inside := v.wrapped()
	switch key {
	case "$numberDouble", "$numberDecimal":
		if f, ok := nonFinite[inside.Str()]; ok {
			return Float(f), true
		}
	case "$numberInt", "$numberLong":
	default:
		return Value{}, false
	}
	if inside.Kind() == KindNumber {
		return inside, true
	}
	return parseNumber(inside.Str())
}
