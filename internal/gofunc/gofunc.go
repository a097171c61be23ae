// Package gofunc makes a function of the query language from a Go function, by its signature.
package gofunc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/bind"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// New takes a function that returns one value, and perhaps an error.
func New(name string, code reflect.Value) (*function.Function, error) {
	if code.Kind() != reflect.Func || code.IsNil() {
		return nil, errors.New("it is not a function")
	}
	typ := code.Type()
	failsToo := typ.NumOut() == 2 && typ.Out(1) == reflect.TypeFor[error]()
	if typ.NumOut() != 1 && !failsToo || typ.Out(0) == reflect.TypeFor[error]() || !hasJSONForm(typ.Out(0)) {
		return nil, errors.New("it must return a value that JSON can hold, and perhaps an error")
	}
	f := &function.Function{Name: name, Gives: kindOf(typ.Out(0)), IsCallers: true, IsVolatile: true}
	c := caller{name: name, code: code}
	for i := range typ.NumIn() {
		in, repeats := typ.In(i), typ.IsVariadic() && i == typ.NumIn()-1
		if repeats {
			in = in.Elem()
		}
		if !hasJSONForm(in) || in.Kind() == reflect.Interface && in.NumMethod() > 0 {
			return nil, fmt.Errorf("its argument %d is of type %s, which no JSON value can fill", i+1, in)
		}
		param := paramOf(in)
		param.Optional, param.Repeats = repeats, repeats
		f.Params = append(f.Params, param)
		c.types = append(c.types, in)
	}
	f.Combine = c.call
	return f, nil
}

func hasJSONForm(typ reflect.Type) bool {
	return !slices.Contains([]reflect.Kind{reflect.Func, reflect.Chan, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer}, typ.Kind())
}

// kindOf returns that of the values of a type other than null, or KindMissing if it varies.
func kindOf(typ reflect.Type) semantics.Kind {
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	if kind := semantics.Kind(gotype.KindOf(typ)); kind != semantics.KindBad {
		return kind
	}
	return semantics.KindMissing
}

func paramOf(typ reflect.Type) function.Param {
	kind := kindOf(typ)
	param := function.Param{Name: typ.String(), Whole: kind == semantics.KindMissing || kind == semantics.KindArray, Gathers: kind == semantics.KindArray}
	switch {
	case typ == reflect.TypeFor[time.Duration]() || typ == reflect.TypeFor[*time.Duration]():
		param.Takes = function.Durations
	case kind == semantics.KindTime:
		param.Takes = function.Named(function.Datetime).Params[0].Takes
	case kind != semantics.KindMissing:
		param.Takes = function.Domain{Name: expr.WithArticle(kind), Kinds: []semantics.Kind{kind}}
	}
	return param
}

type caller struct {
	name  string
	code  reflect.Value
	types []reflect.Type
}

func (c caller) call(args []semantics.Value, a *arena.Arena) semantics.Value {
	in, hasAll := make([]reflect.Value, len(args)), true
	for i, arg := range args {
		if fault := arg.Check(); fault != nil {
			return semantics.Faulty(fault)
		}
		in[i] = reflect.New(c.types[min(i, len(c.types)-1)]).Elem()
		if arg.IsNull() {
			hasAll = hasAll && (in[i].Kind() == reflect.Pointer || in[i].Kind() == reflect.Interface)
		} else if !fill(in[i], arg) {
			return semantics.Faulty(&semantics.Fault{Err: fmt.Errorf("%s takes %s as its argument %d, not %s", c.name, in[i].Type(), i+1, arg.Describe())})
		}
	}
	if !hasAll {
		return semantics.Value{}
	}
	out := c.code.Call(in)
	if len(out) > 1 && !out[1].IsNil() {
		return semantics.Faulty(&semantics.Fault{Err: out[1].Interface().(error)})
	}
	result := semantics.Of(out[0].Interface())
	size, fault := result.Size()
	if fault = cmp.Or(fault, a.Admit(size, size)); fault != nil {
		return semantics.Faulty(fault)
	}
	return result
}

// fill reports whether a value fits, with no conversion but that of a time or a duration from its spelling.
func fill(dst reflect.Value, v semantics.Value) bool {
	switch typ := dst.Type(); {
	case typ.Kind() == reflect.Pointer:
		dst.Set(reflect.New(typ.Elem()))
		return typ.Elem().Kind() != reflect.Pointer && fill(dst.Elem(), v)
	case typ == reflect.TypeFor[time.Time]():
		t := semantics.Clock{}.Read(v)
		dst.Set(reflect.ValueOf(t.Time()))
		return t.Kind() == semantics.KindTime
	case typ == reflect.TypeFor[time.Duration]():
		d, ok := durationOf(v)
		dst.SetInt(int64(d))
		return ok
	case typ == reflect.TypeFor[string]():
		dst.SetString(v.Clone().Str())
		return v.Kind() == semantics.KindString
	case typ == reflect.TypeFor[any]() && v.Kind() == semantics.KindTime:
		dst.Set(reflect.ValueOf(v.Time()))
		return true
	case typ.Kind() == reflect.Slice && losesNull(typ.Elem()) && slices.ContainsFunc(slices.Collect(v.Elements), semantics.Value.IsNull):
		return false
	}
	text, _ := v.AppendJSON(nil, true) // it has been checked
	return bind.Into(dst, jsontext.AsString(text)) == nil
}

// losesNull reports whether a null would become 0, "" or false in a type.
func losesNull(typ reflect.Type) bool {
	return reflect.Bool <= typ.Kind() && typ.Kind() <= reflect.Float64 || typ.Kind() == reflect.String
}

// durationOf takes no plain number, whose unit would be a guess.
func durationOf(v semantics.Value) (_ time.Duration, ok bool) {
	if v.Unit() == 0 {
		d, err := time.ParseDuration(v.Str())
		return d, err == nil
	}
	if nanoseconds, isExact := v.Int64(); isExact && v.IsDuration() {
		return time.Duration(nanoseconds), true
	}
	number, _ := v.Float()
	if v.Unit() == semantics.Seconds {
		number *= 1e9
	}
	return time.Duration(math.Round(number)), math.Abs(number) < math.MaxInt64
}
