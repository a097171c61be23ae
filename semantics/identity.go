package semantics

import (
	"encoding/binary"

	"github.com/winnow/winnow/internal/numtext"
)

// AppendIdentity appends bytes that are the same for two scalars only if nothing
// can tell them apart, as it can 1 and 1.0. Those of a string end with its text.
func (v Value) AppendIdentity(dst []byte) []byte {
	switch dst = append(dst, byte(v.form)); v.form {
	case formString:
		return append(dst, v.text()...)
	case formFloat:
		dst = append(binary.LittleEndian.AppendUint64(dst, v.num), byte(v.aux/nanoseconds))
		return append(dst, numtext.IfUnusual(v.numeralText())...)
	case formBig:
		return append(append(dst, byte(v.big().Sign())), v.big().Bytes()...)
	}
	dst = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(dst, v.num), v.aux)
	if v.ptr != nil {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(uintptr(v.ptr)))
	}
	return dst
}
