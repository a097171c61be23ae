package exec

import (
	"slices"
	"unsafe"
)

// What a worker writes for each row must share no cache line with what other
// cores use, or each write takes the line away from them.
const cacheLine = 64

// padding ends such a struct.
type padding struct{ _ [cacheLine]byte }

// private makes such a slice.
func private[T any](n int) []T {
	margin := cacheLine/int(unsafe.Sizeof(*new(T))) + 1
	return make([]T, n+3*margin)[margin : margin+n : n+2*margin]
}

const pageSize = 1024

// A paged is a list that grows without moving what it holds.
type paged[T any] struct {
	pages [][]T
	len   int
}

func (p *paged[T]) at(i int) *T { return &p.pages[uint(i)/pageSize][uint(i)%pageSize] }

func (p *paged[T]) add(v T) {
	page := p.len / pageSize
	if page == len(p.pages) {
		p.pages = append(p.pages, make([]T, 0, min(p.len+32, pageSize))) // the first starts small
	}
	p.pages[page] = append(p.pages[page][:p.len%pageSize], v)
	p.len++
}

// grown makes room for n more by doubling, which copies less than append does for a large slice.
func grown[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return slices.Grow(s, len(s)+n)
	}
	return s
}
