package semantics

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
)

// Pack appends bytes from which an Unpacker in another process makes a value
// that no query can tell from v. Unlike JSON, they keep a time from a string and
// missing from null. A bad value keeps its cause and its reading. The bytes are for transport: another
// release may not read them.
func (v Value) Pack(dst []byte) []byte {
	if v.IsDuration() {
		dst = append(dst, byte(packedDuration))
	}
	switch v.form {
	case formBool, formInt:
		return binary.AppendVarint(append(dst, byte(v.form)), int64(v.num))
	case formFloat:
		if text := numtext.IfUnusual(v.numeralText()); text != "" {
			return packText(dst, packedNumeral, text)
		}
		return binary.LittleEndian.AppendUint64(append(dst, byte(v.form)), v.num)
	case formBig:
		return packText(dst, v.form, v.big().Text(16))
	case formString, formRawArray, formRawObject:
		return packText(dst, v.form, v.text())
	case formBad:
		dst = packText(dst, v.form, v.Fault().Error())
		return append(binary.AppendVarint(dst, int64(len(v.Fault().Function))), v.Fault().Function...)
	case formTime:
		return binary.AppendVarint(binary.AppendVarint(append(dst, byte(v.form)), int64(v.num)), int64(v.aux))
	}
	switch v.Kind() {
	case KindArray:
		dst = binary.AppendVarint(append(dst, byte(formList)), int64(v.Origin()))
		dst = binary.AppendVarint(dst, int64(v.Len()))
		for e := range v.Elements {
			dst = e.Pack(dst)
		}
		return dst
	case KindObject:
		dst = binary.AppendVarint(append(dst, byte(formRecord)), int64(v.Len()))
		for key, e := range v.Members {
			dst = e.Pack(String(key).Pack(dst))
		}
		return dst
	}
	return append(dst, byte(v.form))
}

// Marks for a float that travels as its text, and before a number that is a duration.
const (
	packedNumeral  = formFloat + 0xF
	packedDuration = formFloat + 0xE
)

func packText(dst []byte, f form, text string) []byte {
	return append(binary.AppendVarint(append(dst, byte(f)), int64(len(text))), text...)
}

// deepestPacked is as deep as a query can be set to read.
const deepestPacked = 10_000

// An Unpacker reads the values that Pack appended, which share memory with its
// data. From the first that is damaged on, all are missing.
type Unpacker struct {
	rest    []byte
	damaged bool
}

// NewUnpacker reads data, which must not change afterwards.
func NewUnpacker(data []byte) Unpacker { return Unpacker{rest: data} }

// More reports whether there is a value left.
func (u *Unpacker) More() bool { return len(u.rest) > 0 }

// Whole reports whether all the data was read, and none of it was damaged.
func (u *Unpacker) Whole() bool { return !u.More() && !u.damaged }

// Require takes the data to be damaged unless ok, which it returns.
func (u *Unpacker) Require(ok bool) bool {
	if !ok {
		u.rest, u.damaged = nil, true
	}
	return ok
}

// Next returns the next value.
func (u *Unpacker) Next() Value { return u.next(deepestPacked) }

// NextOf is Next for a value that must be of a kind.
func (u *Unpacker) NextOf(kind Kind) Value {
	v := u.Next()
	u.Require(v.Kind() == kind)
	return u.unlessDamaged(v)
}

func (u *Unpacker) unlessDamaged(v Value) Value {
	if u.damaged {
		return Value{}
	}
	return v
}

func (u *Unpacker) next(room int) (v Value) {
	if !u.Require(u.More() && room > 0) {
		return v
	}
	switch f := form(u.take(1)[0]); f {
	case form(KindMissing), formNull:
		v.form = f
	case formBool:
		v = Bool(u.integer() != 0)
	case formInt:
		v = Int(u.integer())
	case formFloat:
		if u.Require(len(u.rest) >= 8) {
			v = Float(math.Float64frombits(binary.LittleEndian.Uint64(u.take(8))))
		}
	case packedDuration:
		v = u.next(room - 1)
		v = v.AsDuration(u.Require(v.Kind() == KindNumber))
	case packedNumeral:
		if text := u.text(); u.Require(nonFinite[text] != 0 || jsontext.IsNumeral(text)) {
			v = numeral(text)
		}
	case formBig:
		if n, ok := new(big.Int).SetString(u.text(), 16); u.Require(ok) {
			v = BigInt(n)
		}
	case formString:
		v = String(u.text())
	case formTime:
		v = instant(u.integer(), u.integer())
		u.Require(v.form == formTime)
	case formRawArray, formRawObject:
		if text := u.text(); u.Require(isContainer(text)) {
			v = Raw(text)
		}
	case formList:
		origin := uint32(u.integer())
		v = ListFrom(origin, u.contents(f, room))
	case formRecord:
		v = Record(u.contents(f, room))
	case formBad:
		fault := &Fault{Err: errors.New(u.text())}
		fault.Function = u.text()
		v = Faulty(fault)
	default:
		u.Require(false)
	}
	return u.unlessDamaged(v)
}

func (u *Unpacker) contents(f form, room int) []Value {
	var values []Value
	for range u.length() {
		if f == formRecord {
			u.Require(u.More() && form(u.rest[0]) == formString)
			values = append(values, u.next(room))
		}
		if values = append(values, u.next(room-1)); u.damaged {
			break
		}
	}
	return values
}

func isContainer(text string) bool {
	if text == "" || text[0] != '{' && text[0] != '[' {
		return false
	}
	validator := jsontext.Validator{MaxDepth: deepestPacked, Lenient: true}
	validator.Reset()
	end, problem := validator.Run(text)
	return problem == jsontext.OK && end == len(text)
}

func (u *Unpacker) take(n int) (taken []byte) {
	taken, u.rest = u.rest[:n], u.rest[n:]
	return taken
}

func (u *Unpacker) integer() int64 {
	n, size := binary.Varint(u.rest)
	if u.Require(size > 0) {
		u.take(size)
	}
	return n
}

// length reads how many things follow, each of a byte or more.
func (u *Unpacker) length() int {
	if n := u.integer(); u.Require(0 <= n && n <= int64(len(u.rest))) {
		return int(n)
	}
	return 0
}

func (u *Unpacker) text() string { return jsontext.AsString(u.take(u.length())) }
