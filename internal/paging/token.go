package paging

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// A token is the base64 of a checksum, a digest of the ordering, and the packed keys of the last row of a page.
// The checksum only detects damage. Anyone can make a token, which then says no more than a filter could.

// ErrBadToken is wrapped by the error for a token that does not fit its query.
var ErrBadToken = errors.New("the token is not valid")

var (
	errDamaged       = fmt.Errorf("%w: it is damaged; pass it on as it came, or start again with none", ErrBadToken)
	errOtherOrdering = fmt.Errorf("%w: it is from another ordering; use the sort of the first page, or start again with no token", ErrBadToken)

	tokenEncoding = base64.RawURLEncoding.Strict()
)

// tokenFormat must change whenever package pack writes a scalar in another way, so that older tokens are refused.
const tokenFormat = 1

type digest = [8]byte

func digestOf(sorts []*check.Step) digest {
	text := []byte{tokenFormat}
	for _, s := range sorts {
		text = fmt.Appendf(text, "%q %q,", s.Plan, s.Fields[0].Restriction())
	}
	sum := sha256.Sum256(text)
	return digest(sum[:])
}

func encodeToken(sorts []*check.Step, keys []semantics.Value) string {
	ordering := digestOf(sorts)
	data := append(make([]byte, crc32.Size), ordering[:]...)
	for _, key := range keys {
		data = pack.Append(data, key)
	}
	binary.BigEndian.PutUint32(data, crc32.ChecksumIEEE(data[crc32.Size:]))
	return tokenEncoding.EncodeToString(data)
}

// DecodeToken returns the value of each key of an ordering, or nil for an empty token.
func DecodeToken(sorts []*check.Step, token string) ([]semantics.Value, error) {
	if token == "" {
		return nil, nil
	}
	const header = crc32.Size + len(digest{})
	data, err := tokenEncoding.DecodeString(token)
	if err != nil || len(data) < header || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil, errDamaged
	}
	if digest(data[crc32.Size:]) != digestOf(sorts) {
		return nil, errOtherOrdering
	}
	from, keys := pack.NewUnpacker(data[header:]), make([]semantics.Value, len(sorts))
	for i := range keys {
		keys[i] = from.Next()
		from.Require(keys[i].IsScalar())
	}
	if !from.Whole() {
		return nil, errDamaged
	}
	return keys, nil
}
