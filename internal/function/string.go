package function

import (
	"fmt"
	"math"
	"strings"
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
	{
		Name:   "upper",
		Help:   "a string in upper case",
		Params: []Param{{Name: "s", Takes: Strings}},
		Gives:  semantics.KindString,
		Cost:   8,
		Apply:  mapCodePoints("upper", unicode.ToUpper),
	},
	{
		Name:   "trim",
		Help:   "a string without the white space at its ends",
		Params: []Param{{Name: "s", Takes: Strings}},
		Gives:  semantics.KindString,
		Cost:   4,
		Apply:  trim,
	},
	{
		Name:    "substr",
		Help:    "some code points of a string, counted from 0, or from the end if negative",
		Params:  []Param{{Name: "s", Takes: Strings}, {Name: "from", Takes: Numbers}, {Name: "count", Takes: Numbers, Optional: true}},
		Gives:   semantics.KindString,
		Cost:    6,
		Combine: substr,
	},
	{
		Name:    "concat",
		Help:    "the values as one string",
		Params:  []Param{{Name: "a", Takes: scalars}, {Name: "b", Takes: scalars, Repeats: true}},
		Gives:   semantics.KindString,
		Cost:    10,
		Combine: concat,
	},
	{
		Name:    "split",
		Help:    "the array of the parts between separators",
		Params:  []Param{{Name: "s", Takes: Strings}, {Name: "sep", Takes: Strings}},
		Gives:   semantics.KindArray,
		Items:   semantics.KindString,
		Cost:    12,
		Combine: split,
	},
	{
		Name: "join",
		Help: "the elements as one string, with a separator between them",
		Params: []Param{
			{Name: "list", Whole: true, Gathers: true, Takes: Domain{
				Name:  "an array, " + scalars.Name,
				Kinds: append([]semantics.Kind{semantics.KindArray}, scalars.Kinds...),
			}},
			{Name: "sep", Takes: Strings},
		},
		Gives:   semantics.KindString,
		Cost:    16,
		Combine: join,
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
			if r < utf8.RuneSelf && ascii[r] != byte(r) || size > 1 && (change(r) != r || a.Check(0) != nil) {
				break
			}
			same += size
		}
		if same == len(text) {
			return v
		}
		if fault := a.Admit(len(text), len(text)); fault != nil {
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
				total := len(changed) - start + len(rest) - size // the other case may take more bytes
				if fault := a.Admit(total, total); fault != nil {
					return semantics.Faulty(fault)
				}
			}
			rest = rest[size:]
		}
		a.Text = changed
		return a.StringFrom(start)
	}
}

func trim(v semantics.Value, _ *arena.Arena) semantics.Value {
	if v.Kind() != semantics.KindString {
		return Strings.refuse("trim", v)
	}
	return semantics.BorrowedString(strings.TrimSpace(v.Str()))
}

func substr(args []semantics.Value, _ *arena.Arena) semantics.Value {
	if result, found := badOrNull(args...); found {
		return result
	}
	if args[0].Kind() != semantics.KindString {
		return Strings.refuse("substr", args[0])
	}
	text := args[0].Str()
	from, ok := codePointCount(args[1])
	if !ok {
		return misfit("substr takes a whole number to start from", args[1])
	}
	text = text[codePointOffset(text, from):]
	if len(args) > 2 {
		count, ok := codePointCount(args[2])
		if !ok || count < 0 {
			return misfit("substr takes a whole count of 0 or more", args[2])
		}
		text = text[:codePointOffset(text, count)]
	}
	return semantics.BorrowedString(text)
}

// misfit returns a bad value that says what was wanted in the place of v.
func misfit(wanted string, v semantics.Value) semantics.Value {
	return semantics.Faulty(&semantics.Fault{Err: fmt.Errorf("%s, not %s", wanted, v.Describe())})
}

