package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// A document is decoded but not checked, so that a flaw matters only to the operations that lead to it.
type document struct {
	root *place
	is30 bool
}

func readDocument(text []byte) (*document, error) {
	value, err := decode(text)
	if err != nil {
		return nil, err
	}
	root := &place{value: value}
	switch version := root.child("openapi").text(); {
	case version == "3" || strings.HasPrefix(version+".", "3.0."):
		return &document{root: root, is30: true}, nil
	case strings.HasPrefix(version+".", "3.1.") || strings.HasPrefix(version+".", "3.2."):
		return &document{root: root}, nil
	case version != "":
		return nil, fmt.Errorf("the document has version %s, not 3.0, 3.1 or 3.2", quote(version))
	case root.has("swagger"):
		return nil, errors.New("the document is Swagger 2; convert it to OpenAPI 3")
	}
	return nil, errors.New(`the document has no "openapi" field with its version`)
}

// target returns the place that the $ref of an object names.
func (d *document) target(from *place) (*place, error) {
	ref, isString := from.object()["$ref"].(string)
	if !isString {
		return nil, from.errorf("$ref must be a string")
	}
	pointer, err := url.PathUnescape(ref)
	if err != nil {
		pointer = ref // a percent sign that nobody escaped
	}
	if !strings.HasPrefix(ref, "#") {
		return nil, from.errorf("$ref %s is in another document, which is never read; bundle them into one", quote(ref))
	} else if !strings.HasPrefix(pointer, "#/") {
		return nil, from.errorf(`$ref %s must begin with "#/"`, quote(ref))
	}
	target := d.root
	for key := range strings.SplitSeq(pointer[len("#/"):], "/") {
		target = target.child(pointerUnescape.Replace(key))
		if target.value == nil {
			return nil, from.errorf("$ref %s leads to nothing", quote(ref))
		}
	}
	return target, nil
}

func hasRef(p *place) bool { return p.has("$ref") }

// follow returns the first place on a chain of $refs for which isLink is false.
func (d *document) follow(from *place, isLink func(*place) bool) (end *place, err error) {
	const maxLinks = 100
	var refs []string
	for end = from; isLink(end); {
		ref := end.child("$ref").text()
		if start := slices.Index(refs, ref); start >= 0 {
			return nil, from.errorf("$ref leads into a loop of %s", quoteSome(refs[start:]))
		}
		refs = append(refs, ref)
		if len(refs) > maxLinks {
			return nil, from.errorf("$ref leads through more than %d others", maxLinks)
		}
		end, err = d.target(end)
		if err != nil {
			return nil, err
		}
	}
	return end, nil
}
