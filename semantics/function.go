package semantics

import (
	"cmp"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
)

// The Read functions each convert one value, as the query language's number(), len() and text() do.
// The result is missing for null and wherever a function finds nothing to convert, and bad if the value cannot be converted.

// notConverted is the result for a value that a function could not convert.
func notConverted(v Value, wanted string) Value {
	switch {
	case v.IsNull() || v.form == formString && (v.num == 0 || v.unsafeText() == "-"):
		return Value{}
	case v.form == formBad:
		return v
	}
	return faultyf("%s is not %s", v.Describe(), wanted)
}

// FunctionFor names a function that makes a number or a time of a string or an object, if one does.
func FunctionFor(v Value) string {
	switch {
	case v.Kind() != KindString && v.Kind() != KindObject:
		return ""
	case ReadNumber(v).Kind() == KindNumber:
		return "number"
	case ReadDuration(v).Kind() == KindNumber:
		return "duration"
	case Clock{}.Read(v).Kind() == KindTime:
		return "datetime"
	}
	return ""
}

// ReadNumber gives a number as it is, and as that number a string that holds a
// decimal numeral or a wrapper such as MongoDB's {"$numberLong": "5"}.
func ReadNumber(v Value) Value {
	if v.Kind() == KindNumber {
		return v
	}
	if n, ok := parseNumber(v.Str()); ok {
		return n
	}
	if n, ok := v.wrappedNumber(); ok {
		return n
	}
	return notConverted(v, "a number")
}

// ReadLen counts the elements of an array, the keys of an object or the code points of a string.
func ReadLen(v Value) Value { return ReadLenWithin(v, Limit{}) }

// ReadLenWithin is ReadLen under a limit. An object in raw text needs one, since
// its keys must be listed so that a repeated key counts once.
func ReadLenWithin(v Value, limit Limit) Value {
	switch {
	case v.form == formString:
		return Int(int64(utf8.RuneCountInString(v.unsafeText())))
	case v.form == formRawObject:
		members, fault := v.sortedMembers(make([]member, 0, fewMembers), limit)
		if fault != nil {
			return Faulty(fault)
		}
		return Int(int64(len(members)))
	case v.Kind() == KindArray || v.Kind() == KindObject:
		return Int(int64(v.Len()))
	}
	return notConverted(v, "a string, an array or an object")
}

// ReadText gives a string as it is, and a number, boolean or time as it is
// written. It leaves arrays and objects as they are: see [AppendTextsWithin].
func ReadText(v Value) Value {
	switch v.Kind() {
	case KindNull:
		return Value{}
	case KindBool, KindNumber, KindTime:
		return String(jsontext.AsString(v.appendText(nil)))
	}
	return v
}

// AppendTextsWithin appends ReadText of each value in v at any depth, keys in byte
// order, or else one bad value. All of dst counts towards the limit.
func AppendTextsWithin(dst []Value, v Value, limit Limit) []Value {
	texts, fault := appendTexts(dst, v, jsontext.MaxDepth, limit)
	if fault != nil {
		return append(dst, Faulty(fault))
	}
	return texts
}

func appendTexts(dst []Value, v Value, depthLeft int, limit Limit) ([]Value, *Fault) {
	if v.IsScalar() {
		if !v.IsNull() {
			dst = append(mem.Grow(dst, 1), ReadText(v))
		}
		return dst, limit.Check(len(dst) * ValueSize)
	}
	v, depthLeft = v.enter(depthLeft, limit)
	fault := cmp.Or(v.Fault(), limit.Check(0))
	if fault != nil {
		return dst, fault
	}
	for e := range v.Elements {
		dst, fault = appendTexts(dst, e, depthLeft, limit)
		if fault != nil {
			return dst, fault
		}
	}
	members, fault := v.sortedMembers(make([]member, 0, fewMembers), limit)
	for i := 0; i < len(members) && fault == nil; i++ {
		dst, fault = appendTexts(dst, members[i].value, depthLeft, limit.Less(len(members)*memberSize))
	}
	return dst, fault
}
