package function

import (
	"fmt"
	"math"
	"slices"

	"github.com/winnow/winnow/semantics"
)

const ifName = "if"

var controlFunctions = []*Function{
	{
		Name:      ifName,
		Help:      "the value after the first condition that holds",
		usage:     "if(c, a[, c2, b ...][, else])",
		Params:    []Param{{Name: "c", Whole: true}, {Name: "a", Whole: true, Repeats: true}},
		Cost:      1,
		KeepsUnit: true,
		Next:      nextOfIf,
		Bind:      bindChoice,
	},
	{
		Name:      "coalesce",
		Help:      "the first that is not null or missing",
		Params:    []Param{{Name: "a", Whole: true}, {Name: "b", Whole: true, Repeats: true}},
		Cost:      1,
		KeepsUnit: true,
		Next:      nextOfCoalesce,
		Bind:      bindChoice,
	},
	{
		Name:   "find",
		Help:   "the first item that meets the condition",
		Params: []Param{{Name: "p"}, {Name: "c"}},
		Cost:   16,
		Most:   1,
	},
	{
		Name:   "filter",
		Help:   "an array of the items that meet the condition",
		Params: []Param{{Name: "p"}, {Name: "c"}},
		Gives:  semantics.KindArray,
		Cost:   16,
		Most:   math.MaxInt,
	},
}

func nextOfIf(at, count int, v semantics.Value) int {
	switch isCondition := at%2 == 0 && at < count-1; {
	case !isCondition || v.Kind() == semantics.KindBad:
		return at
	case v.IsTrue():
		return at + 1
	}
	return min(at+2, count)
}

func nextOfCoalesce(at, _ int, v semantics.Value) int {
	if v.IsNull() {
		return at + 1
	}
	return at
}

// bindChoice has the function give a kind if all that it can pick do. Null says nothing.
func bindChoice(f *Function, args []Argument) error {
	var kinds []semantics.Kind
	for i, arg := range args {
		if !f.TakesCondition(i, i == len(args)-1) && arg.Gives != semantics.KindNull {
			kinds = append(kinds, arg.Gives)
		}
	}
	if len(slices.Compact(kinds)) == 1 {
		f.Gives = kinds[0]
	}
	return nil
}

// Lost returns what a stored plan has in the place of a function of the caller's.
func Lost(name string) *Function {
	return &Function{
		Name:      name,
		Params:    []Param{{Name: "x", Optional: true, Repeats: true}},
		IsCallers: true,
		Bind: func(*Function, []Argument) error {
			return fmt.Errorf("the function %.40s is Go code, which a stored plan cannot hold: give it to Apply with the Function option", name)
		},
	}
}
