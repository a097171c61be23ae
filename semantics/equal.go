package semantics

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
)

// Equal reports deep, type-sensitive equality. Numbers are equal by value and
// times by instant, NaN equals NaN, and the order of keys does not matter. A
// value that Check refuses equals nothing.
func Equal(a, b Value) bool {
	if a.Kind() != b.Kind() {
		return false
	}
	var bufferA, bufferB [64]byte
	x, faultA := a.AppendKey(bufferA[:0])
	y, faultB := b.AppendKey(bufferB[:0])
	return faultA == nil && faultB == nil && bytes.Equal(x, y)
}

// AppendKey appends bytes that are the same for two values exactly when they
// are equal. No key is the start of another, so keys can be joined.
func (v Value) AppendKey(dst []byte) ([]byte, *Fault) { return v.AppendKeyWithin(dst, Limit{}) }

// AppendKeyWithin is AppendKey under a limit.
func (v Value) AppendKeyWithin(dst []byte, limit Limit) ([]byte, *Fault) {
	if v.IsScalar() {
		return v.appendScalarKey(dst), nil
	}
	key, fault := v.appendKey(nil, jsontext.MaxDepth, limit) // dst would escape through the recursion
	if fault != nil {
		return dst, fault
	}
	return append(dst, key...), nil
}

// shortKey is enough bytes for the key of an ordinary scalar, apart from the text of a string.
const shortKey = 16

func (v Value) appendKey(dst []byte, depthLeft int, limit Limit) ([]byte, *Fault) {
	if v.IsScalar() {
		dst = v.appendScalarKey(mem.Grow(dst, shortKey+len(v.Str())))
		return dst, limit.Check(len(dst))
	}
	v, depthLeft = v.enter(depthLeft, limit)
	fault := cmp.Or(v.Fault(), limit.Check(len(dst)))
	if fault != nil {
		return dst, fault
	}
	dst = append(dst, byte(v.Kind()))
	for e := range v.Elements {
		dst, fault = e.appendKey(dst, depthLeft, limit)
		if fault != nil {
			return dst, fault
		}
	}
	members, fault := v.sortedMembers(make([]member, 0, fewMembers), limit)
	for i := 0; i < len(members) && fault == nil; i++ {
		dst = mem.Grow(dst, shortKey+len(members[i].key))
		dst = String(members[i].key).appendScalarKey(dst)
		dst, fault = members[i].value.appendKey(dst, depthLeft, limit.Less(len(members)*memberSize))
	}
	return append(dst, 0xFF), fault
}

func (v Value) appendScalarKey(dst []byte) []byte {
	switch v.form {
	case formString:
		return append(binary.AppendUvarint(append(dst, byte(formString)), v.num), v.unsafeText()...)
	case formBig:
		if f, exact := v.Float(); exact {
			return Float(f).appendScalarKey(dst)
		}
		return append(v.unsafeBig().Append(append(dst, byte(formBig)), 16), 0)
	case formFloat:
		if f := v.float(); math.IsNaN(f) {
			v = Float(math.NaN())
		} else if -(1<<63) <= f && f < 1<<63 && f == float64(int64(f)) {
			v = Int(int64(f))
		}
	case formTime:
		return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(append(dst, byte(formTime)), v.num), v.aux)
	}
	return binary.LittleEndian.AppendUint64(append(dst, byte(v.form)), v.num)
}
