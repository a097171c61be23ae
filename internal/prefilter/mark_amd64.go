//go:build !purego

package prefilter

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var hasVectors = cpu.X86.HasAVX2

// markBlocks writes the marks of the whole blocks between two places, apart from empty ones, and returns how many.
// There must be at least one block, and text must go on for reach bytes.
func markBlocks(text string, from, to int, p *probe, marks *[largestWindow / blockSize]mark) int {
	if !hasVectors {
		return markWords(text, from, to, p, marks)
	}
	return markVectors(unsafe.StringData(text), from, to, p, &marks[0])
}

//go:noescape
func markVectors(text *byte, from, to int, p *probe, marks *mark) int
