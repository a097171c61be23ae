package hashagg

import (
	"encoding/binary"

	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// The key of a group by one string is that string. Any other key is a zero, and then a part for each value: two bytes for
// twice its length, plus 1 if it is encoded, and then itself. A short string is spelled as it is, and so need not be kept beside the key.

const longestPart = 256

func isOwnKey(key string) bool { return key != "" && key[0] != 0 }

func isSpelled(v semantics.Value) bool {
	return v.Kind() == semantics.KindString && len(v.Str()) <= longestPart
}

func isUnspelled(v semantics.Value) bool { return !isSpelled(v) }

// appendPart takes the encoding of v, which it needs unless that is spelled.
func appendPart(key []byte, v semantics.Value, encoded []byte) []byte {
	if isSpelled(v) {
		return append(binary.LittleEndian.AppendUint16(key, uint16(2*len(v.Str()))), v.Str()...)
	}
	return append(binary.LittleEndian.AppendUint16(key, uint16(2*len(encoded)+1)), encoded...)
}

// cutPart splits off the first of some parts.
func cutPart(parts string) (part string, isSpelled bool, rest string) {
	header := int(parts[0]) | int(parts[1])<<8
	const size = 2
	end := size + header/2
	return parts[size:end], header%2 == 0, parts[end:]
}

// packUnspelled appends the values that their key does not spell.
func packUnspelled(dst []byte, key string, values []semantics.Value) []byte {
	for i := 0; i < len(values) && !isOwnKey(key); i++ {
		if !isSpelled(values[i]) {
			dst = pack.Append(dst, values[i])
		}
	}
	return dst
}

// skipUnspelled reads past those.
func skipUnspelled(key string, from *pack.Unpacker) {
	for parts := partsOf(key); parts != ""; {
		var isSpelled bool
		if _, isSpelled, parts = cutPart(parts); !isSpelled {
			from.Next()
		}
	}
}

func partsOf(key string) string {
	if key == "" || isOwnKey(key) {
		return ""
	}
	return key[1:]
}

// appendValues appends those of a key, given what packUnspelled has written. They point into both.
func appendValues(dst []semantics.Value, key string, unspelled *pack.Unpacker) []semantics.Value {
	if isOwnKey(key) {
		return append(dst, semantics.BorrowedString(key))
	}
	for parts := partsOf(key); parts != ""; {
		part, isSpelled, rest := cutPart(parts)
		if isSpelled {
			dst = append(dst, semantics.BorrowedString(part))
		} else {
			dst = append(dst, unspelled.Next())
		}
		parts = rest
	}
	return dst
}
