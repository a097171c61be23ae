package exec

import (
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// maxKeys bounds what the scanner looks for. Further fields are found by walking.
const maxKeys = 1 << 17

// A getter hands the one evaluator a field's value, whatever the row is made of.
type getter struct {
	*field.Field
	locator *field.Locator // nil where rows have no notes
}

// newGetter adds f's path to keys, unless that is nil because the rows will not come from the scanner.
func newGetter(f *field.Field, keys *jsontext.Keys) getter {
	if keys == nil || f == nil || f.Path.IsRoot() || keys.Len() > maxKeys {
		return getter{Field: f}
	}
	return getter{f, new(field.NewLocator(f.Path, keys))}
}

func newGetters(fields []*field.Field, keys *jsontext.Keys) []getter {
	getters := make([]getter, len(fields))
	for i, f := range fields {
		getters[i] = newGetter(f, keys)
	}
	return getters
}

// get returns the parts of a field.Result, which apart stay in registers.
func (g getter) get(r *row) (v semantics.Value, many bool) {
	if g.locator != nil && r.notes != nil {
		v, many = g.locator.Locate(r.text, r.notes, &r.scratch)
	} else {
		v, many = g.Path.Walk(r.value, &r.scratch)
	}
	if g.IsPath() {
		return v, many
	}
	return g.Convert(v, many, &r.scratch)
}
