// Package pack turns values into bytes and back, to carry them between processes. Unlike JSON,
// the bytes keep a time apart from a string and missing apart from null, and a bad value keeps
// its cause. They are not for storage: another release may not read them.
package pack

import (
	"encoding/binary"
	"math"
	"reflect"
	"time"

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
	tagGoInt    // a reflect.Kind and a varint
	tagOverlay  // whether it hides dotted keys, and its three packed parts
	tagAside    // the number of a value that was kept in memory
	tagZoned    // the name and the offset of a zone, and a packed time
)

// Append appends bytes from which an Unpacker makes a value that no query can tell from v.
func Append(dst []byte, v semantics.Value) []byte { return (*Packer)(nil).Append(dst, v) }

// Append is the package's Append. If p is not nil, it keeps Go values aside.
func (p *Packer) Append(dst []byte, v semantics.Value) []byte {
	if p != nil && v.IsGoValue() {
		return binary.AppendVarint(append(dst, tagAside), p.keep(v))
	}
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
		if v.IsGoValue() {
			dst = appendZone(dst, v)
		}
		dst = binary.AppendVarint(append(dst, tagTime), v.Unix())
		return binary.AppendVarint(dst, int64(v.Time().Nanosecond()))
	case semantics.KindBad:
		dst = packText(dst, tagBad, v.Fault().Error())
		return appendText(dst, v.Fault().Function)
	}
	return p.appendContainer(dst, v)
}

// appendZone keeps the zone that came with a Go time, as it is at that instant.
func appendZone(dst []byte, v semantics.Value) []byte {
	original, _ := v.Any() // a time has no fault
	name, offset := original.(time.Time).Zone()
	return binary.AppendVarint(packText(dst, tagZoned, name), int64(offset))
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
	if n, fits := v.Int64(); fits && v.GoKind() != reflect.Invalid {
		return binary.AppendVarint(append(dst, tagGoInt, byte(v.GoKind())), n)
	} else if fits {
		return binary.AppendVarint(append(dst, tagInt), n)
	}
	n, _ := v.BigFloat().Int(nil)
	return packText(dst, tagBig, n.Text(16))
}

func (p *Packer) appendContainer(dst []byte, v semantics.Value) []byte {
	if raw := v.Raw(); raw != "" {
		return packText(dst, tagRaw, raw)
	}
	if v.Kind() == semantics.KindArray {
		dst = binary.AppendVarint(append(dst, tagList), int64(v.Origin()))
		dst = binary.AppendVarint(dst, int64(v.Len()))
		for e := range v.Elements {
			dst = p.Append(dst, e)
		}
		return dst
	}
	if parts, withDotted := v.OverlayParts(); parts != nil {
		return p.appendAll(Append(append(dst, tagOverlay), semantics.Bool(withDotted)), parts)
	}
	if pairs, ok := v.Pairs(); ok { // those with no value keep their places
		return p.appendAll(binary.AppendVarint(append(dst, tagRecord), int64(len(pairs)/2)), pairs)
	}
	dst = binary.AppendVarint(append(dst, tagRecord), int64(v.Len()))
	for key, e := range v.Members {
		dst = p.Append(packText(dst, tagString, key), e)
	}
	return dst
}

func (p *Packer) appendAll(dst []byte, values []semantics.Value) []byte {
	for _, v := range values {
		dst = p.Append(dst, v)
	}
	return dst
}

func packText(dst []byte, tag byte, text string) []byte { return appendText(append(dst, tag), text) }

func appendText(dst []byte, text string) []byte {
	return append(binary.AppendVarint(dst, int64(len(text))), text...)
}
