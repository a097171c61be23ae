package pack

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"reflect"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// deepestPacked is as deep as a query can be set to read.
const deepestPacked = 10_000

// mostOverlays is more than a query can put on one row.
const mostOverlays = 1 << 16

// An Unpacker reads the values that Append wrote, which share memory with its
// data. Once it meets damage, every value that it returns is missing.
type Unpacker struct {
	rest    []byte
	damaged bool
	local   *Local
}

// NewUnpacker reads data, which must not change afterwards.
func NewUnpacker(data []byte) Unpacker { return Unpacker{rest: data} }

// More reports whether there is a value left.
func (u *Unpacker) More() bool { return len(u.rest) > 0 }

// Rest returns the bytes that have not been read.
func (u *Unpacker) Rest() []byte { return u.rest }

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
func (u *Unpacker) Next() semantics.Value { return u.next(deepestPacked + mostOverlays) }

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
	case tagGoInt:
		kind := reflect.Kind(u.byte())
		v = semantics.GoInt(u.integer(), kind)
		u.Require(reflect.Int <= kind && kind <= reflect.Uintptr)
	case tagOverlay:
		withDotted := u.next(1).IsTrue()
		parts := u.values(3, depthLeft)
		if u.Require(!u.damaged && parts[0].Kind() == semantics.KindObject && parts[1].Kind() == semantics.KindString) {
			v = semantics.Overlay(parts, withDotted)
		}
	case tagAside:
		if u.Require(u.local != nil) {
			v = u.local.aside.at(u.integer())
		}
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
		v = u.string()
	case tagTime:
		seconds := u.integer()
		v = semantics.Time(time.Unix(seconds, u.integer()))
		v = semantics.Clock{}.Read(v) // drops the zone of this machine
		u.Require(v.Kind() == semantics.KindTime)
	case tagZoned:
		zone := time.FixedZone(strings.Clone(u.text()), int(u.integer()))
		v = u.next(1)
		u.Require(v.Kind() == semantics.KindTime)
		v = semantics.Time(v.Time().In(zone))
	case tagRaw:
		text := u.text()
		if u.Require(u.local != nil || isContainer(text)) {
			v = semantics.Raw(text)
		}
	case tagList:
		origin := uint32(u.integer())
		v = semantics.ListFrom(origin, u.values(u.length(), depthLeft))
	case tagRecord:
		pairs := u.values(2*u.length(), depthLeft)
		for i := 0; i < len(pairs); i += 2 {
			u.Require(pairs[i].Kind() == semantics.KindString)
		}
		v = semantics.Record(pairs)
	case tagBad:
		fault := &semantics.Fault{Err: errors.New(u.text())}
		fault.Function = u.text()
		v = semantics.Faulty(fault)
	default:
		u.Require(false)
	}
	return u.unlessDamaged(v)
}

// values reads the n inside a container.
func (u *Unpacker) values(n, depthLeft int) (values []semantics.Value) {
	if u.local != nil {
		values = u.local.room(n)
	}
	for range n {
		values = append(values, u.next(depthLeft-1))
		if u.damaged {
			break
		}
	}
	return values
}

func (u *Unpacker) string() semantics.Value {
	if u.local != nil {
		return semantics.BorrowedString(u.text())
	}
	return semantics.String(u.text())
}

func (u *Unpacker) byte() byte {
	if u.Require(u.More()) {
		return u.take(1)[0]
	}
	return 0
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
