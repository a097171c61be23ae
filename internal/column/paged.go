package column

import (
	"slices"

	"github.com/winnow/winnow/internal/mem"
)

// pageSize is a whole number of words. A change copies one page, and a pointer for each of the others.
const pageSize = 4 * WordSize

// A Paged is an array that never changes. One that is edited from it shares all its untouched pages.
type Paged[T any] struct {
	pages []*[pageSize]T
	flat  []T // the same elements, if they lie side by side, which saves a load
}

// newPaged has room for n elements, in one allocation.
func newPaged[T any](n int) Paged[T] {
	pages := make([]*[pageSize]T, (n+pageSize-1)/pageSize)
	all := make([]T, len(pages)*pageSize)
	for i := range pages {
		pages[i] = (*[pageSize]T)(all[i*pageSize:])
	}
	return Paged[T]{pages, all}
}

func pagedOf[T any](elements []T) Paged[T] {
	p := newPaged[T](len(elements))
	copy(p.flat, elements)
	return p
}

// At returns an element.
func (p *Paged[T]) At(i int) T {
	if uint(i) < uint(len(p.flat)) {
		return p.flat[i]
	}
	return p.pages[uint(i)/pageSize][uint(i)%pageSize]
}

// word returns the elements that one word of a bitmap stands for.
func (p *Paged[T]) word(word int) *[WordSize]T {
	first := uint(word) * WordSize
	return (*[WordSize]T)(p.pages[first/pageSize][first%pageSize:])
}

func (p *Paged[T]) size() int { return len(p.pages) * (pageSize*mem.SizeOf[T]() + mem.SizeOf[*T]()) }

// An Editor makes one Paged after another. The zero Editor starts from an empty one.
type Editor[T any] struct {
	Paged[T]
	frozen   Paged[T] // whose pages must be copied before they are written
	isEdited bool
}

func (p *Paged[T]) edit() Editor[T] { return Editor[T]{Paged: *p, frozen: *p} }

// Set changes an element, or adds one.
func (e *Editor[T]) Set(i int, element T) {
	if !e.isEdited {
		e.Paged = Paged[T]{pages: slices.Clone(e.pages)}
		e.isEdited = true
	}
	page := i / pageSize
	for len(e.pages) <= page {
		e.pages = append(e.pages, new([pageSize]T))
	}
	if page < len(e.frozen.pages) && e.pages[page] == e.frozen.pages[page] {
		e.pages[page] = new(*e.pages[page])
	}
	e.pages[page][i%pageSize] = element
}

// Freeze returns the array as it is now.
func (e *Editor[T]) Freeze() Paged[T] {
	*e = e.edit()
	return e.Paged
}
