package mem

import (
	"reflect"
	"unsafe"
)

// A Slab is a list of copies of one value, which are reached through an interface I that a pointer to it has.
// They lie side by side in pages, so each takes no allocation, and the collector has no pointer to follow to it.
type Slab[I comparable] struct {
	first reflect.Value // the value that is copied
	iface I             // a pointer to that
	page  reflect.Type
	size  uintptr
	pages []unsafe.Pointer
	len   int
}

const slabPage = 64

// NewSlab returns an empty list of copies of what a pointer points to. The copies share whatever that has pointers to.
func NewSlab[I comparable](pointer I) Slab[I] {
	first := reflect.ValueOf(pointer).Elem()
	return Slab[I]{first: first, iface: pointer, page: reflect.ArrayOf(slabPage, first.Type()), size: first.Type().Size()}
}

// Add appends a copy.
func (s *Slab[I]) Add() {
	if s.len == len(s.pages)*slabPage {
		s.pages = append(s.pages, reflect.New(s.page).UnsafePointer())
		s.fill(s.pages[len(s.pages)-1])
	}
	s.len++
}

// Reset empties the list, and keeps its memory.
func (s *Slab[I]) Reset() {
	for _, page := range s.pages[:(s.len+slabPage-1)/slabPage] {
		s.fill(page)
	}
	s.len = 0
}

// Recycle returns a fresh copy, which is valid until the next call.
func (s *Slab[I]) Recycle() I {
	if s.len == slabPage {
		s.Reset()
	}
	s.Add()
	return s.At(s.len - 1)
}

func (s *Slab[I]) fill(page unsafe.Pointer) {
	copies := reflect.NewAt(s.page, page).Elem()
	copies.SetZero()
	if !s.first.IsZero() {
		for i := range slabPage {
			copies.Index(i).Set(s.first)
		}
	}
}

// At returns a pointer to the ith copy.
func (s *Slab[I]) At(i int) I {
	return unsafeWithPointer(s.iface, unsafe.Add(s.pages[uint(i)/slabPage], uintptr(uint(i)%slabPage)*s.size))
}

// unsafeWithPointer returns an interface value that holds another pointer of the same type. That is its second word.
func unsafeWithPointer[I comparable](iface I, pointer unsafe.Pointer) I {
	(*[2]unsafe.Pointer)(unsafe.Pointer(&iface))[1] = pointer
	return iface
}
