package schema

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// A node is one schema in a document, with the keywords that are modelled.
type node struct {
	id       int
	never    bool
	kinds    []string // from "type"; nil allows all
	enum     [][]semantics.Value
	format   string
	nullable bool

	items, rest *node
	properties  map[string]*node
	required    []string

	allOf []*node   // "$ref" too
	anyOf [][]*node // "oneOf" too
}

// A document reads the nodes that its root leads to, each once.
type document struct {
	root    any
	nodes   map[string]*node // by JSON Pointer
	pending []func() error
	// Before draft 2019-09, the keywords beside a "$ref" mean nothing.
	refStandsAlone bool
}

var (
	typeNames       = []string{"null", "boolean", "number", "integer", "string", "array", "object"}
	pointerEscape   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescape = strings.NewReplacer("~1", "/", "~0", "~")
)

func readDocument(data []byte) (*node, error) {
	text, problem := jsontext.Check(strings.TrimPrefix(string(data), "\uFEFF"))
	if problem != "" {
		return nil, errors.New(problem)
	}
	d := &document{nodes: map[string]*node{}}
	d.root, _ = semantics.Raw(text).Any() // raw text has no faults
	if object, ok := d.root.(map[string]any); ok {
		dialect, _ := object["$schema"].(string)
		d.refStandsAlone = strings.Contains(dialect, "/draft-0")
	}
	root := d.node("#", d.root)
	for ; len(d.pending) > 0; d.pending = d.pending[1:] {
		if err := d.pending[0](); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// node returns the node at a pointer. It is filled in later, so that references may form cycles.
func (d *document) node(pointer string, value any) *node {
	n := d.nodes[pointer]
	if n == nil {
		n = &node{id: len(d.nodes)}
		d.nodes[pointer] = n
		d.pending = append(d.pending, func() error {
			if err := d.fill(n, pointer, value); err != nil {
				return fmt.Errorf("at %.200q: %w", pointer, err)
			}
			return nil
		})
	}
	return n
}

// A reader takes the keywords of one schema, and remembers the first that is malformed.
type reader struct {
	*document
	pointer  string
	keywords map[string]any
	err      error
}

func keyword[T any](r *reader, name, wanted string) (value T, ok bool) {
	given, present := r.keywords[name]
	value, ok = given.(T)
	if present && !ok && r.err == nil {
		r.err = fmt.Errorf("%q must be %s, not %s", name, wanted, semantics.Of(given).Describe())
	}
	return value, ok
}

func (r *reader) child(value any, keys ...string) *node {
	pointer := r.pointer
	for _, key := range keys {
		pointer += "/" + pointerEscape.Replace(key)
	}
	return r.node(pointer, value)
}

func (r *reader) has(name string) bool {
	_, ok := r.keywords[name]
	return ok
}

func (r *reader) list(name string) (nodes []*node) {
	values, _ := keyword[[]any](r, name, "an array")
	for i, value := range values {
		nodes = append(nodes, r.child(value, name, strconv.Itoa(i)))
	}
	return nodes
}

func (d *document) fill(n *node, pointer string, value any) error {
	keywords, isObject := value.(map[string]any)
	if allows, isBool := value.(bool); isBool {
		n.never = !allows
		return nil
	} else if !isObject {
		return fmt.Errorf("a schema is an object or a boolean, not %s", semantics.Of(value).Describe())
	}
	r := &reader{document: d, pointer: pointer, keywords: keywords}
	n.nullable, _ = keyword[bool](r, "nullable", "a boolean")
	if ref, ok := keyword[string](r, "$ref", "a string"); ok {
		target, err := d.resolve(ref, pointer)
		n.allOf = append(n.allOf, target)
		if err != nil || d.refStandsAlone {
			return err
		}
	}
	n.allOf = append(n.allOf, r.list("allOf")...)
	for _, name := range []string{"anyOf", "oneOf"} {
		if choices := r.list(name); choices != nil {
			n.anyOf = append(n.anyOf, choices)
		}
	}
	r.scalars(n)
	r.containers(n)
	return r.err
}

func (r *reader) scalars(n *node) {
	names, isList := r.keywords["type"].([]any)
	if !isList && r.has("type") {
		names = []any{r.keywords["type"]}
	}
	for _, given := range names {
		name, _ := given.(string)
		n.kinds = append(n.kinds, name)
		if !slices.Contains(typeNames, name) {
			r.err = fmt.Errorf(`"type" has %s, and takes %s`, semantics.Of(given).Describe(), strings.Join(typeNames, ", "))
		}
	}
	if values, ok := keyword[[]any](r, "enum", "an array"); ok {
		n.enum = append(n.enum, slices.Collect(semantics.Of(values).Elements))
	}
	if r.has("const") {
		n.enum = append(n.enum, []semantics.Value{semantics.Of(r.keywords["const"])})
	}
	n.format, _ = keyword[string](r, "format", "a string")
	if n.format == "" && r.keywords["$comment"] == maybeTime {
		n.format = maybeTime
	}
}

func (r *reader) containers(n *node) {
	// Beside prefixItems or patternProperties, which are not modelled, these two apply only to what is left over.
	if _, isTuple := r.keywords["items"].([]any); r.has("items") && !isTuple && !r.has("prefixItems") {
		n.items = r.child(r.keywords["items"], "items")
	}
	if r.has("patternProperties") {
		n.rest = r.node("anything", true)
	} else if r.has("additionalProperties") {
		n.rest = r.child(r.keywords["additionalProperties"], "additionalProperties")
	}
	properties, _ := keyword[map[string]any](r, "properties", "an object")
	n.properties = make(map[string]*node, len(properties))
	for key := range semantics.Of(properties).Members {
		n.properties[key] = r.child(properties[key], "properties", key)
	}
	required, _ := r.keywords["required"].([]any) // old drafts have a boolean here
	for _, key := range required {
		if key, ok := key.(string); ok {
			n.required = append(n.required, key)
		}
	}
}

// resolve follows a JSON Pointer into the document. Any other reference allows anything, and is never fetched.
func (d *document) resolve(ref, from string) (*node, error) {
	pointer, err := url.PathUnescape(ref)
	if _, isEmbedded := d.at(from); err != nil || isEmbedded || pointer != "#" && !strings.HasPrefix(pointer, "#/") {
		return d.node("anything", true), nil
	}
	target, _ := d.at(pointer)
	if target == nil {
		return nil, fmt.Errorf(`"$ref" is %.200q, where the document has nothing`, ref)
	}
	return d.node(pointer, target), nil
}

// at returns the value at a pointer, and whether it lies in a part with an
// "$id" of its own, whose references start from there.
func (d *document) at(pointer string) (value any, isEmbedded bool) {
	value = d.root
	for _, key := range strings.Split(pointer, "/")[1:] {
		object, _ := value.(map[string]any)
		array, _ := value.([]any)
		value = object[pointerUnescape.Replace(key)]
		if i, err := strconv.ParseUint(key, 10, 31); err == nil && int(i) < len(array) {
			value = array[i]
		}
		id := cmp.Or(semantics.Of(value).Key("$id").Str(), semantics.Of(value).Key("id").Str()) // draft 4 has no "$"
		isEmbedded = isEmbedded || id != "" && id[0] != '#'
	}
	return value, isEmbedded
}
