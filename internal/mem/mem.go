// Package mem has the ways of allocating that the hot paths share.
package mem

import (
	"slices"
	"unsafe"
)

// Grow makes room for n more elements by doubling. For a large slice, append would copy more often
// and leave five times its size behind as garbage.
func Grow[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return slices.Grow(s, len(s)+n)
	}
	return s
}

// SizeOf returns how many bytes a T takes, without what it points to.
func SizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

const cacheLine = 64

// Padding ends a struct that one worker writes for each row. If it shared a cache line with
// memory that another core uses, each write would take the line away from that core.
type Padding struct{ _ [cacheLine]byte }

// Padded makes a slice of n elements that shares no cache line with other memory. See [Padding].
func Padded[T any](n int) []T {
	margin := cacheLine/SizeOf[T]() + 1
	return make([]T, n+3*margin)[margin : margin+n : n+2*margin]
}
