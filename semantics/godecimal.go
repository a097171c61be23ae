package semantics

import (
	"errors"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
)

// ofDecimal gives what the decimal at a pointer marshals as, with the quotes taken off a number.
func ofDecimal(pointer reflect.Value) Value {
	if f, ok := pointer.Interface().(*big.Float); ok {
		return ofBigFloat(f)
	}
	v := marshaled(pointer)
	if v.form != formString {
		return v
	}
	if n := unquoted(v.unsafeText()); n.Kind() != KindMissing {
		return n
	}
	return v
}

// unquoted reads a numeral, a fraction, NaN or an infinity. Any other text gives no value.
func unquoted(text string) Value {
	if strings.Contains(text, "/") {
		return ofFraction(text)
	}
	n := checkedRaw(text)
	if n.Kind() == KindNumber {
		return n
	}
	switch f, err := strconv.ParseFloat(text, 64); {
	case errors.Is(err, strconv.ErrRange):
		return errDecimalRange
	case err == nil:
		return Float(f)
	}
	return Value{}
}

var errDecimalRange = faultyf("the number is beyond the range of a float64")

func ofFraction(text string) Value {
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		return Value{}
	}
	if digits, ends := r.FloatPrec(); ends {
		return unquoted(r.FloatString(digits))
	}
	f, _ := r.Float64()
	if math.IsInf(f, 0) {
		return errDecimalRange
	}
	return Float(f)
}

// ofBigFloat keeps an integer exact, which the exponent in its text would not.
func ofBigFloat(x *big.Float) Value {
	switch f, accuracy := x.Float64(); {
	case accuracy == big.Exact || f == 0:
		return Float(f)
	case math.IsInf(f, 0):
		return errDecimalRange
	case x.IsInt():
		n, _ := x.Int(nil)
		return BigInt(n)
	}
	return unquoted(x.Text('g', -1))
}
