package openapi

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/schema"
)

// responseType returns the type of a body, by converting it to JSON Schema. It modifies the schemas.
func responseType(schemas openapi3.Schemas) (*types.Type, error) {
	writeOnly := writeOnlyRefs(schemas)
	for _, s := range schemas {
		for key, property := range s.Value.Properties {
			if writeOnly[property.Ref] {
				s.Value.Properties[key] = (&openapi3.Schema{Always: new(false)}).NewRef()
			}
		}
		if slices.ContainsFunc(s.Value.Enum, mayBeRounded) {
			s.Value.Enum = nil
		}
	}
	text, err := json.Marshal(map[string]any{"$ref": bodyRef, "components": openapi3.Components{Schemas: schemas}})
	if err != nil {
		return nil, err
	}
	body, err := schema.FromJSONSchema(text)
	if err != nil {
		return nil, err
	}
	t := types.Unwrap(types.Handle(body)).Type
	excuseAbsentFields(t)
	return t, nil
}

// mayBeRounded reports whether a value is an integer too large for the float64 that kin-openapi has read it as.
func mayBeRounded(value any) bool {
	f, _ := value.(float64)
	return math.Abs(f) >= 1<<53
}

// writeOnlyRefs returns the references to the schemas that are writeOnly, themselves or through allOf.
func writeOnlyRefs(schemas openapi3.Schemas) map[string]bool {
	var pending []string
	wholes := map[string][]string{}
	for name, s := range schemas {
		ref := componentPrefix + name
		if s.Value.WriteOnly {
			pending = append(pending, ref)
		}
		for _, part := range s.Value.AllOf {
			wholes[part.Ref] = append(wholes[part.Ref], ref)
		}
	}
	found := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if ref := pending[0]; !found[ref] {
			found[ref] = true
			pending = append(pending, wholes[ref]...)
		}
	}
	return found
}

// excuseAbsentFields makes optional the fields that can have no value. It runs after
// the merge, as one part of allOf may require what another makes writeOnly.
func excuseAbsentFields(root *types.Type) {
	seen := map[*types.Member]bool{}
	for pending := []*types.Type{root}; len(pending) > 0; pending = pending[1:] {
		if pending[0].IsEmpty() {
			continue
		}
		for _, m := range pending[0].Members {
			if seen[m] {
				continue
			}
			seen[m] = true
			pending = append(pending, m.Items, m.Rest)
			for key, f := range m.Fields {
				pending = append(pending, f.Type)
				if f.IsEmpty() {
					m.Fields[key] = types.Field{Type: f.Type, Optional: true}
				}
			}
		}
	}
}
