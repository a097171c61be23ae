package openapi

import (
	"slices"
	"strconv"
)

// modelled has the keywords that bear on the type of a row.
var modelled = []string{
	"type", "nullable", "writeOnly", "format", "enum", "const", "required",
	"items", "prefixItems", "properties", "patternProperties", "additionalProperties", "allOf", "anyOf", "oneOf",
}

// inForce returns the modelled keywords of a schema. In 3.0 those beside a $ref
// mean nothing, but nullable is often written there, and only widens.
func (d *document) inForce(p *place) []string {
	return slices.DeleteFunc(slices.Clone(modelled), func(name string) bool {
		value, isPresent := p.object()[name]
		return !isPresent || value == nil && name != "const" || hasRef(p) && d.is30 && name != "nullable"
	})
}

func (d *document) isBareRef(p *place) bool { return hasRef(p) && len(d.inForce(p)) == 0 }

// keywords returns a schema's keywords in the form that kin-openapi takes, with a reference for each schema inside.
func (e *excerpt) keywords(p *place) (keywords map[string]any, err error) {
	keywords = map[string]any{}
	for _, name := range e.inForce(p) {
		switch keyword := p.child(name); name {
		case "items", "additionalProperties":
			keywords[name], err = e.include(keyword)
		case "allOf", "anyOf", "oneOf", "prefixItems":
			keywords[name], err = e.includeList(keyword)
		case "properties", "patternProperties":
			keywords[name], err = e.includeMap(keyword)
		case "const": // kin-openapi cannot tell a null from none
			keywords["enum"] = []any{keyword.value}
		case "required": // a boolean here is a habit from Swagger, and says nothing
			keywords[name] = names(keyword)
		case "type":
			keywords[name] = keyword.value
			if keyword.array() != nil {
				keywords[name] = names(keyword)
			}
		default:
			keywords[name] = keyword.value
		}
		if err != nil {
			return nil, err
		}
	}
	if hasRef(p) {
		err = e.joinTarget(p, keywords)
	}
	return keywords, err
}

// joinTarget makes what a $ref names one more part of allOf, which means the same.
func (e *excerpt) joinTarget(p *place, keywords map[string]any) error {
	target, err := e.target(p)
	if err != nil {
		return err
	}
	ref, err := e.include(target)
	parts, _ := keywords["allOf"].([]any)
	keywords["allOf"] = append(parts, ref)
	return err
}

func (e *excerpt) includeList(p *place) (refs []any, err error) {
	if p.array() == nil {
		return nil, p.errorf("this must be an array of schemas")
	}
	refs = make([]any, len(p.array()))
	for i := range refs {
		refs[i], err = e.include(p.child(strconv.Itoa(i)))
		if err != nil {
			return nil, err
		}
	}
	return refs, nil
}

func (e *excerpt) includeMap(p *place) (refs map[string]any, err error) {
	if p.object() == nil {
		return nil, p.errorf("this must be an object of schemas")
	}
	refs = map[string]any{}
	for _, key := range p.keys() {
		refs[key], err = e.include(p.child(key))
		if err != nil {
			return nil, err
		}
	}
	return refs, nil
}

// names reads a list of names, in which YAML takes an unquoted null or 404 for something else.
func names(list *place) (all []string) {
	for _, value := range list.array() {
		if value == nil {
			value = "null"
		}
		all = append(all, (&place{value: value}).text())
	}
	return all
}
