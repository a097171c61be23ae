package semantics

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/jsontext"
)

func TestAnyCopiesBorrowedKeys(t *testing.T) {
	buffer := []byte(`{"a":1}`)
	text := jsontext.AsString(buffer)
	record, _ := Record([]Value{BorrowedString(text[2:3]), Float(1)}).Any()
	overlay, _ := Overlay([]Value{Raw(text), String("b"), {}}, false).Any()
	clear(buffer)
	assert.Equal(t, map[string]any{"a": 1.0}, record)
	assert.Equal(t, map[string]any{"a": 1.0}, overlay)
}

func TestOverlayParts(t *testing.T) {
	given := []Value{Raw(`{}`), String("a"), Null()}
	parts, withDotted := Overlay(given, true).OverlayParts()
	assert.Equal(t, given, parts)
	assert.True(t, withDotted)
	parts, _ = given[0].OverlayParts()
	assert.Nil(t, parts)
}
