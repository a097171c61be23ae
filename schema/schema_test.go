package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func listing(s Schema) string {
	var lines []string
	for path, field := range s.Paths() {
		if field.IsOptional() {
			path += "?"
		}
		lines = append(lines, path+" "+field.String())
	}
	return strings.Join(lines, "; ")
}

// offence returns why s does not allow some JSON, or "".
func offence(s Schema, text string) string {
	if o := s.field().Validate(semantics.Raw(text)); o != nil {
		return fmt.Sprint(o.Path(), ": ", o.Cause())
	}
	return ""
}

func TestPaths(t *testing.T) {
	s := Object(Fields{
		"0":    Enum[any]("a", 1, nil),
		"list": Array(Array(Object(Fields{"a.b": Time().Optional()}))).Nullable(),
		"pet":  Union(Object(Fields{"name": String(), "barks": Bool()}), Object(Fields{"name": Null()})),
	})
	assert.Equal(t, `["0"] 1 | "a" | null; list array of array of object | null; list["a.b"]? time; pet object; pet.barks? boolean; pet.name string | null`, listing(s))
	for range s.Paths() {
		break // must not go on
	}
}

type base struct {
	ID int64 `json:"id,string"`
}

type tree struct {
	*base
	Name     string `json:"name,omitempty"`
	At       time.Time
	Addr     netip.Addr
	Blob     []byte
	Raw      json.RawMessage
	Score    *float32
	Pair     [2]uint8
	Labels   map[string]bool
	Children []*tree
	Hidden   int `json:"-"`
}

func TestOf(t *testing.T) {
	s := Of[tree]()
	assert.Equal(t, `Addr string; At time; Blob string | null; Children array of (object | null) | null; Labels object | null; `+
		`Pair array of integer; Raw any; Score number | null; id? string; name? string`, listing(s))
	text, err := json.Marshal(tree{Children: []*tree{nil, {base: &base{1}, Name: "x", Blob: []byte{1}}}})
	require.NoError(t, err)
	assert.Empty(t, offence(s, string(text)))
	assert.Equal(t, `Children[1].name: the schema has string, not the number 7`, offence(s, strings.Replace(string(text), `"x"`, "7", 1)))

	type loop *loop
	type nest []nest
	assert.Equal(t, "any", Of[loop]().String())
	assert.Empty(t, offence(Of[nest](), "[[[],null]]"))
}

func infer(t *testing.T, rows ...string) Schema {
	raw := make([]json.RawMessage, len(rows))
	for i, row := range rows {
		raw[i] = json.RawMessage(row)
	}
	s, err := Infer(raw)
	require.NoError(t, err)
	for _, row := range rows {
		require.Empty(t, offence(s, row))
	}
	return s
}

func TestInfer(t *testing.T) {
	assert.Equal(t, `at time; epoch? string | time; items? array of object; items.n number; items.s? string; level string; mixed string | time; none any; v number | null`,
		listing(infer(t,
			`{"level":"info","at":"2026-03-01T12:00:00Z","v":1,"mixed":"2026-03-01","none":null,"epoch":"1772366400"}`,
			`{"level":"info","at":"01/Mar/2026:12:00:00 +0100","v":null,"mixed":"never","none":null,"items":[{"n":1},{"n":2,"s":"x"}]}`,
		)))
	assert.Empty(t, offence(infer(t, `{"a":[],"b":{}}`), `{"a":[1],"b":{"c":1}}`), "nothing is known of what was empty")

	_, err := Infer([]any{})
	require.ErrorContains(t, err, "no rows")
	_, err = Infer([]any{map[string]any{}, 1})
	require.ErrorContains(t, err, "row 2: a row must be an object")
	_, err = Infer([]any{map[string]any{"c": make(chan int)}})
	require.ErrorContains(t, err, "row 1: chan int has no JSON form")
	_, err = Infer([]byte("{}"))
	require.ErrorContains(t, err, "use InferFrom")
	_, err = InferFrom(func(yield func(any, error) bool) { yield(nil, errors.ErrUnsupported) })
	require.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestInferListsNoKeyThatJSONCannotStore(t *testing.T) {
	inferred, err := Infer([]map[string]any{{"n": 1, "k\xe9": 1, "k\xe8": 1}})
	require.NoError(t, err)
	assert.Equal(t, "n number", listing(inferred))
}

func TestInferStaysSmallWhenKeysAreIDs(t *testing.T) {
	word := func(n int) string {
		return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(n))
	}
	for _, c := range []struct {
		row  func(i int) string
		want string
	}{
		{func(i int) string { return fmt.Sprintf(`{"users":{"%d":{"n":1}}}`, i) }, `users object`},
		{func(i int) string { return fmt.Sprintf(`{"n":1,"_%s":{"n":1}}`, word(i)) }, `n number`},
		{func(i int) string { return fmt.Sprintf(`{"_%s":{"_%s":{"_%s":1}}}`, word(i%50), word(i/50), word(i)) }, ""},
	} {
		rows := make([]string, 30_000)
		for i := range rows {
			rows[i] = c.row(i)
		}
		s := infer(t, rows...)
		stored, err := json.Marshal(s)
		require.NoError(t, err)
		assert.Less(t, len(stored), 2<<20)
		if c.want != "" {
			assert.Equal(t, c.want, listing(s))
			assert.Less(t, len(stored), 500)
			assert.Contains(t, offence(s, strings.Replace(c.row(99_999), `{"n":1}`, `{"n":true}`, 1)), "the schema has number", "their values keep a type")
		}
	}
	wide := `{"n":1`
	for i := range 600 {
		wide += `,"_` + word(i) + `":1`
	}
	assert.Equal(t, 600, strings.Count(listing(infer(t, wide+"}", wide+"}", wide+"}", wide+"}", wide+`,"z":1}`)), ";"), "a wide row keeps its fields")
	infer(t, strings.Repeat(`{"a":`, 500)+"1"+strings.Repeat("}", 500))
}
