package openapi

import (
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"
)

var (
	// coreNumber matches the numbers of YAML 1.2's core schema. The parser also takes those of 1.1, such as 1_000 and 0b11.
	coreNumber = regexp.MustCompile(`^([-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|0o[0-7]+|0x[\da-fA-F]+|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	// leadingZeros would make an integer octal, as in YAML 1.1.
	leadingZeros = regexp.MustCompile(`^([-+]?)0+(\d+)$`)
)

// retag makes a document read as YAML 1.2, and turns into strings the scalars that can be nothing else.
func retag(root *yaml.Node) {
	scalars := nodes(root, yaml.ScalarNode, nil)
	for _, mapping := range nodes(root, yaml.MappingNode, nil) {
		retagMembers(mapping)
	}
	for _, n := range scalars {
		switch tag := n.ShortTag(); {
		case tag != "!!int" && tag != "!!float" && tag != "!!timestamp":
		case coreNumber.MatchString(n.Value):
			n.Value = leadingZeros.ReplaceAllString(n.Value, "$1$2")
		default:
			n.Tag = "!!str"
		}
	}
}

// nodes appends the nodes of a kind at or under n. It follows no alias.
func nodes(n *yaml.Node, kind yaml.Kind, found []*yaml.Node) []*yaml.Node {
	if n.Kind == kind {
		found = append(found, n)
	}
	for _, child := range n.Content {
		found = nodes(child, kind, found)
	}
	return found
}

// retagMembers keeps the spelling of keys such as 200, of names, and of the values of a string's enum.
func retagMembers(mapping *yaml.Node) {
	isString := hasOnlyStrings(mapping)
	for pair := range slices.Chunk(mapping.Content, 2) {
		if key := *resolved(pair[0]); key.Kind == yaml.ScalarNode && key.ShortTag() != "!!merge" {
			key.Tag = "!!str"
			pair[0] = &key
		}
		key := pair[0].Value
		if key == "required" || key == "operationId" || isString && (key == "enum" || key == "const") {
			pair[1] = asText(pair[1])
		}
	}
}

// hasOnlyStrings reports whether a mapping is a schema whose type is string, perhaps with null.
func hasOnlyStrings(mapping *yaml.Node) bool {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value != "type" {
			continue
		}
		kind := resolved(pair[1])
		isOther := func(name *yaml.Node) bool { return name.Value != "string" && name.Value != "null" }
		return kind.Value == "string" || kind.Kind == yaml.SequenceNode && !slices.ContainsFunc(kind.Content, isOther)
	}
	return false
}

// asText returns a scalar, or a sequence of them, with strings for numbers and booleans. It
// copies them, since through an alias they may be numbers elsewhere.
func asText(n *yaml.Node) *yaml.Node {
	text := *resolved(n)
	switch {
	case text.Kind == yaml.SequenceNode:
		text.Content = slices.Clone(text.Content)
		for i, item := range text.Content {
			if resolved(item).Kind == yaml.ScalarNode {
				text.Content[i] = asText(item)
			}
		}
	case text.Kind != yaml.ScalarNode || text.ShortTag() == "!!null":
		return n
	default:
		text.Tag = "!!str"
	}
	return &text
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
