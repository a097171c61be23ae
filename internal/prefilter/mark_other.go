//go:build !amd64 || purego

package prefilter

var hasVectors = false

func markBlocks(text string, from, to int, p *probe, marks *[largestWindow / blockSize]mark) int {
	return markWords(text, from, to, p, marks)
}
