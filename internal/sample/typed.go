package sample

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"time"
)

type (
	label  string
	amount float64
	toggle bool
)

// Typed draws another Go value that means v: objects become structs with json
// tags, arrays typed slices, and scalars other widths, named types and pointers.
// Some are wrapped, or come from a library.
func (g Gen) Typed(v any) any {
	typed := g.typed(v)
	if g.oneIn(5) {
		typed = g.fromLibrary(v, typed)
	}
	if typed == nil || !g.oneIn(6) {
		return typed
	}
	pointer := reflect.New(reflect.TypeOf(typed))
	pointer.Elem().Set(reflect.ValueOf(typed))
	return pointer.Interface()
}

// fromLibrary draws a value that means v, or typed, and that encoding/json would write as something else.
func (g Gen) fromLibrary(v, typed any) any {
	choices := []any{sql.Null[any]{V: typed, Valid: true}, slog.AnyValue(typed)}
	switch v := v.(type) {
	case nil:
		choices = append(choices, sql.NullString{String: "stale"}, (*Timestamp)(nil))
	case bool:
		choices = append(choices, sql.NullBool{Bool: v, Valid: true})
	case string:
		choices = append(choices, sql.NullString{String: v, Valid: true}, errors.New(v), &StringValue{v})
	case float64:
		choices = append(choices, NewDecimal(strconv.FormatFloat(v, 'e', -1, 64)))
		if !math.IsNaN(v) {
			choices = append(choices, big.NewFloat(v))
		}
	case int, int64, uint64, json.Number:
		r, _ := new(big.Rat).SetString(fmt.Sprint(v))
		choices = append(choices, NewDecimal(r.RatString()), r, *r.Num())
	case time.Time:
		choices = append(choices, NewTimestamp(v), sql.NullTime{Time: v, Valid: true}, struct{ time.Time }{v})
	case map[string]any:
		choices = append(choices, g.fromYAML(v))
	}
	return Pick(g, choices...)
}

func (g Gen) fromYAML(object map[string]any) map[any]any {
	members := map[any]any{}
	for _, key := range g.keysOf(object) {
		if n, err := strconv.Atoi(key); err == nil && strconv.Itoa(n) == key {
			members[n] = g.Typed(object[key])
		} else {
			members[key] = g.Typed(object[key])
		}
	}
	return members
}

func (g Gen) typed(v any) any {
	switch v := v.(type) {
	case nil:
		return Pick[any](g, nil, (*int)(nil), []string(nil), map[string]int(nil), json.RawMessage("null"))
	case bool:
		return Pick[any](g, v, toggle(v))
	case string:
		return Pick[any](g, v, v, label(v), json.RawMessage(g.quote(v)))
	case float64:
		return Pick[any](g, v, v, amount(v))
	case int:
		if v >= 0 && v < 128 {
			return Pick[any](g, v, int8(v), uint16(v), int32(v), uint64(v))
		}
		return Pick[any](g, v, int64(v), json.Number(fmt.Sprint(v)))
	case []any:
		return g.slice(v)
	case map[string]any:
		return g.structure(v)
	}
	return v
}

func (g Gen) slice(array []any) any {
	elements := make([]any, len(array))
	for i, element := range array {
		elements[i] = g.Typed(element)
	}
	if len(elements) == 0 {
		return Pick[any](g, elements, []int{}, [0]string{})
	}
	kind := reflect.TypeOf(elements[0])
	if slices.ContainsFunc(elements, func(e any) bool { return e == nil || reflect.TypeOf(e) != kind }) {
		// An array, since a result keeps a []any as it is, typed elements and all.
		return reflect.ValueOf(elements).Convert(reflect.ArrayOf(len(elements), reflect.TypeFor[any]())).Interface()
	}
	typed := reflect.MakeSlice(reflect.SliceOf(kind), 0, len(elements))
	for _, element := range elements {
		typed = reflect.Append(typed, reflect.ValueOf(element))
	}
	return typed.Interface()
}

var taggable = regexp.MustCompile(`^[\pL\d_. -]+$`)

// structure makes a struct or a map, and always a map if a key cannot stand in a tag.
func (g Gen) structure(object map[string]any) any {
	keys, members := g.keysOf(object), map[label]any{}
	for _, key := range keys {
		members[label(key)] = g.Typed(object[key])
	}
	if g.oneIn(3) || slices.ContainsFunc(keys, func(key string) bool { return !taggable.MatchString(key) }) {
		return members
	}
	fields := []reflect.StructField{{Name: "Hidden", Type: reflect.TypeFor[int](), Tag: `json:"-"`}}
	for i, key := range keys {
		kind := reflect.TypeOf(members[label(key)])
		if kind == nil || g.oneIn(8) {
			kind = reflect.TypeFor[any]()
		}
		tag := fmt.Sprintf(`json:"%s%s"`, key, Pick(g, "", "", ",omitempty", ",omitzero"))
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: kind, Tag: reflect.StructTag(tag)})
	}
	typed := reflect.New(reflect.StructOf(fields)).Elem()
	for i, key := range keys {
		if value := members[label(key)]; value != nil {
			typed.Field(i + 1).Set(reflect.ValueOf(value))
		}
	}
	return typed.Interface()
}
