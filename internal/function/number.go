package function

import (
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

var numberFunctions = []*Function{
	{
		Name:         "number",
		Help:         "a number, also from a string that holds one",
		Params:       []Param{{Name: "f", Takes: numerals}},
		Gives:        semantics.KindNumber,
		Cost:         8,
		IsConversion: true,
		Apply:        func(v semantics.Value, _ *arena.Arena) semantics.Value { return semantics.ReadNumber(v) },
	},
	{
		Name:         "bucket",
		Help:         "a number or time, rounded down to the width",
		Params:       []Param{{Name: "f", Takes: numerals}, {Name: "width", Constant: NumberOrDuration}},
		Gives:        semantics.KindNumber,
		Cost:         8,
		IsConversion: true,
		Bind:         bindBucket,
	},
}

func bindBucket(f *Function, args []Argument) (err error) {
	var floor func(semantics.Value) semantics.Value
	if width := args[1].Constant; width.IsDuration() {
		nanoseconds, _ := width.Int64()
		floor, err = semantics.TimeBucket(time.Duration(nanoseconds), f.Clock.Zone)
		f.Params = []Param{{Name: "f", Takes: times}, f.Params[1]}
		f.Gives = semantics.KindTime
	} else {
		floor, err = semantics.NumberBucket(width)
	}
	f.Apply = func(v semantics.Value, _ *arena.Arena) semantics.Value { return floor(v) }
	return err
}
