package column

import (
	"slices"

	"github.com/winnow/winnow/internal/mem"
)

// pageSize is a whole number of words. A change copies one page and the list of pages. Smaller ones would defeat the prefetcher.
const pageSize = 16 * WordSize

// A Paged is an array that never changes. One that is edited from it shares all its untouched pages.
type Paged[T any] struct {
	pages [][]T // the last may be short, but has whole words
	flat  []T   // the same elements, if they lie side by side, which saves a load
}

// newPaged has room for n elements, in one allocation.
func newPaged[T any](n int) Paged[T] {
	flat := make([]T, Words(n)*WordSize)
	return Paged[T]{slices.AppendSeq(make([][]T, 0, n/pageSize+1), slices.Chunk(flat, pageSize)), flat}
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

// room returns how many elements the pages have.
func (p *Paged[T]) room() int {
	if len(p.pages) == 0 {
		return 0
	}
	return (len(p.pages)-1)*pageSize + len(p.pages[len(p.pages)-1])
}

func (p *Paged[T]) size() int { return p.room()*mem.SizeOf[T]() + len(p.pages)*mem.SizeOf[[]T]() }

// sharesPage reports whether two arrays have the very same page, which p must have.
func (p *Paged[T]) sharesPage(other *Paged[T], page int) bool {
	return page < len(other.pages) && &p.pages[page][0] == &other.pages[page][0]
}

// An Editor makes one Paged after another. The zero Editor starts from an empty one.
type Editor[T any] struct {
	Paged[T]
	frozen   Paged[T] // whose pages must be copied before they are written
	isEdited bool
}

func (p *Paged[T]) edit() Editor[T] { return Editor[T]{Paged: *p, frozen: *p} }

// Set changes an element, or adds the next one.
func (e *Editor[T]) Set(i int, element T) {
	if !e.isEdited {
		e.Paged = Paged[T]{pages: slices.Clone(e.pages)}
		e.isEdited = true
	}
	page := i / pageSize
	if page == len(e.pages) {
		e.pages = append(e.pages, make([]T, pageSize))
	} else if e.sharesPage(&e.frozen, page) {
		own := make([]T, pageSize)
		copy(own, e.pages[page])
		e.pages[page] = own
	}
	e.pages[page][i%pageSize] = element
}

// Freeze returns the array as it is now.
func (e *Editor[T]) Freeze() Paged[T] {
	*e = e.edit()
	return e.Paged
}
