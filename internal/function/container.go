package function

import (
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// The functions that other packages look for in a query.
const (
	Text = "text"
	JSON = "json"
)

var containerFunctions = []*Function{
	{
		Name: "len",
		Help: "the number of elements, keys or code points",
		Params: []Param{{Name: "f", Whole: true, Takes: Domain{
			Name:  "a string, an array or an object",
			Kinds: []semantics.Kind{semantics.KindString, semantics.KindArray, semantics.KindObject},
		}}},
		Gives:        semantics.KindNumber,
		Cost:         8,
		IsConversion: true,
		ColumnPrefix: "len_",
		Apply:        length,
	},
	{
		Name:         Text,
		Help:         "a value as it is written, or each value inside it",
		Params:       []Param{{Name: "f", Whole: true}},
		Gives:        semantics.KindString,
		Cost:         8,
		IsConversion: true,
		Apply:        func(v semantics.Value, _ *arena.Arena) semantics.Value { return semantics.ReadText(v) },
		Flatten:      appendTexts,
	},
	{
		Name:         JSON,
		Help:         "the object or array that a string holds",
		Params:       []Param{{Name: "f"}},
		Cost:         8,
		IsConversion: true,
		Apply:        func(v semantics.Value, a *arena.Arena) semantics.Value { return a.JSON.Read(v) },
	},
}

func length(v semantics.Value, a *arena.Arena) semantics.Value {
	n := semantics.ReadLenWithin(v, a.Less(a.Size()))
	a.Note(n.Fault())
	return n
}

func appendTexts(v semantics.Value, a *arena.Arena) {
	before := len(a.Values)
	a.Values = semantics.AppendTextsWithin(a.Values, v, a.Less(len(a.Text)))
	if len(a.Values) > before {
		a.Note(a.Values[before].Fault())
	}
}
