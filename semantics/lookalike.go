package semantics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// LookAlike returns the number or boolean that v only looks like: v is its JSON
// text in a string, or a number that MongoDB has wrapped. The two are unequal, but
// a test that tells them apart was more likely written without knowing of both.
func (v Value) LookAlike(ignoreCase bool) (Value, bool) {
	if v.form != formString {
		return v.wrappedNumber()
	}
	switch s := v.text(); {
	case s == "":
	case s[0]-'0' <= 9 || s[0] == '-':
		return numberLike(s)
	case s == "true" || ignoreCase && strings.EqualFold(s, "true"):
		return Bool(true), true
	case s == "false" || ignoreCase && strings.EqualFold(s, "false"):
		return Bool(false), true
	}
	return Value{}, false
}

// numberLike takes an exponent only as a number is written with one, since 12e3 is more likely a hash.
func numberLike(s string) (Value, bool) {
	if !jsontext.IsNumeral(s) {
		return Value{}, false
	}
	n := numeral(s)
	if n.form == formFloat && strings.ContainsAny(s, "eE") && string(n.appendText(nil)) != s {
		return Value{}, false
	}
	return n, true
}

// lookAlikeFault explains a candidate that equals no operand, and looks like one.
func lookAlikeFault(v Value, operands []Operand) *Fault {
	plain := func(v Value) Value {
		if alike, ok := v.LookAlike(true); ok {
			return alike
		}
		return v
	}
	i := slices.IndexFunc(operands, func(o Operand) bool {
		return o.Kind() != v.Kind() && plain(v).IsScalar() && Equal(plain(o.Value), plain(v))
	})
	if i < 0 {
		return ErrStopped // nothing else makes == bad
	}
	operand := operands[i].Value
	fault := &Fault{Err: fmt.Errorf("%s only looks like %s", v.Describe(), operand.Describe())}
	isOneKind := !slices.ContainsFunc(operands, func(o Operand) bool { return o.Kind() != operand.Kind() && o.Kind() != KindNull })
	switch {
	case isOneKind && operand.Kind() == KindNumber:
		fault.Function = "number"
	case isOneKind && operand.Kind() == KindString && Equal(ReadText(v), operand):
		fault.Function = "text"
	}
	if !v.IsScalar() || !operand.IsScalar() {
		return fault
	}
	fault.Fix = fmt.Sprintf("name both, as in the list [%.50s, %.50s]", operand.literal(), v.literal())
	if fault.Function != "" {
		fault.Fix = "or " + fault.Fix
	}
	return fault
}

// literal writes a number, a boolean or a string that looks like one, as a query would.
func (v Value) literal() string {
	if v.form == formString {
		return `"` + v.text() + `"`
	}
	return string(v.appendText(nil))
}
