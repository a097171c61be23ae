package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/winnow/winnow/internal/syntax"
)

// decode returns the JSON value that a JSON or YAML text spells.
func decode(text []byte) (value any, err error) {
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, err
	}
	// The YAML parser refuses some JSON, such as an escaped surrogate pair.
	if json.Valid(text) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		err = decoder.Decode(&value)
		return value, err
	}
	value, err = decodeYAML(text)
	if err != nil {
		return nil, fmt.Errorf("the document cannot be read as JSON or YAML: %s", syntax.Printable(syntax.Brief(err.Error(), 300)))
	}
	return value, nil
}

func decodeYAML(text []byte) (value any, err error) {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil || root.IsZero() {
		return nil, err
	}
	if limit := 1<<20 + 16*len(text); expandedSize(&root, limit, map[*yaml.Node]int{}) == limit {
		return nil, errors.New("its aliases expand too far")
	}
	retag(&root)
	err = root.Load(&value, yaml.WithV3Defaults(), yaml.WithUniqueKeys(false))
	return value, err
}

// expandedSize measures a node with its aliases written out, up to most.
// The parser's own limit counts nodes, and so misses aliases of long strings.
func expandedSize(n *yaml.Node, limit int, anchored map[*yaml.Node]int) int {
	if n.Kind == yaml.AliasNode {
		return anchored[n.Alias] // an anchor comes before its aliases, and the parser refuses a cycle
	}
	size := 1 + len(n.Value)
	for _, child := range n.Content {
		size = min(size+expandedSize(child, limit, anchored), limit)
	}
	if n.Anchor != "" {
		anchored[n] = size
	}
	return size
}
