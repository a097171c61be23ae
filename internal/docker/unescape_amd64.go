//go:build !purego

package docker

import (
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/winnow/winnow/internal/jsontext"
)

var hasVectors = cpu.X86.HasSSSE3 && cpu.X86.HasPOPCNT

const blockSize = 16

// appendUnescaped is jsontext.AppendUnescaped, made fast for a string that holds JSON. That has an escaped quote every few bytes.
func appendUnescaped(dst []byte, s string) []byte {
	dst = slices.Grow(dst, len(s))
	for hasVectors && len(s) > blockSize {
		read, written := unescapeQuotes(dst[len(dst):cap(dst)], s)
		dst, s = dst[:len(dst)+written], s[read:]

		// The next block has another escape. No escape goes on past a quote, so the text can be cut after one.
		start := min(blockSize, len(s))
		quote := strings.IndexByte(s[start:], '"')
		if quote < 0 {
			break
		}
		end := start + quote + 1
		dst, s = jsontext.AppendUnescaped(dst, s[:end]), s[end:]
	}
	return jsontext.AppendUnescaped(dst, s)
}

// keptPlaces lists, for each set of eight bits, the places of those that are clear.
//
//nolint:unused // the assembler code uses it
var keptPlaces = func() (table [256][8]uint8) {
	for dropped := range table {
		kept := table[dropped][:0]
		for place := range uint8(8) {
			if dropped>>place&1 == 0 {
				kept = append(kept, place)
			}
		}
	}
	return table
}()

// unescapeQuotes copies blocks of s without their backslashes, for as long as a quote follows each of those.
// It leaves at least one byte unread. dst must be as long as s.
//
//go:noescape
func unescapeQuotes(dst []byte, s string) (read, written int)
