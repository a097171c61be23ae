package semantics

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/numtext"
)

// This file is for callers that work something out once, and let it stand for many values.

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

// LooksInside reports whether the test can tell two arrays, or two objects that have no LookAlike, apart.
func (t Test) LooksInside() bool {
	return slices.ContainsFunc(t.operands, func(o Operand) bool { return !o.Value.IsScalar() })
}

// Edges returns values in ascending Order, such that the test has one outcome
// for all that lie strictly between two neighbours. It is nil if there are none.
// An ordering test against a time takes a field that gives no strings.
func (t Test) Edges(now *time.Time) []Value {
	if t.bounds == nil && (t.set == nil || t.set.ignoreCase) {
		return nil
	}
	numbers, texts := []Value{Float(math.Inf(-1)), Float(math.Inf(1))}, []Value{String(""), Bool(false)}
	for _, o := range t.operands {
		switch v := o.At(now); {
		case v.Kind() == KindNumber && !v.IsNaN():
			numbers = append(numbers, v)
		case v.form == formString && t.bounds != nil:
			// Times lie among the strings that begin with a digit, in an order that is not that of their bytes.
			const afterDigits = ":"
			texts[0] = String(afterDigits)
			texts = append(texts, String(max(v.text(), afterDigits)))
			if _, isTime := v.SpelledTime(); isTime {
				return nil
			}
		case v.isText():
			texts = append(texts, v)
		}
	}
	for _, edges := range [][]Value{numbers, texts} {
		if len(edges) == 2+len(t.operands) {
			slices.SortFunc(edges, Order{}.Compare)
			return edges
		}
	}
	return nil
}
