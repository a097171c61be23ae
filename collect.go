package winnow

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/winnow/winnow/semantics"
)

// Collect runs the query and returns its rows as values of type T.
//
// If the query began with From on a []T and no step reshaped the rows, they are
// the original elements. Otherwise each is decoded as encoding/json would, with
// large integers exact, and one that does not fit T is a bad row. A column of
// Select or Aggregate that fits no field of T is an error.
func Collect[T any](ctx context.Context, q Query) ([]T, error) {
	columns := q.run.Pipeline.Columns
	if input, ok := q.run.Input.(typedSlice[T]); ok && columns == nil {
		// Positions first, so that large elements are copied once.
		positions, err := gather(ctx, q, func(_ semantics.Value, position int) (int, error) { return position, nil })
		if err != nil {
			return nil, err
		}
		elements := make([]T, len(positions))
		for i, position := range positions {
			elements[i] = input.elements[position-1]
		}
		return elements, nil
	}
	if typ := reflect.TypeFor[T](); typ == reflect.TypeFor[Row]() || typ == reflect.TypeFor[any]() {
		return gather(ctx, q, func(row semantics.Value, _ int) (decoded T, _ error) {
			object, fault := row.Any()
			if fault != nil {
				return decoded, fault
			}
			return object.(T), nil
		})
	}
	for _, column := range columns {
		if !hasField[T](column) {
			q = q.fail(fmt.Errorf("the column %q fits no field of %s", column, reflect.TypeFor[T]()))
		}
	}
	return gather(ctx, q, decode[T])
}

// hasField asks encoding/json, which has the rules, but no error type for the answer.
func hasField[T any](name string) bool {
	probe, _ := json.Marshal(Row{name: nil})
	decoder := json.NewDecoder(bytes.NewReader(probe))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(new(T))
	return err == nil || !strings.Contains(err.Error(), "unknown field")
}

func decode[T any](row semantics.Value, _ int) (decoded T, err error) {
	// encoding/json would merge the objects of a duplicate key, where the last must win.
	object, fault := row.Any()
	if fault != nil {
		return decoded, fault
	}
	text, err := semantics.Of(object).AppendJSON(nil, false)
	if err != nil {
		return decoded, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err = decoder.Decode(&decoded); err == nil {
		settleNumbers(reflect.ValueOf(&decoded).Elem())
	}
	return decoded, err
}

var unmarshalerType = reflect.TypeFor[json.Unmarshaler]()

// settleNumbers turns each json.Number that UseNumber left in an interface into
// the number that Rows would give. It leaves alone a type that decodes itself.
func settleNumbers(v reflect.Value) {
	if reflect.PointerTo(v.Type()).Implements(unmarshalerType) {
		return
	}
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			return
		}
		if n, ok := v.Interface().(json.Number); ok {
			v.Set(reflect.ValueOf(export(semantics.Of(n))))
		} else {
			settleNumbers(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() || field.Kind() == reflect.Struct && v.Type().Field(i).Anonymous {
				settleNumbers(field)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			settleNumbers(v.Index(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			settled := reflect.New(value.Type()).Elem()
			settled.Set(value)
			settleNumbers(settled)
			v.SetMapIndex(key, settled)
		}
	}
}
