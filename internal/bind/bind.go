// Package bind fills a Go value from valid JSON text, as encoding/json does
// but as winnow interprets that text: the last duplicate key wins whole, a
// key in the exact case beats any other, large integers stay exact, and NaN is a number.
// A type that winnow reads in its own way, such as sql.NullString, is filled from that same form.
package bind

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// Into fills dst, which must be a settable zero value. It keeps no part of text.
func Into(dst reflect.Value, text string) error { return fillerOf(dst.Type()).fill(dst, text) }

func (f *filler) fill(dst reflect.Value, text string) error {
	if f.isTime && text[0] == '"' { // calling it directly saves encoding/json from validating the text again
		return dst.Addr().Interface().(*time.Time).UnmarshalJSON([]byte(text))
	}
	if f.decodesItself {
		return decodeItself(dst, text)
	}
	v := semantics.Raw(text)
	switch kind := dst.Kind(); {
	case v.IsNull() || setScalar(dst, v):
		return nil
	case f.convert != nil && f.convert(dst, v):
		return nil
	case f.wrapper != nil && !f.spellsWrapper(v):
		return f.fillWrapper(dst, text)
	case kind == reflect.Pointer && dst.Type().Elem() != dst.Type():
		dst.Set(reflect.New(dst.Type().Elem()))
		return f.elem.fill(dst.Elem(), text)
	case kind == reflect.Interface && dst.NumMethod() == 0:
		decoded, _ := v.Any() // raw text has no faults
		dst.Set(reflect.ValueOf(decoded))
		return nil
	case kind == reflect.Struct && v.Kind() == semantics.KindObject:
		return f.fillStruct(dst, text)
	case kind == reflect.Map && v.Kind() == semantics.KindObject:
		return f.fillMap(dst, text)
	case (kind == reflect.Slice || kind == reflect.Array) && v.Kind() == semantics.KindArray:
		return f.fillList(dst, text)
	}
	return unmarshal(dst, text) // encoding/json handles the rare kinds, and words the error for a mismatch
}

func unmarshal(dst reflect.Value, text string) error {
	return json.Unmarshal([]byte(text), dst.Addr().Interface())
}

func setScalar(dst reflect.Value, v semantics.Value) bool {
	switch n, whole := v.Int64(); {
	case dst.Kind() == reflect.String && v.Kind() == semantics.KindString:
		dst.SetString(v.Clone().Str())
	case dst.Kind() == reflect.Bool && v.Kind() == semantics.KindBool:
		dst.SetBool(v.IsTrue())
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
func FieldFor(fields []gotype.StructField, key string) (field int, exact bool) {
	for i := range fields {
		if fields[i].Name == key {
			return i, true
		}
	}
	for i := range fields {
		if strings.EqualFold(fields[i].Name, key) {
			return i, false
		}
	}
	return -1, false
}

func (f *filler) fillStruct(dst reflect.Value, object string) error {
	type choice struct {
		key, text string
		exact     bool
	}
	fields := f.fields
	chosen := slices.Grow(make([]choice, 0, 16), len(fields))[:len(fields)]
	next := 0 // keys mostly come in the order of the fields
	for key, text := range jsontext.Members(object) {
		i, exact := next, true
		if next == len(fields) || fields[next].Name != key {
			i, exact = FieldFor(fields, key)
		}
		// Among inexact keys, byte order decides, since the order of keys means nothing.
		if i >= 0 && (exact || !chosen[i].exact && key >= chosen[i].key) {
			chosen[i] = choice{key, text, exact}
			next = i + 1
		}
	}
	for i, c := range chosen {
		if c.text == "" {
			continue
		}
		if err := f.ofFields[i].fillField(dst, &fields[i], c.text); err != nil {
			return fmt.Errorf("field %q: %w", c.key, err)
		}
	}
	return nil
}

func (f *filler) fillField(dst reflect.Value, field *gotype.StructField, text string) error {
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
		text, problem = jsontext.Check(semantics.Raw(text).Str())
		if problem != "" {
			return fmt.Errorf(`the ",string" option needs a value in quotes: %s`, problem)
		}
	}
	return f.fill(dst, text)
}

func (f *filler) fillMap(dst reflect.Value, object string) error {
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
			err = f.elem.fill(element, last[key])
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
	} else if typ == reflect.TypeFor[any]() {
		typed.Set(reflect.ValueOf(strings.Clone(key)))
	} else if typed.CanFloat() || !setScalar(typed, semantics.ReadNumber(semantics.String(key))) {
		return typed, fmt.Errorf("it does not fit %s", typ)
	}
	return typed, nil
}

func (f *filler) fillList(dst reflect.Value, array string) error {
	elements := make([]string, 0, 16)
	for text := range jsontext.Elements(array) {
		elements = append(elements, text)
	}
	switch length := len(elements); {
	case dst.Kind() == reflect.Array && length > dst.Len():
		return fmt.Errorf("%d elements do not fit %s", length, dst.Type())
	case dst.Kind() == reflect.Array:
	case length == 0:
		dst.Set(reflect.MakeSlice(dst.Type(), 0, 0))
	default:
		dst.Grow(length) // unlike MakeSlice, it allocates no header
		dst.SetLen(length)
	}
	for n, text := range elements {
		if err := f.elem.fill(dst.Index(n), text); err != nil {
			return fmt.Errorf("element %d: %w", n, err)
		}
	}
	return nil
}
