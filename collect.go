package winnow

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/bind"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Collect runs the query and returns its rows as values of type T.
//
// If the query began with From on a []T and no step reshaped or changed the rows, they are
// the original elements. Otherwise each is decoded by the rules of
// encoding/json, with numbers as in [Query.Rows], and one that does not fit T is
// a bad row. Types such as sql.NullString take the values that a query reads
// them as. A column of Select or Aggregate that fits no field of T is an error.
func Collect[T any](ctx context.Context, q Query) ([]T, error) {
	q, convert := typed[T](q)
	return copies(gather(ctx, q, convert))
}

// typed returns how the rows of a query become values of type T, and the query with a mistake if they cannot.
func typed[T any](q Query) (Query, output.Convert[*T]) {
	typ := reflect.TypeFor[T]()
	if slice, ok := q.run.Input.(typedSlice[T]); ok && !q.run.Pipeline.IsChanged {
		return q, func(r *row.Row) (*T, error) {
			return slice.element(&r.Item), nil
		}
	}
	if typ == reflect.TypeFor[Row]() || typ == reflect.TypeFor[any]() {
		return q, func(r *row.Row) (*T, error) {
			object, err := output.AsMap(r)
			return new(any(object).(T)), err
		}
	}
	durations := durationKeys(typ, q.run.Pipeline)
	return q.fail(fitColumns(typ, q.run.Pipeline)), func(r *row.Row) (*T, error) { return decode[T](r.Value, durations) }
}

// decode fills a T from a value, in which some keys must not hold seconds.
func decode[T any](v semantics.Value, durations []string) (*T, error) {
	for _, key := range durations {
		if v.Key(key).Unit() == semantics.Seconds {
			return nil, inSecondsError(key, reflect.TypeFor[T]())
		}
	}
	text := v.Raw()
	if text == "" {
		encoded, err := v.AppendJSON(make([]byte, 0, 256), true)
		if err != nil {
			return nil, err
		}
		text = jsontext.AsString(encoded)
	}
	decoded := new(T)
	return decoded, bind.Into(reflect.ValueOf(decoded).Elem(), text)
}

func holdsDuration(typ reflect.Type, f gotype.StructField) bool {
	return pointee(typ.FieldByIndex(f.Index).Type) == reflect.TypeFor[time.Duration]()
}

// copies returns what rows point to. Gathering pointers copies a large row once, and not whenever the slice grows.
func copies[T any](rows []*T, err error) ([]T, error) {
	if err != nil {
		return nil, err
	}
	found := make([]T, len(rows))
	for i, pointer := range rows {
		found[i] = *pointer
	}
	return found, nil
}

func fitColumns(typ reflect.Type, p check.Pipeline) error {
	typ = pointee(typ)
	if typ.Kind() != reflect.Struct || reflect.PointerTo(typ).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	fields, taken, seconds := gotype.StructFields(typ), map[int]string{}, columnsInSeconds(p)
	for _, column := range p.Columns {
		field, _ := bind.FieldFor(fields, column)
		if field < 0 {
			return fmt.Errorf("the column %q fits no field of %s", column, typ)
		}
		if other, ok := taken[field]; ok {
			return fmt.Errorf("the columns %q and %q fit the same field of %s", other, column, typ)
		}
		if seconds[column] && holdsDuration(typ, fields[field]) {
			return inSecondsError(column, typ)
		}
		taken[field] = column
	}
	return nil
}

func inSecondsError(column string, typ reflect.Type) error {
	return fmt.Errorf("the column %q is in seconds, and a time.Duration counts nanoseconds: make its field in %s a float64", column, typ)
}

// durationKeys returns those that steps have made, and that would fill a time.Duration in typ. Only a row can show a difference to be in seconds.
func durationKeys(typ reflect.Type, p check.Pipeline) (keys []string) {
	typ = pointee(typ)
	if typ.Kind() != reflect.Struct {
		return nil
	}
	fields := gotype.StructFields(typ)
	for key := range p.MayBeSeconds {
		if i, _ := bind.FieldFor(fields, key); i >= 0 && holdsDuration(typ, fields[i]) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// columnsInSeconds follows the values that duration(f) gave to the last columns.
func columnsInSeconds(p check.Pipeline) (seconds map[string]bool) {
	for _, s := range p.Steps {
		if !s.Reshapes() {
			continue
		}
		made := map[string]bool{}
		isSeconds := func(f *expr.Expr) bool { return f.GivesSeconds() || seconds[f.String()] }
		for i, f := range s.Fields {
			made[s.Names[i]] = isSeconds(f)
		}
		for i, a := range s.Aggregates {
			made[s.Names[len(s.Fields)+i]] = a.Of != nil && isSeconds(a.Of)
		}
		seconds = made
	}
	return seconds
}

// pointee returns what typ points to, or typ if it is no pointer.
func pointee(typ reflect.Type) reflect.Type {
	if typ.Kind() == reflect.Pointer {
		return typ.Elem()
	}
	return typ
}
