package semantics

import (
	"math"
	"time"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/jsontext"
)

// A reading converts one value. Its result is missing where the value gives
// none, as null always does, and bad where the value cannot be converted.

// unread is the result for a value that a reading could not convert.
func unread(v Value, wanted string) Value {
	switch {
	case v.IsNull() || v.form == formString && (v.num == 0 || v.text() == "-"):
		return Value{}
	case v.form == formBad:
		return v
	}
	return faultyf("%s is not %s", v.Describe(), wanted)
}

// ReadNumber gives a number as it is, and a string that holds a decimal numeral as that number.
func ReadNumber(v Value) Value {
	if v.Kind() == KindNumber {
		return v
	}
	if n, ok := parseNumber(v.Str()); ok {
		return n
	}
	return unread(v, "a number")
}

// A Clock says how to read times that leave something open.
type Clock struct {
	Unit time.Duration  // of epochs; if 0, their magnitude picks one
	Zone *time.Location // of times that name none; if nil, UTC
}

// Read gives the time that v is, spells or counts since 1970.
func (c Clock) Read(v Value) Value {
	t := v
	switch v.Kind() {
	case KindNumber:
		t = epoch(v, c.Unit)
	case KindString:
		var ok bool
		if t, ok = parseTime(v.text(), c.Zone); !ok && spellsEpoch(v.text()) && v.num <= jsontext.MaxNumeral {
			t = epoch(numeral(v.text()), c.Unit)
		}
	}
	if t.form != formTime {
		return unread(v, "a time")
	}
	t.ptr = nil // in UTC
	return t
}

// ReadLen counts the elements of an array, the keys of an object or the code points of a string.
func ReadLen(v Value) Value {
	switch v.Kind() {
	case KindString:
		return Int(int64(utf8.RuneCountInString(v.text())))
	case KindArray, KindObject:
		return Int(int64(v.Len()))
	}
	return unread(v, "a string, an array or an object")
}

// ReadText gives a string as it is, and a number, boolean or time as it is
// written. Arrays and objects are for AppendTexts.
func ReadText(v Value) Value {
	switch v.Kind() {
	case KindNull:
		return Value{}
	case KindBool, KindNumber, KindTime:
		return String(jsontext.AsString(v.appendText(nil)))
	}
	return v
}

// AppendTexts appends ReadText of each value in v at any depth, keys in byte order.
func AppendTexts(dst []Value, v Value) []Value {
	texts, fault := appendTexts(dst, v, jsontext.MaxDepth)
	if fault != nil {
		return append(dst, Faulty(fault))
	}
	return texts
}

func appendTexts(dst []Value, v Value, room int) ([]Value, *Fault) {
	switch {
	case v.IsNull():
		return dst, nil
	case v.IsScalar() || v.form == formBad:
		return append(dst, ReadText(v)), v.Fault()
	case v.isDeepRaw(room):
		return appendTexts(dst, Of(decodeRaw(v.text())), math.MaxInt)
	case room == 0:
		return dst, ErrTooDeep
	}
	var fault *Fault
	for e := range v.Elements {
		if dst, fault = appendTexts(dst, e, room-1); fault != nil {
			return dst, fault
		}
	}
	for _, m := range v.sortedMembers(make([]member, 0, fewMembers)) {
		if dst, fault = appendTexts(dst, m.value, room-1); fault != nil {
			break
		}
	}
	return dst, fault
}
