// Package pack turns values into bytes and back, to carry them between processes. Unlike JSON,
// the bytes keep a time apart from a string and missing apart from null, and a bad value keeps
// its cause. They are not for storage: another release may not read them.
package pack

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

// A tag is the first byte of a packed value, and says what follows.
const (
	tagMissing byte = iota
	tagNull
	tagFalse
	tagTrue
	tagInt      // a varint
	tagFloat    // eight bytes
	tagNumeral  // text, for a float that must be written as it was read
	tagBig      // text in base 16
	tagDuration // a packed number, which counts nanoseconds
	tagSeconds  // a packed number, which counts seconds
	tagString   // text, which is a length and that many bytes
	tagTime     // seconds and nanoseconds
	tagRaw      // the JSON text of an array or object
	tagList     // an origin, a length and the packed elements
	tagRecord   // a length, and a packed key and value for each member
	tagBad      // the text of the cause, and of the function that would fix it
	tagOverlay  // packed: an object, a key, its new value, and whether the dotted keys under it go too
)

// Append appends bytes from which an Unpacker makes a value that no query can tell from v.
func Append(dst []byte, v semantics.Value) []byte {
	switch v.Kind() {
	case semantics.KindMissing:
		return append(dst, tagMissing)
	case semantics.KindNull:
		return append(dst, tagNull)
	case semantics.KindBool:
		if v.IsTrue() {
			return append(dst, tagTrue)
		}
		return append(dst, tagFalse)
	case semantics.KindNumber:
		return appendNumber(dst, v)
	case semantics.KindString:
		return packText(dst, tagString, v.Str())
	case semantics.KindTime:
		dst = binary.AppendVarint(append(dst, tagTime), v.Unix())
		return binary.AppendVarint(dst, int64(v.Time().Nanosecond()))
	case semantics.KindBad:
		dst = packText(dst, tagBad, v.Fault().Error())
		return appendText(dst, v.Fault().Function)
	}
	return appendContainer(dst, v)
}

func appendNumber(dst []byte, v semantics.Value) []byte {
	switch v.Unit() {
	case semantics.Nanoseconds:
		dst = append(dst, tagDuration)
	case semantics.Seconds:
		dst = append(dst, tagSeconds)
	}
	if f, isFloat := v.HeldFloat(); isFloat {
		if text := numtext.IfUnusual(v.Numeral()); text != "" {
			return packText(dst, tagNumeral, text)
		}
		return binary.LittleEndian.AppendUint64(append(dst, tagFloat), math.Float64bits(f))
	}
	if n, fits := v.Int64(); fits {
		return binary.AppendVarint(append(dst, tagInt), n)
	}
	n, _ := v.BigFloat().Int(nil)
	return packText(dst, tagBig, n.Text(16))
}

func appendContainer(dst []byte, v semantics.Value) []byte {
	if raw := v.Raw(); raw != "" {
		return packText(dst, tagRaw, raw)
	}
	if parts, withDotted := v.OverlayParts(); parts != nil { // its members would lose their order and their spelling
		dst = append(dst, tagOverlay)
		for _, part := range parts {
			dst = Append(dst, part)
		}
		return Append(dst, semantics.Bool(withDotted))
	}
	if v.Kind() == semantics.KindArray {
		dst = binary.AppendVarint(append(dst, tagList), int64(v.Origin()))
		dst = binary.AppendVarint(dst, int64(v.Len()))
		for e := range v.Elements {
			dst = Append(dst, e)
		}
		return dst
	}
	dst = binary.AppendVarint(append(dst, tagRecord), int64(v.Len()))
	for key, e := range v.Members {
		dst = Append(packText(dst, tagString, key), e)
	}
	return dst
}

func packText(dst []byte, tag byte, text string) []byte { return appendText(append(dst, tag), text) }

func appendText(dst []byte, text string) []byte {
	return append(binary.AppendVarint(dst, int64(len(text))), text...)
}

// deepestPacked is as deep as a query can be set to read.
const deepestPacked = 10_000

