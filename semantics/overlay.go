package semantics

import (
	"slices"

	"github.com/winnow/winnow/internal/jsontext"
)

// hidesDotted is the aux of an overlay that also removes the keys which begin with its own and a dot.
const hidesDotted = 1

// Overlay returns an object that is a view of three parts: another object, a key, and the value that replaces
// the key's own. A missing value removes the key. If withDotted is set, "a" also removes "a.b" and its like.
// The other object is neither changed nor read, and its other members keep their order and their text.
func Overlay(parts []Value, withDotted bool) Value {
	v := slice(formOverlay, parts[:3])
	if withDotted {
		v.aux = hidesDotted
	}
	return v
}

// OverlayParts returns what Overlay was given, or nil for any other value. The parts must not be changed.
func (v Value) OverlayParts() (parts []Value, withDotted bool) {
	if v.form != formOverlay {
		return nil, false
	}
	return v.unsafeValues(), v.aux == hidesDotted
}

// covers reports whether an overlay decides a key, and gives its value.
func (v Value) covers(key string) (member Value, ok bool) {
	parts := v.unsafeValues()
	own := parts[1].unsafeText()
	if key == own {
		return parts[2], true
	}
	return Value{}, v.aux == hidesDotted && len(key) > len(own) && key[len(own)] == '.' && key[:len(own)] == own
}

// overlaidKey is Key for an overlay.
func (v Value) overlaidKey(key string) Value {
	for ; v.form == formOverlay; v = v.unsafeValues()[0] {
		if member, ok := v.covers(key); ok {
			return member
		}
	}
	return v.Key(key)
}

// A layer is one overlay of several.
type layer struct {
	Value
	isDone bool // its key has been given
}

func (l *layer) key() string { return l.unsafeValues()[1].unsafeText() }

// layers is the overlays on an object, the topmost first.
type layers []layer

// peel appends the overlays that v is made of, and returns the object under them all.
func (v Value) peel(buffer layers) (layers, Value) {
	for ; v.form == formOverlay; v = v.unsafeValues()[0] {
		buffer = append(buffer, layer{Value: v})
	}
	return buffer, v
}

// take reports whether a layer decides a key that stands under them all. It gives the value only
// the first time, and never if a layer removes the key, which loses its place even if it comes back.
func (all layers) take(key string) (member Value, isDecided bool) {
	var top *layer
	for i := range all {
		v, ok := all[i].covers(key)
		switch {
		case !ok:
		case v.form == 0 || all[i].isDone:
			return Value{}, true
		case top == nil:
			top, member = &all[i], v
		}
	}
	if top != nil {
		top.isDone = true
	}
	return member, top != nil
}

// appendNew appends the members that take has not given, the earliest first.
func (all layers) appendNew(members []member) []member {
	for i := len(all) - 1; i >= 0; i-- {
		if v, _ := all[:i+1].take(all[i].key()); v.form != 0 {
			members = append(members, member{all[i].key(), v})
		}
	}
	return members
}

// applyTo changes the members of the object under the layers to those on top of them.
func (all layers) applyTo(members []member) []member {
	kept := members[:0]
	for _, m := range members {
		if !all.decide(m.key) {
			kept = append(kept, m)
		}
	}
	return all.appendNew(kept)
}

func (all layers) decide(key string) bool {
	return slices.ContainsFunc(all, func(l layer) bool {
		_, ok := l.covers(key)
		return ok
	})
}

// fewLayers is how many are listed on the stack.
const fewLayers = 4

// InOrder iterates over an object in the order in which it is written. Unlike with Members,
// a key that raw text repeats comes each time, and the last one counts.
func (v Value) InOrder(yield func(string, Value) bool) {
	v.written(func(key, text string, member Value) bool {
		if text != "" {
			_, start := jsontext.KeyAt(text, 0)
			member = Raw(text[start:])
		}
		return yield(key, member)
	})
}

// written is InOrder, but gives a member that lies in raw text as that text, its key included.
func (v Value) written(yield func(key, text string, member Value) bool) {
	all, base := v.peel(make(layers, 0, fewLayers))
	visit := func(key, text string, member Value) bool {
		if replacement, isDecided := all.take(key); isDecided {
			return replacement.form == 0 || yield(key, "", replacement)
		}
		return yield(key, text, member)
	}
	if base.form == formRawObject {
		s := base.unsafeText()
		for i, more := jsontext.Next(s, 1); more; i, more = jsontext.Next(s, i) {
			start := i
			key, value := jsontext.KeyAt(s, i)
			i = jsontext.SkipValue(s, value)
			if !visit(key, s[start:i], Value{}) {
				return
			}
		}
	} else {
		for key, member := range base.Members {
			if !visit(key, "", member) {
				return
			}
		}
	}
	for _, m := range all.appendNew(make([]member, 0, fewLayers)) {
		if !yield(m.key, "", m.value) {
			return
		}
	}
}

// appendOverlay is appendMembers for an overlay. Text that it leaves as it is keeps its spelling.
func (v Value) appendOverlay(dst []byte, lenient bool, depthLeft int) (_ []byte, err error) {
	v.written(func(key, text string, member Value) bool {
		if text != "" {
			dst = append(jsontext.AppendCompact(dst, text), ',')
			return true
		}
		dst, err = member.appendJSON(append(jsontext.AppendQuoted(dst, key), ':'), lenient, depthLeft)
		dst, err = append(dst, ','), within(key, err)
		return err == nil
	})
	return closeWith(dst, '}'), err
}

// overlayToMap is Any for an overlay on a map, whose other values stay as they are.
func overlayToMap(all layers, base map[string]any, depthLeft int) (_ any, fault *Fault) {
	object := make(map[string]any, len(base)+1)
	for key, x := range base {
		if !all.decide(key) {
			object[key] = x
		}
	}
	for _, m := range all.appendNew(make([]member, 0, fewLayers)) {
		object[m.key], fault = m.value.toAny(depthLeft - 1)
		if fault != nil {
			return nil, fault
		}
	}
	return object, nil
}

// Shed returns an object to put an overlay for key on, in the place of v. It has no view of the key's
// value, so that each of many overlays costs no more to read or clone than the other members do.
func (v Value) Shed(key string) Value {
	switch v.form {
	case formRawObject:
		text := []byte{'{'}
		v.written(func(name, member string, _ Value) bool {
			if name == key {
				member = string(jsontext.AppendQuoted(nil, key)) + ":null"
			}
			text = append(append(text, member...), ',')
			return true
		})
		return textual(formRawObject, jsontext.AsString(closeWith(text, '}')), 0)
	case formRecord:
		pairs := slices.Clone(v.unsafeValues())
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i].unsafeText() == key {
				pairs[i+1] = Null()
			}
		}
		return Record(pairs)
	case formOverlay:
		parts := slices.Clone(v.unsafeValues())
		parts[0] = parts[0].Shed(key)
		if parts[1].unsafeText() == key && parts[2].form != 0 {
			parts[2] = Null()
		}
		return Overlay(parts, v.aux == hidesDotted)
	}
	return v
}
