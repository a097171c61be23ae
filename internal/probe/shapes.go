package probe

import "github.com/winnow/winnow/semantics"

// Shapes is a set of classes of scalars that their JSON text tells apart at a glance. Numbers are one class.
// Strings that begin with a digit have one for each width, and other strings are hashed to the rest.
type Shapes uint64

const (
	otherShape  Shapes = 1 << 63 // null, booleans and objects
	numberShape Shapes = 1 << 62

	// StringShapes has the classes of all strings.
	StringShapes = numberShape - 1
)

// ShapeOf returns the class of a value that is not an array.
func ShapeOf(v semantics.Value) Shapes {
	switch text := v.Str(); {
	case v.Kind() == semantics.KindNumber:
		return numberShape
	case v.Kind() != semantics.KindString:
		return otherShape
	case text == "":
		return stringShape('"', 0)
	default:
		return stringShape(text[0], len(text))
	}
}

// shapeOfText is ShapeOf for JSON text. An array has no class.
func shapeOfText(text string) Shapes {
	switch first := text[0]; {
	case first == '"':
		return stringShape(text[1], len(text)-len(`""`))
	case first <= '9':
		return numberShape
	case first == '[':
		return 0
	}
	return otherShape
}

func stringShape(first byte, length int) Shapes {
	if first-'0' <= 9 {
		return 1 << min(uint(length), 29)
	}
	return 1 << (30 + (uint(length)+uint(first))%32)
}
