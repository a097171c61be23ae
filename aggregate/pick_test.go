package aggregate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

func TestFirst(t *testing.T) {
	checkExamples(t, []example{
		{"over nothing", First("f"), nil, "null"},
		{"in order", First("f"), []any{2, 1, 3}, "2"},
		{"false is an item", First("f"), []any{false, true}, "false"},
		{"so is an object", First("f"), []any{map[string]any{"a": []any{"x"}}, 1}, `{"a":["x"]}`},
	})
}

func TestFirstCopiesItsItemAndCountsIt(t *testing.T) {
	text, a := []byte(`{"a":"borrowed"}`), First("f").New()
	empty := a.Size()
	a.Add(semantics.Raw(jsontext.AsString(text)))
	clear(text)
	assert.Equal(t, `{"a":"borrowed"}`, written(a.Result()))
	assert.GreaterOrEqual(t, a.Size(), empty+len(text))
}

func TestLast(t *testing.T) {
	checkExamples(t, []example{
		{"over nothing", Last("f"), nil, "null"},
		{"in order", Last("f"), []any{"a", 3, false}, "false"},
		{"after a long item", Last("f"), []any{strings.Repeat("x", 5000), "b"}, `"b"`},
	})
}

func TestLastReusesItsMemoryButSharesNone(t *testing.T) {
	text, a := []byte(`{"a":"borrowed"}`), Last("f").New()
	item := semantics.Raw(jsontext.AsString(text))
	assert.Zero(t, testing.AllocsPerRun(10, func() { a.Add(item) }))
	clear(text)
	early := a.Result()
	a.Add(semantics.String("overwrites"))
	assert.Equal(t, `{"a":"borrowed"}`, written(early))
}
