package openapi

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

const (
	componentPrefix = "#/components/schemas/"
	bodyRef         = componentPrefix + "0"
)

// An excerpt is the schemas that a body leads to, each a numbered component that
// has the others by $ref. It stands in for the Loader of kin-openapi, which
// refuses a document for any flaw, walks a schema again for each $ref to it, and
// takes exponential time over $refs that lead outside the components.
type excerpt struct {
	*document
	places  []*place
	numbers map[uintptr]int // by the identity of a schema's object
}

// load returns the schemas that a body leads to. The body's own schema is at bodyRef.
func (d *document) load(body *place) (openapi3.Schemas, error) {
	e := &excerpt{document: d, numbers: map[uintptr]int{}}
	if _, err := e.include(body); err != nil {
		return nil, err
	}
	schemas := openapi3.Schemas{}
	for len(schemas) < len(e.places) { // each may include more
		number := len(schemas)
		s, err := e.schema(e.places[number])
		if err != nil {
			return nil, err
		}
		schemas[strconv.Itoa(number)] = s.NewRef()
	}
	return schemas, nil
}

// include adds a schema to the excerpt, and returns the reference that stands for it.
func (e *excerpt) include(p *place) (any, error) {
	p, err := e.follow(p, e.isBareRef)
	if err != nil {
		return nil, err
	}
	if _, isBool := p.value.(bool); !isBool && p.value != nil && p.object() == nil {
		return nil, p.errorf("a schema is an object or a boolean, not %s", semantics.Of(p.value).Describe())
	}
	identity := reflect.ValueOf(p.object()).Pointer()
	number, isIncluded := e.numbers[identity]
	if !isIncluded || p.object() == nil {
		number = len(e.places)
		e.numbers[identity] = number
		e.places = append(e.places, p)
	}
	return map[string]any{"$ref": componentPrefix + strconv.Itoa(number)}, nil
}

func (e *excerpt) schema(p *place) (*openapi3.Schema, error) {
	if p.object() == nil {
		return &openapi3.Schema{Always: new(p.value != false)}, nil
	}
	keywords, err := e.keywords(p)
	if err != nil {
		return nil, err
	}
	s := new(openapi3.Schema)
	text, err := json.Marshal(keywords)
	if err == nil {
		err = s.UnmarshalJSON(text)
	}
	if err != nil {
		return nil, p.errorf("%s", syntax.Printable(syntax.Brief(err.Error(), 200)))
	}
	for _, name := range s.Type.Slice() {
		if !slices.Contains(typeNames, name) {
			return nil, p.errorf("unknown type %s; there are %s", quote(name), quoteSome(typeNames))
		}
	}
	return s, nil
}

var typeNames = []string{
	openapi3.TypeObject, openapi3.TypeArray, openapi3.TypeString, openapi3.TypeNumber, openapi3.TypeInteger, openapi3.TypeBoolean, openapi3.TypeNull,
}
