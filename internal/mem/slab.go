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
	size  uintptr
	pages []unsafe.Pointer
	len   int
}

const slabPage = 64

// NewSlab returns an empty list of copies of what a pointer points to. The copies share whatever that has pointers to.
func NewSlab[I comparable](pointer I) Slab[I] {
	first := reflect.ValueOf(pointer).Elem()
	return Slab[I]{first: first, iface: pointer, size: first.Type().Size()}
}

// Add appends a copy.
func (s *Slab[I]) Add() {
	if s.len == len(s.pages)*slabPage {
		page := reflect.MakeSlice(reflect.SliceOf(s.first.Type()), slabPage, slabPage)
		for i := 0; i < slabPage && !s.first.IsZero(); i++ {
			page.Index(i).Set(s.first)
		}
		s.pages = append(s.pages, page.UnsafePointer())
	}
	s.len++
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
