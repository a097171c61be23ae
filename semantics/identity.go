package semantics

import (
	"encoding/binary"

	"github.com/winnow/winnow/internal/numtext"
)

// AppendIdentity appends bytes that are the same for two scalars only if nothing can
// tell them apart, so that a result for one can be reused for the other. Unlike their
// keys, the identities of 1 and 1.0 differ. That of a string ends with its text.
func (v Value) AppendIdentity(dst []byte) []byte {
	dst = append(dst, byte(v.form))
	switch v.form {
	case formString:
		return append(dst, v.unsafeText()...)
	case formFloat:
		dst = append(binary.LittleEndian.AppendUint64(dst, v.num), byte(v.Unit()/Nanoseconds))
		return append(dst, numtext.IfUnusual(v.unsafeNumeral())...)
	case formBig:
		return append(append(dst, byte(v.unsafeBig().Sign())), v.unsafeBig().Bytes()...)
	}
	dst = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(dst, v.num), v.aux)
	if v.ptr != nil {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(uintptr(v.ptr)))
	}
	return dst
}
