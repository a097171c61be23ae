package function

import (
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/mem"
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
	{
		Name:   "kind",
		Help:   `the kind of a value, such as "number"`,
		Params: []Param{{Name: "x", Whole: true}},
		Gives:  semantics.KindString,
		Cost:   2,
		Apply:  kindName,
	},
	ofMembers("keys", "the keys of an object, in byte order", 1, func(m member, _ *arena.Arena) semantics.Value {
		return semantics.BorrowedString(m.key)
	}),
	ofMembers("values", "the values of an object, by key", 1, func(m member, _ *arena.Arena) semantics.Value {
		return m.value
	}),
	ofMembers("entries", "a {key, value} for each member of an object, by key", 5, func(m member, a *arena.Arena) semantics.Value {
		pairs := []semantics.Value{semantics.String("key"), semantics.BorrowedString(m.key), semantics.String("value"), m.value}
		return semantics.Record(a.Keep(pairs))
	}),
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

func kindName(v semantics.Value, _ *arena.Arena) semantics.Value {
	if v.Kind() == semantics.KindMissing || v.Kind() == semantics.KindBad {
		return v
	}
	return semantics.String(v.Kind().String())
}

type member struct {
	key   string
	value semantics.Value
}

// ofMembers returns a function that gives an element for each member of an object. Each takes width of the arena's Values in all.
func ofMembers(name, help string, width int, element func(member, *arena.Arena) semantics.Value) *Function {
	apply := func(v semantics.Value, a *arena.Arena) semantics.Value {
		if v.Kind() != semantics.KindObject {
			return objects.refuse(name, v)
		}
		var buffer [16]member
		members, fault := appendMembers(buffer[:0], v, width, a)
		if fault != nil {
			return semantics.Faulty(fault)
		}
		start := len(a.Values)
		a.Values = mem.Grow(a.Values, len(members)*width)[:start+len(members)]
		elements := a.Values[start:]
		for i, m := range members {
			elements[i] = element(m, a)
		}
		return semantics.List(elements)
	}
	return &Function{
		Name:   name,
		Help:   help,
		Params: []Param{{Name: "o", Whole: true, Takes: objects}},
		Gives:  semantics.KindArray,
		Cost:   32,
		Apply:  apply,
	}
}

// appendMembers appends the members of an object by key, if the arena admits width values for each.
func appendMembers(members []member, object semantics.Value, width int, a *arena.Arena) ([]member, *semantics.Fault) {
	// Members lists raw text under no limit, so long text must first pass the limit in being counted.
	const longestUncounted = 16 << 10
	if len(object.Raw()) > longestUncounted {
		if fault := length(object, a).Fault(); fault != nil {
			return nil, fault
		}
	}
	for key, value := range object.Members {
		if fault := admitValues(a, (len(members)+1)*width, 0); fault != nil {
			return nil, fault
		}
		members = append(members, member{key, value})
	}
	slices.SortFunc(members, func(x, y member) int { return strings.Compare(x.key, y.key) })
	return members, nil
}

// admitValues asks for an array or object of count values, which also shows some bytes of text that it borrows.
func admitValues(a *arena.Arena, count, borrowed int) *semantics.Fault {
	const most = math.MaxInt / 2 // so that no sum overflows
	size := min(count, most/semantics.ValueSize) * semantics.ValueSize
	return a.Admit(size+min(borrowed, most), size)
}
