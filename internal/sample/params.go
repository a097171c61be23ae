package sample

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
)

// name comes from the value, so that parts of different queries can be put together.
func (p Param) name() string { return fmt.Sprintf("p%x", crc32.ChecksumIEEE([]byte(Text(p.Value)))) }

func (p Param) String() string { return ":" + p.name() }

// Params returns the values of the parameters in a query, or in any part of one, by name.
func Params(syntax any) map[string]any {
	params := map[string]any{}
	for _, p := range All[Param](syntax) {
		if p.Value != nil {
			params[p.name()] = p.Value
		}
	}
	return params
}

// All returns every T in a query, or in any part of one, in the order written.
func All[T any](syntax any) (all []T) {
	each(reflect.ValueOf(syntax), func(part T) { all = append(all, part) })
	return all
}

// has reports whether something holds of an expression anywhere in a part of a query.
func has(syntax any, holds func(Expr) bool) bool {
	return slices.ContainsFunc(All[Expr](syntax), holds)
}

func each[T any](v reflect.Value, visit func(T)) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		each(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			each(v.Index(i), visit)
		}
	case reflect.Struct:
		if part, ok := reflect.TypeAssert[T](v); ok {
			visit(part)
		}
		for field, member := range v.Fields() {
			if field.IsExported() {
				each(member, visit)
			}
		}
	}
}

// perhapsParam now and then gives a constant as a parameter. A list with an object in it would be a table, which Allow keeps to lookup.
func (g Gen) perhapsParam(v any) any {
	list, _ := v.([]any)
	if g.Params && v != nil && !slices.ContainsFunc(list, is[map[string]any]) && g.oneIn(6) {
		return Param{v}
	}
	return v
}
