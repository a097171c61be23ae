package field

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/semantics"
)

// Fix words the advice of a fault in what the field gave.
func (f *Field) Fix(fault *semantics.Fault) string {
	if fault.Function == "" {
		return fault.Fix
	}
	call := fmt.Sprintf("%s(%.200s)", fault.Function, f)
	if fault.Argument != "" {
		call = fmt.Sprintf("%.200s", f.withClock(fault.Argument))
	}
	return strings.TrimSuffix("use "+call+", "+fault.Fix, ", ")
}

// withClock spells f with a unit or a zone for the first of its readings that makes a time. It keeps one of the other sort.
func (f *Field) withClock(argument string) *Field {
	first := max(slices.IndexFunc(f.readings, func(r reading) bool { return r.gives == semantics.KindTime }), 0)
	isUnit := epochUnits[strings.Trim(argument, `"`)] != 0
	later := slices.DeleteFunc(slices.Clone(f.readings[first:]), func(r reading) bool {
		return r.name == "datetime" && (r.arg == "" || isUnit == (r.clock.Unit != 0))
	})
	return newField(f.Path, slices.Concat(f.readings[:first], []reading{{name: "datetime", arg: argument}}, later))
}

// FixInCondition is Fix where the field stands in a condition, which any(...) can take through a second array.
func (f *Field) FixInCondition(fault *semantics.Fault) string {
	if crossing, ok := errors.AsType[*secondArrayError](fault.Err); ok {
		return fmt.Sprintf("write any(%.200s, %.200s ...)", crossing.outer, crossing.inner)
	}
	return f.Fix(fault)
}
