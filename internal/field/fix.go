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
	if fault.Reading == "" {
		return fault.Fix
	}
	call := fmt.Sprintf("%s(%.200s)", fault.Reading, f)
	if fault.Argument != "" {
		// The reading must come before the one that could not make a time.
		failed := slices.IndexFunc(f.readings, func(r reading) bool { return r.gives == semantics.KindTime })
		inner := newField(f.Path, slices.Clone(f.readings[:max(failed, 0)]))
		call = fmt.Sprintf("%s(%.200s, %s)", fault.Reading, inner, fault.Argument)
	}
	return strings.TrimSuffix("use "+call+", "+fault.Fix, ", ")
}

// FixInCondition is Fix where the field stands in a condition, which any(...) can take through a second array.
func (f *Field) FixInCondition(fault *semantics.Fault) string {
	if crossing, ok := errors.AsType[*secondArrayError](fault.Err); ok {
		return fmt.Sprintf("write any(%.200s, %.200s ...)", crossing.outer, crossing.inner)
	}
	return f.Fix(fault)
}
