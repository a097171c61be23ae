package function

import (
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

var stringFunctions = []*Function{
	{
		Name:   "lower",
		Help:   "a string in lower case",
		Params: []Param{{Name: "s", Takes: Strings}},
		Gives:  semantics.KindString,
		Cost:   8,
		Apply:  mapCodePoints("lower", unicode.ToLower),
	},
}

// mapCodePoints returns the function that changes each code point of a string. Bytes that are not UTF-8 stay as they are.
func mapCodePoints(name string, change func(rune) rune) func(semantics.Value, *arena.Arena) semantics.Value {
	var ascii [utf8.RuneSelf]byte
	for b := range ascii {
		ascii[b] = byte(change(rune(b)))
	}
	return func(v semantics.Value, a *arena.Arena) semantics.Value {
		if v.Kind() != semantics.KindString {
			return Strings.refuse(name, v)
		}
		text, same := v.Str(), 0
		for same < len(text) {
			r, size := utf8.DecodeRuneInString(text[same:])
			if r < utf8.RuneSelf && ascii[r] != byte(r) || size > 1 && change(r) != r {
				break
			}
			same += size
		}
		if same == len(text) {
			return v
		}
		if fault := a.Exceeded(len(text)); fault != nil {
			return semantics.Faulty(fault)
		}
		start := len(a.Text)
		changed := append(mem.Grow(a.Text, len(text)), text[:same]...)
		for rest := text[same:]; rest != ""; {
			r, size := utf8.DecodeRuneInString(rest)
			switch {
			case r < utf8.RuneSelf:
				changed = append(changed, ascii[r])
			case size == 1:
				changed = append(changed, rest[0])
			default:
				changed = utf8.AppendRune(changed, change(r))
			}
			rest = rest[size:]
		}
		a.Text = changed
		return a.StringFrom(start)
	}
}
