package semantics

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/internal/jsontext"
)

// An Order is a total order over all values. Ascending, it is numbers, then
// strings and times, false and true; Descending reverses exactly that. After
// those come NaN, arrays and objects, all tied, and last null and missing, tied.
//
// Strings order by their bytes. A time, and a string that spells one, takes
// the place of its instant written as 2026-03-01T12:00:00.000000000Z.
type Order struct {
	Descending bool
	NullsFirst bool
	Natural    bool // runs of digits in a string are ordered by value, as in "v9" before "v10"
	IgnoreCase bool
}

// SortFault returns why v cannot be an item of a sort key, or nil if it can. Objects and arrays would all tie.
func (v Value) SortFault() *Fault {
	if v.IsScalar() || v.form == formBad {
		return v.Fault()
	}
	fault := &Fault{Err: fmt.Errorf("cannot sort by %s", v.Describe()), Function: FunctionFor(v)}
	if fault.Function == "" {
		fault.Fix = "name a value inside it"
	}
	return fault
}

// The first byte of a sort key. Descending inverts those from number to true.
const (
	rankNullFirst = 0x00
	rankNumber    = 0x10
	rankText      = 0x11
	rankFalse     = 0x12
	rankUnordered = 0xF0
	rankNullLast  = 0xFF
)

// AppendKey appends bytes that compare as v does in the order. No key is the
// start of another, so keys can be joined.
func (o Order) AppendKey(dst []byte, v Value) []byte {
	start := len(dst)
	switch kind := v.Kind(); {
	case kind == KindNumber && !v.IsNaN():
		dst = appendNumberKey(append(dst, rankNumber), v)
	case v.isText() && (o.Natural || o.IgnoreCase):
		dst = o.appendCollated(append(dst, rankText), v)
	case kind == KindString || kind == KindTime:
		dst = appendTextKey(append(dst, rankText), v)
	case kind == KindBool:
		dst = append(dst, rankFalse+byte(v.num))
	case !v.IsNull():
		return append(dst, rankUnordered)
	case o.NullsFirst:
		return append(dst, rankNullFirst)
	default:
		return append(dst, rankNullLast)
	}
	if o.Descending {
		invert(dst[start:])
	}
	return dst
}

func invert(b []byte) {
	for ; len(b) >= 8; b = b[8:] {
		binary.LittleEndian.PutUint64(b, ^binary.LittleEndian.Uint64(b))
	}
	for i := range b {
		b[i] = ^b[i]
	}
}

// Compare returns -1, 0 or 1 as a comes before b, ties with it or comes after it.
func (o Order) Compare(a, b Value) (order int) {
	switch {
	case a.Kind() == KindNumber && b.Kind() == KindNumber && !a.IsNaN() && !b.IsNaN():
		order = compareNumbers(a, b)
	case a.isText() && b.isText() && !o.Natural && !o.IgnoreCase:
		order = compareTexts(a, b)
	default:
		return bytes.Compare(o.AppendKey(make([]byte, 0, 48), a), o.AppendKey(make([]byte, 0, 48), b))
	}
	if o.Descending {
		return -order
	}
	return order
}

// appendNumberKey writes the nearest float64 and then, for an integer that it
// rounds, which side of it the integer lies on, and the integer.
func appendNumberKey(dst []byte, v Value) []byte {
	const below, exactly, above = 0, 1, 2
	f, exact := v.Float()
	bits := math.Float64bits(f + 0) // -0 becomes 0
	dst = binary.BigEndian.AppendUint64(dst, bits^(uint64(int64(bits)>>63)|1<<63))
	switch {
	case exact:
		return append(dst, exactly)
	case v.form == formInt && (f >= 1<<63 || int64(v.num) < int64(f)):
		return binary.BigEndian.AppendUint16(append(dst, below), uint16(int64(v.num)-int64(f/2)*2))
	case v.form == formInt:
		return binary.BigEndian.AppendUint16(append(dst, above), uint16(int64(v.num)-int64(f)))
	}
	side := byte(exactly + v.BigFloat().Cmp(big.NewFloat(f)))
	magnitude := v.unsafeBig().Bytes()
	dst = append(dst, side)
	start := len(dst)
	dst = append(binary.BigEndian.AppendUint16(dst, uint16(len(magnitude))), magnitude...)
	if f < 0 {
		invert(dst[start:])
	}
	return dst
}

// appendTextKey ends the text with two zero bytes, and so escapes those in it.
func appendTextKey(dst []byte, v Value) []byte {
	if t, ok := v.SpelledTime(); ok {
		return append(t.appendSortable(dst), 0, 0)
	}
	for s := v.unsafeText(); ; {
		zero := strings.IndexByte(s, 0)
		if zero < 0 {
			return append(append(dst, s...), 0, 0)
		}
		dst = append(append(dst, s[:zero]...), 0, 1)
		s = s[zero+1:]
	}
}

// appendCollated is appendTextKey in natural order, or ignoring case.
func (o Order) appendCollated(dst []byte, v Value) []byte {
	var plain, folded [128]byte
	key := appendTextKey(plain[:0], v)
	if o.IgnoreCase {
		key = casefold.Append(folded[:0], jsontext.AsString(key))
	}
	for s := jsontext.AsString(key); s != ""; {
		end := jsontext.SkipDigits(s, 0)
		if end == 0 || !o.Natural {
			dst, s = append(dst, s[0]), s[1:]
			continue
		}
		// A run lies where a digit would. Among runs, the longer number is the greater.
		digits := strings.TrimLeft(s[:end], "0")
		dst = append(binary.BigEndian.AppendUint32(append(dst, '0'), uint32(len(digits))), digits...)
		s = s[end:]
	}
	return dst
}

func (v Value) isText() bool { return v.form == formString || v.form == formTime }

// compareTexts orders two strings or times.
func compareTexts(a, b Value) int {
	x, aIsTime := a.SpelledTime()
	y, bIsTime := b.SpelledTime()
	var buffer [30]byte
	switch {
	case aIsTime && bIsTime:
		return compareTimes(x, y)
	case aIsTime:
		return cmp.Compare(jsontext.AsString(x.appendSortable(buffer[:0])), b.unsafeText())
	case bIsTime:
		return cmp.Compare(a.unsafeText(), jsontext.AsString(y.appendSortable(buffer[:0])))
	}
	return strings.Compare(a.unsafeText(), b.unsafeText())
}
