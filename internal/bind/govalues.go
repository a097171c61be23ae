package bind

import (
	"errors"
	"log/slog"
	"reflect"
	"strconv"
	"time"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/semantics"
)

// This file fills the types that semantics.Of reads in another way than encoding/json writes them.

// decodeItself calls the type's own unmarshaler. It retries a number in quotes, for decimal types that accept only strings.
func decodeItself(dst reflect.Value, text string) error {
	err := unmarshal(dst, text)
	if err == nil || semantics.Raw(text).Kind() != semantics.KindNumber {
		return err
	}
	dst.SetZero()
	if unmarshal(dst, strconv.Quote(text)) != nil || semantics.Of(dst.Addr().Interface()).Kind() != semantics.KindNumber {
		return err
	}
	return nil
}

// A converter sets dst, and reports whether v was a value that it takes.
type converter func(dst reflect.Value, v semantics.Value) bool

// converterFor returns the converter, if any, for a type that has no unmarshaler of its own.
func converterFor(typ reflect.Type) converter {
	switch kind := semantics.Kind(gotype.KindOf(typ)); {
	case typ == reflect.TypeFor[error]():
		return setError
	case typ == reflect.TypeFor[slog.Value]():
		return setLogValue
	case kind == semantics.KindTime:
		return setTime
	case kind == semantics.KindNumber && reflect.PointerTo(typ).Implements(reflect.TypeFor[interface{ AsDuration() time.Duration }]()):
		return setProtobufDuration
	}
	return nil
}

func setError(dst reflect.Value, v semantics.Value) bool {
	if v.Kind() != semantics.KindString {
		return false
	}
	dst.Set(reflect.ValueOf(errors.New(v.Clone().Str())))
	return true
}

func setLogValue(dst reflect.Value, v semantics.Value) bool {
	decoded, _ := v.Any() // raw text has no faults
	dst.Set(reflect.ValueOf(slog.AnyValue(decoded)))
	return true
}

// setTime sets a type that is defined from time.Time, or a protobuf timestamp.
func setTime(dst reflect.Value, v semantics.Value) bool {
	t, err := time.Parse(time.RFC3339, v.Str())
	if err != nil {
		return false
	}
	if value := reflect.ValueOf(t); value.CanConvert(dst.Type()) {
		dst.Set(value.Convert(dst.Type()))
		return true
	}
	return setProtobuf(dst, t.Unix(), int64(t.Nanosecond()))
}

func setProtobufDuration(dst reflect.Value, v semantics.Value) bool {
	nanos, whole := v.Int64()
	return whole && setProtobuf(dst, nanos/1e9, nanos%1e9)
}

func setProtobuf(dst reflect.Value, seconds, nanos int64) bool {
	return dst.Kind() == reflect.Struct &&
		setScalar(dst.FieldByName("Seconds"), semantics.Int(seconds)) && setScalar(dst.FieldByName("Nanos"), semantics.Int(nanos))
}

// spellsWrapper reports whether v is the wrapper's own fields, as encoding/json writes them, and not its value.
func (f *filler) spellsWrapper(v semantics.Value) bool {
	if v.Kind() != semantics.KindObject {
		return false
	}
	if kind := semantics.Kind(gotype.KindOf(f.wrapper.Value.Type)); kind != semantics.KindObject && kind != semantics.KindBad {
		return true
	}
	for key := range v.Members {
		if field, _ := FieldFor(f.fields, key); field < 0 {
			return false
		}
	}
	return v.Len() == len(f.fields)
}

func (f *filler) fillWrapper(dst reflect.Value, text string) error {
	if f.wrapper.Valid != nil {
		dst.FieldByIndex(f.wrapper.Valid.Index).SetBool(true)
	}
	return f.elem.fill(dst.FieldByIndex(f.wrapper.Value.Index), text)
}
