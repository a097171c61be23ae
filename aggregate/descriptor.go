package aggregate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/spelling"
	"github.com/winnow/winnow/semantics"
)

// descriptors lists the aggregates, a family at a time.
var descriptors = slices.Concat(counts, sums, extremes, picks, lists, percentiles, deviations)

// A Descriptor is all that the parser, the checkers, the engine and the help know of an aggregate.
type Descriptor struct {
	Func Func
	Help string // what it gives, in a few words

	// Takes is the items that it can add. Any other but null makes the row bad. With TakesKey, it is the keys.
	Takes function.Domain
	// Gives is the kind of its result, or KindMissing if that is one of the items.
	Gives semantics.Kind
	// CountsRows lets it go without a field, and TakesPercent gives it a second argument.
	CountsRows, TakesPercent bool
	// TakesKey is set if a key follows the field. Each item then holds both: see Pair.
	TakesKey bool
	// KeepsUnit is set if it gives seconds when its field does.
	KeepsUnit bool
	// NeedsOrder is set if the result depends on the order of the rows, which Beam does not keep.
	NeedsOrder bool
	// Grows is set if an accumulator's Size rises with the number of items. Over an index, only such a one is charged to MaxHeldBytes.
	Grows bool

	// New returns a pointer to an empty accumulator. That must point to nothing which changes, since many groups start as copies of one.
	New func(percent float64) Accumulator
	// NewSlider returns an empty one, for sliding windows. It is set if Grows is.
	NewSlider func(percent float64) Slider

	ofText *Descriptor
}

// Descriptor returns that of the aggregate with this name, or nil. It must not be changed.
func (f Func) Descriptor() *Descriptor {
	for _, d := range descriptors {
		if d.Func == f {
			return d
		}
	}
	return percentileNamed(f)
}

// OfText returns the variant that takes strings and orders them by their bytes, or d if there is none.
func (d *Descriptor) OfText() *Descriptor { return cmp.Or(d.ofText, d) }

// Descriptors returns those of all the aggregates, which must not be changed. p99 stands for its whole family.
func Descriptors() []*Descriptor { return slices.Clone(descriptors) }

func unknown(f Func) error {
	var names []string
	for _, d := range descriptors {
		names = append(names, string(d.Func))
	}
	meant, ok := spelling.Closest([]string{string(f)}, names)
	if f == "mean" || f == "average" { // the nearest spelling would be median
		meant, ok = string(FuncAvg), true
	}
	if ok {
		return fmt.Errorf("unknown aggregate %.40q; did you mean %s?", f, meant)
	}
	return fmt.Errorf("unknown aggregate %.40q: there are %s", f, function.List(names))
}

// Signature returns how a call is written, as in "sum(f)".
func (d *Descriptor) Signature() string {
	switch {
	case d.CountsRows:
		return string(d.Func) + "([f])"
	case d.TakesKey:
		return string(d.Func) + "(f, key)"
	case d.TakesPercent:
		return string(d.Func) + "(f, percent)"
	}
	return string(d.Func) + "(f)"
}

// Admit returns why the aggregate cannot take an item other than null, or nil if it can.
func (d *Descriptor) Admit(item semantics.Value) *semantics.Fault {
	switch {
	case item.Kind() == semantics.KindBad || d.CountsRows: // a count does not look inside an item
		return item.Fault()
	case d.TakesKey:
		return cmp.Or(item.Key(valueMember).Check(), d.read(item.Key(keyMember)).Fault())
	case d.Takes.Kinds == nil:
		return item.Check()
	}
	return d.read(item).Fault()
}

// read returns a value of a kind that d takes, with a spelled time parsed, or else a bad one.
func (d *Descriptor) read(v semantics.Value) semantics.Value {
	if d.Takes.Has(v.Kind()) || v.Kind() == semantics.KindBad {
		return v
	}
	takesTimes := d.Takes.Has(semantics.KindTime)
	if t, isTime := v.SpelledTime(); isTime && takesTimes {
		return t
	}
	return semantics.Faulty(d.refuse(v, takesTimes))
}

func (d *Descriptor) refuse(item semantics.Value, takesTimes bool) *semantics.Fault {
	var kinds []string
	for _, kind := range d.Takes.Kinds {
		kinds = append(kinds, kind.String()+"s")
	}
	fault := &semantics.Fault{Err: fmt.Errorf("%s takes %s, not %s", d.Func, strings.Join(kinds, " and "), item.Describe())}
	if fix := semantics.FunctionFor(item); fix != function.Datetime || takesTimes {
		fault.Function = fix
	}
	if fault.Function == "" && d.ofText != nil && item.Kind() == semantics.KindString {
		fault.Function = function.Text
	}
	return fault
}

// An Accumulator computes one aggregate. It is not safe for concurrent use.
type Accumulator interface {
	// Add takes an item that is not null and that the Spec admits.
	// It must Clone an item that it keeps.
	Add(item semantics.Value)
	// Merge takes the items of an accumulator from the same Spec, as if they
	// were added now, and leaves that one as it is. It may have none.
	Merge(later Accumulator)
	// Result is the aggregate of the items so far. Over none it is null, 0 or an empty array.
	// It is bad if the items allow no answer, as numbers mixed with times allow no least one.
	Result() semantics.Value
	// Size is roughly how many bytes the accumulator holds.
	Size() int

	// pack appends the state, even that of no items, and unpack restores it in an empty accumulator.
	pack(dst []byte) []byte
	unpack(from *pack.Unpacker)
}