// An Unpacker reads the values that Append wrote, which share memory with its
// data. Once it meets damage, every value that it returns is missing.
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

// Require marks the data as damaged unless ok is true. It returns ok.
func (u *Unpacker) Require(ok bool) bool {
	if !ok {
		u.rest = nil
		u.damaged = true
	}
	return ok
}

// Next returns the next value.
func (u *Unpacker) Next() semantics.Value { return u.next(deepestPacked) }

// NextOf is Next for a value that must be of a kind.
func (u *Unpacker) NextOf(kind semantics.Kind) semantics.Value {
	v := u.Next()
	u.Require(v.Kind() == kind)
	return u.unlessDamaged(v)
}

func (u *Unpacker) unlessDamaged(v semantics.Value) semantics.Value {
	if u.damaged {
		return semantics.Value{}
	}
	return v
}

func (u *Unpacker) next(depthLeft int) (v semantics.Value) {
	if !u.Require(u.More() && depthLeft > 0) {
		return v
	}
	switch tag := u.take(1)[0]; tag {
	case tagMissing:
	case tagNull:
		v = semantics.Null()
	case tagFalse, tagTrue:
		v = semantics.Bool(tag == tagTrue)
	case tagInt:
		v = semantics.Int(u.integer())
	case tagFloat:
		if u.Require(len(u.rest) >= 8) {
			v = semantics.Float(math.Float64frombits(binary.LittleEndian.Uint64(u.take(8))))
		}
	case tagNumeral:
		text := u.text()
		if u.Require(text == "NaN" || text == "Infinity" || text == "-Infinity" || jsontext.IsNumeral(text)) {
			v = semantics.Raw(text)
		}
	case tagBig:
		n, ok := new(big.Int).SetString(u.text(), 16)
		if u.Require(ok) {
			v = semantics.BigInt(n)
		}
	case tagDuration:
		v = u.next(depthLeft - 1).In(semantics.Nanoseconds)
		u.Require(v.Kind() == semantics.KindNumber)
	case tagSeconds:
		v = u.next(depthLeft - 1).In(semantics.Seconds)
		u.Require(v.Kind() == semantics.KindNumber)
	case tagString:
		v = semantics.String(u.text())
	case tagTime:
		seconds := u.integer()
		v = semantics.Time(time.Unix(seconds, u.integer()))
		v = semantics.Clock{}.Read(v) // drops the zone of this machine
		u.Require(v.Kind() == semantics.KindTime)
	case tagRaw:
		text := u.text()
		if u.Require(isContainer(text)) {
			v = semantics.Raw(text)
		}
	case tagList:
		origin := uint32(u.integer())
		v = semantics.ListFrom(origin, u.contents(tag, depthLeft))
	case tagRecord:
		v = semantics.Record(u.contents(tag, depthLeft))
	case tagOverlay:
		parts := []semantics.Value{u.next(depthLeft - 1), u.next(depthLeft - 1), u.next(depthLeft - 1)}
		if u.Require(parts[0].Kind() == semantics.KindObject && parts[1].Kind() == semantics.KindString) {
			v = semantics.Overlay(parts, u.next(depthLeft-1).IsTrue())
		}
	case tagBad:
		fault := &semantics.Fault{Err: errors.New(u.text())}
		fault.Function = u.text()
		v = semantics.Faulty(fault)
	default:
		u.Require(false)
	}
	return u.unlessDamaged(v)
}

func (u *Unpacker) contents(tag byte, depthLeft int) []semantics.Value {
	var values []semantics.Value
	for range u.length() {
		if tag == tagRecord {
			u.Require(u.More() && u.rest[0] == tagString)
			values = append(values, u.next(depthLeft))
		}
		values = append(values, u.next(depthLeft-1))
		if u.damaged {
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
	n := u.integer()
	if u.Require(0 <= n && n <= int64(len(u.rest))) {
		return int(n)
	}
	return 0
}

func (u *Unpacker) text() string { return jsontext.AsString(u.take(u.length())) }
