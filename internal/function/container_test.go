package function

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func init() { hasValueForNull["kind"] = true }

func TestKind(t *testing.T) {
	assertCalls(t, "kind", map[string]string{
		`[null]`: `"null"`, `[true]`: `"boolean"`, `[1]`: `"number"`, `["2026-03-01"]`: `"string"`, `[[1]]`: `"array"`, `[{}]`: `"object"`,
	})
	assert.Equal(t, `"time"`, show(kindName(semantics.Time(time.Unix(0, 0)), nil)))
	assert.Equal(t, "none", show(kindName(semantics.Value{}, nil)))
}

func TestMembersComeByKeyAndOnce(t *testing.T) {
	declared := struct {
		Z []int `json:"b"`
		A any   `json:"B"`
	}{Z: []int{3}}
	for _, object := range []semantics.Value{
		semantics.Raw(`{"b":1,"B":null,"\u0062":[3]}`), semantics.Of(declared), semantics.Of(map[string]any{"b": []any{3}, "B": nil}),
	} {
		for name, want := range map[string]string{
			"keys": `["B","b"]`, "values": `[null,[3]]`, "entries": `[{"key":"B","value":null},{"key":"b","value":[3]}]`,
		} {
			assert.Equal(t, want, show(Named(name).Apply(object, new(arena.Arena))))
		}
	}
}

func TestOnlyAnObjectHasMembers(t *testing.T) {
	assertCalls(t, "keys", map[string]string{`[{}]`: `[]`, `[[{}]]`: "bad: keys takes an object, not an array"})
	assert.Empty(t, boundTo(t, "keys", `[1]`)(nil).Fault().Fix)
	assert.Equal(t, "to convert it, write keys(json(...))", boundTo(t, "keys", `["{}"]`)(nil).Fault().Fix)
}

func TestALongRawObjectIsListedWithinTheLimit(t *testing.T) {
	keys := boundTo(t, "keys", `[{`+strings.Repeat(`"a":1,`, 5000)+`"b":2}]`)
	assert.Equal(t, `["a","b"]`, show(keys(new(arena.Arena))))
	assert.Same(t, semantics.ErrTooLarge, keys(&arena.Arena{Limit: semantics.Limit{Bytes: 2 * semantics.ValueSize}}).Fault())
}