// codePointCount returns a whole number, cut down to what an int holds.
func codePointCount(v semantics.Value) (int, bool) {
	if n, ok := v.Int64(); ok {
		return int(max(-math.MaxInt, min(n, math.MaxInt))), true
	}
	if v.Kind() != semantics.KindNumber {
		return 0, false
	}
	f, _ := v.Float()
	isWhole := v.IsInteger() || f == math.Trunc(f) && !math.IsInf(f, 0)
	if f < 0 {
		return -math.MaxInt, isWhole
	}
	return math.MaxInt, isWhole
}

// codePointOffset returns where the nth code point starts, counted from the end if n is negative, or else the nearer end.
func codePointOffset(text string, n int) int {
	if n < 0 {
		end := len(text)
		for ; n < 0 && end > 0; n++ {
			_, size := utf8.DecodeLastRuneInString(text[:end])
			end -= size
		}
		return end
	}
	for offset := range text {
		if n == 0 {
			return offset
		}
		n--
	}
	return len(text)
}

func split(args []semantics.Value, a *arena.Arena) semantics.Value {
	if result, found := badOrNull(args...); found {
		return result
	}
	if args[0].Kind() != semantics.KindString {
		return Strings.refuse("split", args[0])
	}
	if args[1].Kind() != semantics.KindString {
		return misfit("split takes a string as its separator", args[1])
	}
	text, separator := args[0].Str(), args[1].Str()
	count := strings.Count(text, separator) + 1
	if separator == "" {
		count -= 2 // it is also counted at both ends
	}
	start, values := len(a.Values), a.Values
	for part := range strings.SplitSeq(text, separator) {
		if fault := admitValues(a, count, 0); fault != nil { // each time, so as to notice a stop
			return semantics.Faulty(fault)
		}
		values = append(mem.Grow(values, start+count-len(values)), semantics.BorrowedString(part))
	}
	a.Values = values
	return semantics.List(values[start:])
}

func concat(args []semantics.Value, a *arena.Arena) semantics.Value {
	if result, found := badOrNull(args...); found {
		return result
	}
	return joinScalars("concat", semantics.List(args), "", a)
}

func join(args []semantics.Value, a *arena.Arena) semantics.Value {
	if result, found := badOrNull(args...); found {
		return result
	}
	if args[1].Kind() != semantics.KindString {
		return misfit("join takes a string as its separator", args[1])
	}
	list := args[0]
	if list.Kind() != semantics.KindArray {
		list = semantics.List(args[:1])
	}
	return joinScalars("join", list, args[1].Str(), a)
}

// joinScalars writes the elements that are not null as one string. It measures them all before it writes any.
func joinScalars(name string, list semantics.Value, separator string, a *arena.Arena) semantics.Value {
	start, size, between := len(a.Text), 0, ""
	for v := range list.Elements {
		switch {
		case !v.IsScalar():
			return scalars.refuse(name, v)
		case v.Kind() == semantics.KindString:
			size += len(between) + len(v.Str())
			between = separator
		case !v.IsNull():
			written := appendScalar(a.Text, v)
			a.Text = written[:start]
			size += len(between) + len(written) - start
			between = separator
		}
		if fault := a.Admit(size, size); fault != nil {
			return semantics.Faulty(fault)
		}
	}
	text := mem.Grow(a.Text, size)
	between = ""
	for v := range list.Elements {
		if fault := a.Check(0); fault != nil {
			return semantics.Faulty(fault)
		}
		if !v.IsNull() {
			text = appendScalar(append(text, between...), v)
			between = separator
		}
	}
	a.Text = text
	return a.StringFrom(start)
}

// appendScalar appends what text() gives. That allocates, so the usual values are written as JSON, which spells them the same.
func appendScalar(dst []byte, v semantics.Value) []byte {
	if f, isFloat := v.HeldFloat(); isFloat {
		v = semantics.Float(f) // without the numeral that it was read from
	}
	if v.Kind() == semantics.KindNumber || v.Kind() == semantics.KindBool {
		if written, err := v.AppendJSON(dst, false); err == nil {
			return written
		}
	}
	return append(dst, semantics.ReadText(v).Str()...)
}
