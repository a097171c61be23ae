package bind

import (
	"encoding"
	"encoding/json"
	"reflect"
	"sync"
	"time"

	"github.com/winnow/winnow/internal/gotype"
)

// A filler caches what reflection found out about one destination type.
type filler struct {
	isTime        bool
	decodesItself bool
	convert       converter // nil unless encoding/json would read the type in another way
	wrapper       *gotype.Wrapper
	elem          *filler // of a pointer, slice, array, map or wrapper
	fields        []gotype.StructField
	ofFields      []*filler
}

// fillers needs no bound, since it grows only with the types in the program.
var fillers sync.Map // reflect.Type to *filler

func fillerOf(typ reflect.Type) *filler {
	f, ok := fillers.Load(typ)
	if !ok {
		f, _ = fillers.LoadOrStore(typ, newFiller(typ, map[reflect.Type]*filler{}))
	}
	return f.(*filler)
}

func newFiller(typ reflect.Type, begun map[reflect.Type]*filler) *filler {
	if f := begun[typ]; f != nil {
		return f
	}
	f := &filler{isTime: typ == reflect.TypeFor[time.Time]()}
	begun[typ] = f
	switch reflect.Zero(reflect.PointerTo(typ)).Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler, *json.Number:
		f.decodesItself = true
		return f
	}
	f.convert = converterFor(typ)
	f.wrapper = gotype.WrapperOf(typ)
	if f.wrapper != nil {
		f.elem = newFiller(f.wrapper.Value.Type, begun)
	}
	switch typ.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		f.elem = newFiller(typ.Elem(), begun)
	case reflect.Struct:
		f.fields = gotype.StructFields(typ)
		for i := range f.fields {
			f.ofFields = append(f.ofFields, newFiller(typ.FieldByIndex(f.fields[i].Index).Type, begun))
		}
	}
	return f
}
