package field

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

// A Field is a path, and the readings that convert what it reaches. It never
// changes, so it may be shared.
type Field struct {
	Path     Path
	Mark     Mark      // where Path begins, if not in the row
	readings []reading // innermost first
	text     string
	under    string // see Restriction
}

type reading struct {
	name    string
	arg     string // as it is written
	convert func(semantics.Value) semantics.Value
	gives   semantics.Kind // or KindMissing, for any
	clock   semantics.Clock
	then    Path                       // after json
	omits   func(semantics.Value) bool // if set, picks arrays and objects whose texts may be left out
}

func newField(path Path, readings []reading) *Field {
	f := &Field{Path: path, readings: readings, text: path.String()}
	for i, r := range readings {
		arg := ""
		if r.arg != "" {
			arg = ", " + r.arg
		}
		readings[i].then.after = r.name + "(" + f.text + arg + ")"
		f.text = readings[i].then.after + r.then.suffix()
	}
	return f
}

// String returns the field in the syntax of a query.
func (f *Field) String() string { return f.text }

// Restriction is "", unless an AllowList has made the field read less than its
// text says. It is then a suffix for the field's name, such as " under user".
func (f *Field) Restriction() string { return f.under }

// ID is like String, but tells a restricted field from others of the same text.
func (f *Field) ID() string {
	if f.under == "" {
		return f.text
	}
	return f.text + f.under
}

// LeastLength returns a length that no spelling of the field is below.
func (f *Field) LeastLength() int {
	length := max(f.Path.leastLength()-len("."), 1)
	for i := range f.readings {
		length += len(f.readings[i].name) + len("()") + f.readings[i].then.leastLength()
	}
	return length
}

// IsPath reports whether the field has no readings.
func (f *Field) IsPath() bool { return len(f.readings) == 0 }

// Reading returns the name of the outermost reading, if there is one.
func (f *Field) Reading() string {
	if f.IsPath() {
		return ""
	}
	return f.readings[len(f.readings)-1].name
}

// A Reading describes one conversion of a field.
type Reading struct {
	Name  string
	Gives semantics.Kind // or KindMissing, for any
	Then  Path           // after json
}

// Readings returns the field's readings, innermost first.
func (f *Field) Readings() (all []Reading) {
	for i := range f.readings {
		all = append(all, Reading{f.readings[i].name, f.readings[i].gives, f.readings[i].then})
	}
	return all
}

// Gives returns the only kind of item that the field can have, if there is one.
func (f *Field) Gives() (semantics.Kind, bool) {
	if f.IsPath() {
		return 0, false
	}
	kind := f.readings[len(f.readings)-1].gives
	return kind, kind != semantics.KindMissing
}

// Clock returns how the field reads times, for operands to be read the same way.
func (f *Field) Clock() semantics.Clock { return clockOf(f.readings) }

// AsTime returns datetime(f).
func (f *Field) AsTime() *Field {
	n := len(f.readings)
	asTime := newField(f.Path, append(f.readings[:n:n], plainReadings["datetime"]))
	asTime.Mark, asTime.under = f.Mark, f.under
	return asTime
}

// For returns a field that gives a test the same outcome as f, and may leave out candidates that fail it.
func (f *Field) For(test predicate.Test) *Field {
	if f.Reading() != "text" || test.Literal.Text == "" {
		return f
	}
	narrow := *f
	narrow.readings = slices.Clone(f.readings)
	narrow.readings[len(f.readings)-1].omits = test.Literal.NotInTexts()
	return &narrow
}

// Name returns the name of the field's column, or false if it has no segment to be named by.
func (f *Field) Name() (string, bool) {
	keys, prefix := f.Path.Keys(), ""
	for _, r := range f.readings {
		if keys = append(keys, r.then.Keys()...); r.name == "len" {
			prefix += "len_"
		}
	}
	if len(keys) == 0 {
		return strings.TrimSuffix(prefix, "_"), prefix != ""
	}
	return prefix + strings.Join(keys, "."), true
}

// GivesSeconds reports whether f has the reading duration.
func (f *Field) GivesSeconds() bool {
	return slices.ContainsFunc(f.readings, func(r reading) bool { return r.name == "duration" })
}
