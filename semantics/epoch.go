package semantics

import (
	"fmt"
	"math"
	"math/big"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
)

// epoch reads a number as a count of units since 1970.
func epoch(v Value, unit time.Duration) Value {
	f, _ := v.Float()
	perSecond := int64(time.Second / unit)
	switch whole, fraction := math.Modf(f); {
	case !(math.Abs(f)/float64(perSecond) <= 2*lastSecond): // NaN too
		return errYear
	case v.form == formInt:
		return instant(int64(v.num)/perSecond, int64(v.num)%perSecond*int64(unit))
	case math.Abs(f) <= maxSafe:
		nanos := float64(int64(whole) % perSecond * int64(unit))
		if fraction != 0 {
			nanos = math.Round((nanos+float64(fraction*float64(unit)))/1e3) * 1e3
		}
		return instant(int64(whole)/perSecond, int64(nanos))
	}
	n, _ := v.BigFloat().Int(nil)
	seconds, rest := n.QuoRem(n, big.NewInt(perSecond), new(big.Int))
	return instant(seconds.Int64(), rest.Int64()*int64(unit))
}

// epochUnits has the sizes at which a unit is safe to guess: those of the years 1973 to 2286.
var epochUnits = [...]struct {
	argument    string
	unit        time.Duration
	from, below float64
}{
	{`"s"`, time.Second, 1e8, 1e10},
	{`"ms"`, time.Millisecond, 1e11, 1e13},
	{`"us"`, time.Microsecond, 1e14, 1e16},
	{`"ns"`, time.Nanosecond, 1e17, math.Inf(1)},
}

// epochBySize reads a number whose unit is not given.
func epochBySize(v Value) Value {
	f, exact := v.Float()
	size := math.Abs(f)
	if !exact && compareNumbers(v, Float(f))*int(math.Copysign(1, f)) < 0 {
		size = math.Nextafter(size, 0) // rounding must not carry it over a bound
	}
	for i := range epochUnits {
		switch u := &epochUnits[i]; {
		case !(size < u.below):
		case size >= u.from || size == 0:
			return epoch(v, u.unit)
		default:
			e := &unclearEpoch{number: v.Clone()}
			e.fault = Fault{Err: e, Function: "datetime", Argument: u.argument, Fix: "or the unit that it has"}
			return Faulty(&e.fault)
		}
	}
	return errYear
}

// An unclearEpoch is the error for a number whose unit cannot be guessed. It formats
// its message only when asked, since one array may hold thousands of them.
type unclearEpoch struct {
	number Value
	fault  Fault
}

func (e *unclearEpoch) Error() string {
	return fmt.Sprintf("the unit of the epoch %s is not clear from its size", e.number.appendText(nil))
}

// spellsEpoch reports whether s is nine or more digits, with an optional fraction.
func spellsEpoch(s string) bool {
	i := jsontext.SkipDigits(s, 0)
	isNumeral := i == len(s) || s[i] == '.' && i+1 < len(s) && jsontext.SkipDigits(s, i+1) == len(s)
	return i >= 9 && isNumeral && len(s) <= jsontext.MaxNumeral
}
