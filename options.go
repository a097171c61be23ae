package winnow

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/gofunc"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// A ParseOption restricts what text may ask for, or gives it more names: see [Allow], [Params] and [Function].
type ParseOption interface{ applyTo(*parseOptions) }

type parseOptions struct {
	plan.Names
	onlyAllowed bool
	allowed     []string
	err         error
}

type parseOption func(*parseOptions)

func (f parseOption) applyTo(o *parseOptions) { f(o) }

func newParseOptions(options []ParseOption) *parseOptions {
	o := new(parseOptions)
	for _, option := range options {
		if option != nil {
			option.applyTo(o)
		}
	}
	return o
}

// Params gives the values that text writes as :name. They are copied, and never parsed, so they
// are safe whatever they hold. A value is any Go value with a JSON form, a time.Time or a
// time.Duration; a table for lookup is a slice of rows. One that is missing or nil is an error.
type Params map[string]any

func (params Params) applyTo(o *parseOptions) {
	if o.Params == nil {
		o.Params = map[string]plan.Param{}
	}
	for name, value := range params {
		o.Params[name] = plan.NewParam(name, value)
	}
}

// Function lets text call Go code by a name. code is a function of strings, numbers, booleans, times,
// durations, slices, maps or structs, which returns one such value and perhaps an error.
//
// A value that does not fit its argument makes a bad row, and so does the error. Null or missing gives no value
// without a call, unless the argument is a pointer or an any. Over an array, the function is called for each item,
// unless the argument is a slice or an any. Like a [Func], it runs on the caller's goroutine unless [Query.Workers] is set.
func Function[F any](name string, code F) ParseOption {
	return parseOption(func(o *parseOptions) {
		name := strings.ToLower(name)
		f, err := gofunc.New(name, reflect.ValueOf(code))
		if !syntax.IsPlainKey(name) || plan.IsReserved(name) {
			err = errors.New("a function cannot have that name")
		}
		if err != nil {
			o.err = cmp.Or(o.err, fmt.Errorf("the function %.40q: %w", name, err))
			return
		}
		if o.Functions == nil {
			o.Functions = map[string]*function.Function{}
		}
		o.Functions[name] = f
	})
}

// Allow refuses text that names any path not at or under one of these, "." and
// the paths inside any(...) included. It is for text from strangers. It does
// not shape the result: to hide fields there, add a [Query.Select].
//
// What is parsed under Allow never runs on a row that an earlier step or test
// has dropped, and reads no dotted key beside the paths: under "user",
// user.password does not find the key "user.password".
func Allow(paths ...string) ParseOption {
	return parseOption(func(o *parseOptions) { o.onlyAllowed, o.allowed = true, append(o.allowed, paths...) })
}

// allowList returns a new list, or nil without Allow.
func (o *parseOptions) allowList() (*field.AllowList, error) {
	if !o.onlyAllowed {
		return nil, nil
	}
	paths, err := syntax.ParseEach(o.allowed, func(text string) (field.Path, error) {
		parsed, err := ParsePath(text)
		return parsed.path, err
	})
	if err != nil {
		return nil, fmt.Errorf("allowed path: %w", err)
	}
	return field.NewAllowList(paths), nil
}
