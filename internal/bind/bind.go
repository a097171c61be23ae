// Package bind fills a Go value from valid JSON text, as encoding/json does
// but with winnow's reading of that text: the last duplicate key wins whole, a
// key in the exact case beats any other, large integers stay exact, and NaN is a number.
package bind

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// Into fills dst, which must be a settable zero value. It keeps no part of text.
func Into(dst reflect.Value, text string) error {
	switch dst.Addr().Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler, *json.Number:
		return unmarshal(dst, text)
	}
	v := semantics.Raw(text)
	switch kind := dst.Kind(); {
	case v.IsNull():
		return nil
	case kind == reflect.Pointer && dst.Type().Elem() != dst.Type():
		dst.Set(reflect.New(dst.Type().Elem()))
		return Into(dst.Elem(), text)
	case kind == reflect.Interface && dst.NumMethod() == 0:
		decoded, _ := v.Any() // raw text has no faults
		dst.Set(reflect.ValueOf(decoded))
		return nil
	case kind == reflect.Struct && v.Kind() == semantics.KindObject:
		return intoStruct(dst, text)
	case kind == reflect.Map && v.Kind() == semantics.KindObject:
		return intoMap(dst, text)
	case (kind == reflect.Slice || kind == reflect.Array) && v.Kind() == semantics.KindArray:
		return intoList(dst, text, v.Len())
	case setScalar(dst, v):
		return nil
	}
	return unmarshal(dst, text) // the rare kinds, and the words for a mismatch
}

func unmarshal(dst reflect.Value, text string) error {
	return json.Unmarshal([]byte(text), dst.Addr().Interface())
}

func setScalar(dst reflect.Value, v semantics.Value) bool {
	switch n, whole := v.Int64(); {
	case dst.Kind() == reflect.String && v.Kind() == semantics.KindString:
		dst.SetString(v.Clone().Str())
	case dst.CanInt() && whole && !dst.OverflowInt(n):
		dst.SetInt(n)
	case dst.CanUint() && whole && n >= 0 && !dst.OverflowUint(uint64(n)):
		dst.SetUint(uint64(n))
	case dst.CanFloat() && v.Kind() == semantics.KindNumber:
		f, _ := v.Float()
		if dst.OverflowFloat(f) {
			return false
		}
		dst.SetFloat(f)
	default:
		return false
	}
	return true
}

// FieldFor returns which of fields takes a key, and whether their names agree in case. It is -1 if none does.
func FieldFor(fields []semantics.StructField, key string) (field int, exact bool) {
	field = -1
	for i := range fields {
		if fields[i].Name == key {
			return i, true
		}
		if field < 0 && strings.EqualFold(fields[i].Name, key) {
			field = i
		}
	}
	return field, false
}

func intoStruct(dst reflect.Value, object string) error {
	type choice struct {
		key, text string
		exact     bool
	}
	fields := semantics.StructFields(dst.Type())
	chosen := make([]choice, len(fields))
	for key, text := range jsontext.Members(object) {
		// Among inexact keys, byte order decides, since the order of keys means nothing.
		if i, exact := FieldFor(fields, key); i >= 0 && (exact || !chosen[i].exact && key >= chosen[i].key) {
			chosen[i] = choice{key, text, exact}
		}
	}
	for i, c := range chosen {
		if c.text == "" {
			continue
		}
		if err := intoField(dst, &fields[i], c.text); err != nil {
			return fmt.Errorf("field %q: %w", c.key, err)
		}
	}
	return nil
}

func intoField(dst reflect.Value, field *semantics.StructField, text string) error {
	for _, i := range field.Index {
		if dst.Kind() == reflect.Pointer {
			if dst.IsNil() && dst.CanSet() {
				dst.Set(reflect.New(dst.Type().Elem()))
			}
			dst = dst.Elem()
		}
		if !dst.IsValid() {
			break
		}
		dst = dst.Field(i)
	}
	if !dst.CanSet() {
		return errors.New("it lies in an unexported embedded struct, which cannot be set")
	}
	if field.Quoted && text != "null" {
		var problem string
		if text, problem = jsontext.Check(semantics.Raw(text).Str()); problem != "" {
			return fmt.Errorf(`the ",string" option needs a value in quotes: %s`, problem)
		}
	}
	return Into(dst, text)
}

func intoMap(dst reflect.Value, object string) error {
	last := map[string]string{}
	var keys []string
	for key, text := range jsontext.Members(object) {
		if _, seen := last[key]; !seen {
			keys = append(keys, key)
		}
		last[key] = text
	}
	dst.Set(reflect.MakeMapWithSize(dst.Type(), len(keys)))
	for _, key := range keys {
		typedKey, err := mapKey(dst.Type().Key(), key)
		element := reflect.New(dst.Type().Elem()).Elem()
		if err == nil {
			err = Into(element, last[key])
		}
		if err != nil {
			return fmt.Errorf("key %.40q: %w", key, err)
		}
		dst.SetMapIndex(typedKey, element)
	}
	return nil
}

func mapKey(typ reflect.Type, key string) (reflect.Value, error) {
	typed := reflect.New(typ).Elem()
	if u, ok := typed.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return typed, u.UnmarshalText([]byte(key))
	}
	if typ.Kind() == reflect.String {
		typed.SetString(strings.Clone(key))
	} else if typed.CanFloat() || !setScalar(typed, semantics.ReadNumber(semantics.String(key))) {
		return typed, fmt.Errorf("it does not fit %s", typ)
	}
	return typed, nil
}

func intoList(dst reflect.Value, array string, length int) error {
	if dst.Kind() == reflect.Slice {
		dst.Set(reflect.MakeSlice(dst.Type(), length, length))
	} else if length > dst.Len() {
		return fmt.Errorf("%d elements do not fit %s", length, dst.Type())
	}
	n := 0
	for text := range jsontext.Elements(array) {
		if err := Into(dst.Index(n), text); err != nil {
			return fmt.Errorf("element %d: %w", n, err)
		}
		n++
	}
	return nil
}
