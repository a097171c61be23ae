package gotype

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unsafe"

	"github.com/winnow/winnow/internal/jsontext"
)

// A StructField is a member of a struct as encoding/json sees it.
type StructField struct {
	Name     string
	Index    []int  // as for reflect.Value.FieldByIndex
	Quoted   bool   // has the ",string" option
	Optional bool   // JSON may lack it: by omitempty, omitzero or a nil embedded pointer
	Label    []byte // its name as JSON, and a colon
	Type     *Type

	pointers []uintptr // offsets of the embedded pointers on the way to it
	offset   uintptr
	tagged   bool
}

// StructFields returns the members of a struct type, in the order written. The caller must not change them.
func StructFields(typ reflect.Type) []StructField { return Of(typ, true).Fields }

// Field returns the member of a struct with a name, or nil.
func (t *Type) Field(name string) *StructField {
	if len(t.Fields) > 12 {
		return t.byName[name]
	}
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// UnsafeAddressIn returns the address of the field in the struct at p, or nil if it lies behind a nil embedded pointer.
func (f *StructField) UnsafeAddressIn(p unsafe.Pointer) unsafe.Pointer {
	for _, offset := range f.pointers {
		p = *(*unsafe.Pointer)(unsafe.Add(p, offset))
		if p == nil {
			return nil
		}
	}
	return unsafe.Add(p, f.offset)
}

// embedded is a struct whose fields are promoted, and the way to it.
type embedded struct {
	StructField
	of          reflect.Type
	addressable bool
}

// structFields lists the members of a struct in the order written. Of fields
// with one name the shallowest wins, then the tagged; a tie hides them all.
func structFields(typ reflect.Type, addressable bool) []StructField {
	var fields []StructField
	taken := map[string]bool{}
	visited := map[reflect.Type]bool{}
	for level := []embedded{{of: typ, addressable: addressable}}; len(level) > 0; {
		rivals := map[string][]StructField{}
		var deeper []embedded
		for _, parent := range level {
			own, inner := parent.members()
			for _, f := range own {
				rivals[f.Name] = append(rivals[f.Name], f)
			}
			if !visited[parent.of] {
				visited[parent.of] = true
				deeper = append(deeper, inner...)
			}
		}
		for name, same := range rivals {
			if len(same) > 1 {
				same = slices.DeleteFunc(same, func(f StructField) bool { return !f.tagged })
			}
			if !taken[name] && len(same) == 1 {
				fields = append(fields, same[0])
			}
			taken[name] = true
		}
		level = deeper
	}
	slices.SortFunc(fields, func(a, b StructField) int { return slices.Compare(a.Index, b.Index) })
	return fields
}

func (e embedded) members() (own []StructField, inner []embedded) {
	for i := range e.of.NumField() {
		declared := e.of.Field(i)
		target := declared.Type
		indirect := target.Kind() == reflect.Pointer && target.Name() == ""
		if indirect {
			target = target.Elem()
		}
		promotes := declared.Anonymous && target.Kind() == reflect.Struct
		tag := declared.Tag.Get("json")
		if tag == "-" || !declared.IsExported() && !promotes {
			continue
		}
		name, options, _ := strings.Cut(tag, ",")
		f := StructField{
			Name: name, tagged: isTagName(name), pointers: e.pointers,
			offset: e.offset + declared.Offset, Index: append(slices.Clip(e.Index), i),
		}
		if promotes && !f.tagged {
			if indirect {
				f.pointers = append(slices.Clip(f.pointers), f.offset)
				f.offset = 0
			}
			inner = append(inner, embedded{f, target, e.addressable || indirect})
			continue
		}
		if !f.tagged {
			f.Name = declared.Name
		}
		f.Label = append(jsontext.AppendQuoted(nil, f.Name), ':')
		f.Type = build(declared.Type, e.addressable)
		has := func(option string) bool { return slices.Contains(strings.Split(options, ","), option) }
		f.Optional = has("omitempty") || has("omitzero") || len(f.pointers) > 0
		f.Quoted = has("string") && isQuotable(methodFor(target, e.addressable || indirect))
		own = append(own, f)
	}
	return own, inner
}

// hasOnlyFields reports whether typ is a struct in which encoding/json finds
// just these fields, all declared by the struct itself.
func hasOnlyFields(typ reflect.Type, names ...string) bool {
	if typ.Kind() != reflect.Struct {
		return false
	}
	var found []string
	for _, f := range reflect.VisibleFields(typ) {
		promotes := f.Anonymous && (f.Type.Kind() == reflect.Struct || f.Type.Kind() == reflect.Pointer && f.Type.Elem().Kind() == reflect.Struct)
		if !f.IsExported() || f.Tag.Get("json") == "-" || promotes && f.Tag.Get("json") == "" {
			continue
		}
		if len(f.Index) > 1 {
			return false
		}
		found = append(found, f.Name)
	}
	return slices.Equal(found, names)
}

func isTagName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

func isQuotable(method Method) bool {
	kind := reflect.Kind(method)
	return method == AsNumber || method == AsDuration || kind == reflect.String || reflect.Bool <= kind && kind <= reflect.Float64
}
