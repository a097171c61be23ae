package semantics

import (
	"slices"
	"unsafe"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/jsontext"
)

// Key returns the member of an object. It is missing if there is none, or if v
// is not an object.
func (v Value) Key(key string) Value {
	switch v.form {
	case formMap:
		if member, ok := v.unsafeGoMap()[key]; ok {
			return Of(member)
		}
	case formStruct:
		if field := gotype.ByID(v.aux).Field(key); field != nil {
			return unsafeLoadField(field, v.ptr)
		}
	case formRawObject:
		return rawMember(v.unsafeText(), key)
	case formRecord:
		for pairs := v.unsafeValues(); len(pairs) > 0; pairs = pairs[2:] {
			if pairs[0].unsafeText() == key {
				return pairs[1]
			}
		}
	case formOverlay:
		return v.overlaidKey(key)
	case formGoMap:
		return unsafeLookUp(gotype.ByID(v.aux), v.ptr, key)
	case formColumns:
		c := (*Columns)(v.ptr)
		if i := slices.Index(c.Names, key); i >= 0 {
			return Of(c.Values[i])
		}
	}
	return Value{}
}

// Column returns the value of the ith pair of a Record.
func (v Value) Column(i int) Value { return v.unsafeValues()[2*i+1] }

// Index returns an element of an array, counting from the end if i is
// negative. It is missing if there is none, or if v is not an array.
func (v Value) Index(i int) Value {
	if i < 0 {
		i += v.Len()
	}
	if v.form == formRawArray {
		for e := range v.Elements {
			if i == 0 {
				return e
			}
			i--
		}
		return Value{}
	}
	switch {
	case v.Kind() != KindArray || uint64(i) >= v.num:
		return Value{}
	case v.form == formAnys:
		return Of(v.unsafeAnys()[i])
	case v.form == formList:
		return v.unsafeValues()[i]
	}
	elem := gotype.ByID(v.aux)
	return unsafeLoad(elem, unsafe.Add(v.ptr, uintptr(i)*elem.Size))
}

// Len returns how many elements an array has, or members an object, and 0 for
// any other kind.
func (v Value) Len() (n int) {
	switch v.form {
	case formAnys, formList, formGoArray:
		return int(v.num)
	case formMap:
		return len(v.unsafeGoMap())
	case formRawArray:
		for range jsontext.Elements(v.unsafeText()) {
			n++
		}
		return n
	}
	for range v.Members {
		n++
	}
	return n
}

// Elements iterates over an array. Any other kind has no elements.
func (v Value) Elements(yield func(Value) bool) {
	if v.form == formRawArray {
		s := v.unsafeText()
		for i, more := jsontext.Next(s, 1); more; i, more = jsontext.Next(s, i) {
			var e Value
			e, i = RawAt(s, i)
			if !yield(e) {
				return
			}
		}
	} else if v.Kind() == KindArray {
		for i := range int(v.num) {
			if !yield(v.Index(i)) {
				return
			}
		}
	}
}

// Members iterates over an object: a struct, Record or Columns in its own order,
// any other in the byte order of its keys. Any other kind has no members.
func (v Value) Members(yield func(string, Value) bool) {
	switch v.form {
	case formRecord, formStruct, formColumns:
		v.declaredMembers(yield)
	case formMap, formRawObject, formGoMap, formOverlay:
		var buffer [fewMembers]member
		members, _ := v.sortedMembers(buffer[:0], Limit{})
		for _, m := range members {
			if !yield(m.key, m.value) {
				return
			}
		}
	}
}

// declaredMembers iterates over an object that has an order of its own. If sortedMembers called
// Members instead, the recursion would make the compiler put its buffer on the heap.
func (v Value) declaredMembers(yield func(string, Value) bool) {
	switch v.form {
	case formRecord:
		for pairs := v.unsafeValues(); len(pairs) > 0; pairs = pairs[2:] {
			if pairs[1].Kind() != KindMissing && !yield(pairs[0].unsafeText(), pairs[1]) {
				return
			}
		}
	case formColumns:
		c := (*Columns)(v.ptr)
		for i, name := range c.Names {
			if !yield(name, Of(c.Values[i])) {
				return
			}
		}
	case formStruct:
		fields := gotype.ByID(v.aux).Fields
		for i := range fields {
			if e := unsafeLoadField(&fields[i], v.ptr); e.Kind() != KindMissing && !yield(fields[i].Name, e) {
				return
			}
		}
	}
}

type member struct {
	key   string
	value Value
}

const memberSize = int(unsafe.Sizeof(member{}))

// sortedMembers returns the members of an object in the byte order of their
// keys, in buffer if they fit.
func (v Value) sortedMembers(buffer []member, limit Limit) ([]member, *Fault) {
	members := buffer[:0]
	overlays, v := v.peel(nil)
	switch v.form {
	case formMap:
		for key, e := range v.unsafeGoMap() {
			members = append(members, member{key, Of(e)})
		}
	case formRawObject:
		var fault *Fault
		members, fault = appendRawMembers(members, v.unsafeText(), limit)
		if fault != nil {
			return nil, fault
		}
	case formGoMap:
		members = unsafeAppendEntries(gotype.ByID(v.aux), members, v.ptr)
	default:
		for key, e := range v.declaredMembers {
			members = append(members, member{key, e})
		}
	}
	if overlays != nil {
		members = overlays.applyTo(members)
	}
	members = lastOfEachKey(members, limit)
	return members, limit.Check(len(members) * memberSize)
}
