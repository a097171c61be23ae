package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A place is a value in a document, with its path for errors. Where there is nothing, the value is nil.
type place struct {
	value  any
	parent *place
	key    string
}

var (
	pointerEscape   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescape = strings.NewReplacer("~1", "/", "~0", "~")
)

func (p *place) object() map[string]any {
	object, _ := p.value.(map[string]any)
	return object
}

func (p *place) array() []any {
	array, _ := p.value.([]any)
	return array
}

// text returns the value as a string, even if YAML has made a number of an unquoted version or id.
func (p *place) text() string {
	if p.value == nil {
		return ""
	}
	return fmt.Sprint(p.value)
}

func (p *place) keys() []string { return slices.Sorted(maps.Keys(p.object())) }

func (p *place) has(key string) bool { return p.object()[key] != nil }

func (p *place) child(key string) *place {
	child := &place{value: p.object()[key], parent: p, key: key}
	if i, err := strconv.ParseUint(key, 10, 31); err == nil && int(i) < len(p.array()) {
		child.value = p.array()[i]
	}
	return child
}

// errorf returns an error that names the place by its JSON Pointer.
func (p *place) errorf(format string, args ...any) error {
	var keys []string
	for ; p.parent != nil; p = p.parent {
		keys = append(keys, pointerEscape.Replace(p.key))
	}
	slices.Reverse(keys)
	return fmt.Errorf("at %s: %w", quote("#/"+strings.Join(keys, "/")), fmt.Errorf(format, args...))
}
