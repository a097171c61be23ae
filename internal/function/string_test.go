package function

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func TestLower(t *testing.T) {
	for json, want := range map[string]string{
		`"get"`: `"get"`, `"getURL"`: `"geturl"`, `""`: `""`, `"ZOË İ Ⱥ ß"`: `"zoë i ⱥ ß"`,
		`5`: "bad: lower takes a string, not the number 5", `[]`: "bad: lower takes a string, not an array",
	} {
		assert.Equal(t, want, call(t, "lower", json), json)
	}
}

func TestLowerKeepsStrayBytes(t *testing.T) {
	assert.Equal(t, "a\xffb\uFFFD", Named("lower").Apply(semantics.String("A\xffB\uFFFD"), new(arena.Arena)).Str())
}

func TestLowerIsRefusedBeforeItPassesTheLimit(t *testing.T) {
	a := &arena.Arena{Limit: semantics.Limit{Bytes: 4}}
	assert.Same(t, semantics.ErrTooLarge, Named("lower").Apply(semantics.String("LONGER"), a).Fault())
	assert.Zero(t, a.Size())
}

func TestLowerCopiesNothingThatIsLowerAlready(t *testing.T) {
	a := new(arena.Arena)
	assert.Equal(t, "zoë\xff", Named("lower").Apply(semantics.String("zoë\xff"), a).Str())
	assert.Zero(t, a.Size())
}
