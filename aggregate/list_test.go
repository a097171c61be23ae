package aggregate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

func TestLists(t *testing.T) {
	items := []any{2, "2", 2.0, map[string]int{"a": 1}, false, map[string]any{"a": 1.0}}
	checkExamples(t, []example{
		{"over nothing", List("f"), nil, "[]"},
		{"in order", List("f"), items, `[2,"2",2,{"a":1},false,{"a":1}]`},
		{"the first of equals", ListDistinct("f"), items, `[2,"2",{"a":1},false]`},
	})
	text, a := []byte("borrowed"), ListDistinct("f").New()
	a.Add(semantics.BorrowedString(jsontext.AsString(text)))
	clear(text)
	assert.Equal(t, `["borrowed"]`, written(a.Result()))
	assert.NotImplements(t, (*Set)(nil), a, "a Set is not given its items")
}

func TestAListIsNoLargerThanARow(t *testing.T) {
	mebibyte := strings.Repeat("x", 1<<20)
	items := make([]string, arena.DefaultLargest>>20)
	for i := range items {
		items[i] = mebibyte
	}
	assert.Equal(t, len(items)-1, fill(List("f"), items[1:]).Result().Len())
	merged := fill(List("f"), []int{1})
	merged.Merge(travelled(t, List("f"), fill(List("f"), items)))
	merged.Add(semantics.Int(2))
	assert.ErrorContains(t, merged.Result().Fault(), "as large as a row may be")
	assert.Less(t, merged.Size(), 1000, "it lets its items go")
	assert.Equal(t, 1, fill(ListDistinct("f"), items).Result().Len())
	assert.NotNil(t, fill(ListDistinct("f"), []any{items}).Result().Fault(), "nor is the key of one item")
}
