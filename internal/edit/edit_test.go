package edit

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

func path(text string) field.Path { return field.Scan(&syntax.Cursor{Text: text}) }

// show returns JSON, or the cause of a bad value.
func show(v semantics.Value) string {
	text, err := v.AppendJSON(nil, true)
	if err != nil {
		return "bad: " + err.Error()
	}
	return string(text)
}

func write(target string, row, value semantics.Value, a *arena.Arena) semantics.Value {
	t := NewTarget(path(target))
	return t.Write(row, value, a)
}

func keep(paths string, row semantics.Value, a *arena.Arena) semantics.Value {
	var parsed []field.Path
	for text := range strings.FieldsSeq(paths) {
		parsed = append(parsed, path(text))
	}
	return NewKeeper(parsed).Keep(row, a)
}

// open returns at most so many rows.
func open(text string, row semantics.Value, most int) (rows []string) {
	p := path(text)
	size, _ := row.Size()
	NewOpener(p, func(v semantics.Value, _ int) bool {
		rows = append(rows, show(v))
		return len(rows) < most
	}).Open(row, row.Key(p.Keys()[0]), size, new(arena.Arena))
	return rows
}

func TestSet(t *testing.T) {
	for _, k := range [][3]string{
		{"a", `{"a":1,"b":1.50,"a.x":3,"a":2}`, `{"a":9,"b":1.50}`},
		{`["a"]`, `{"a.x":3}`, `{"a.x":3,"a":9}`},
		{"a.b", `{"a.b":1,"a":{"c":2,"b.x":3},"a.b.c":4}`, `{"a":{"c":2,"b":9}}`},
		{"a.b.c", `{"a":null,"a.b":{"c":1,"d":2}}`, `{"a":{"b":{"c":9}},"a.b":{"d":2}}`},
		{"a.b", `{"a":[]}`, "bad: a is an array, so it cannot be given a key"},
		{"a.b.c", `{"a":{"b":true}}`, "bad: a.b is"},
	} {
		got := show(write(k[0], semantics.Raw(k[1]), semantics.Int(9), new(arena.Arena)))
		assert.True(t, strings.HasPrefix(got, k[2]), "%s in %s gives %s", k[0], k[1], got)
	}
	target := NewTarget(path("a.b"))
	target.Overwrites = true
	assert.Equal(t, `{"a":{"b":9}}`, show(target.Write(semantics.Raw(`{"a":5}`), semantics.Int(9), new(arena.Arena))))
}

func TestDrop(t *testing.T) {
	for _, k := range [][3]string{
		{"a", `{"a":1,"a.b":2,"ab":3,"a":4}`, `{"ab":3}`},
		{"a.b", `{"a":[{"b":1,"c":2},[{"b.x":3}],4],"a.b":5}`, `{"a":[{"c":2},[{}],4]}`},
		{"a.b", `{"a":"\/"}`, `{"a":"\/"}`},
		{"a.b", `{"a":{"b":"secret"},"a":{"c":1}}`, `{"a":{"c":1}}`},
		{"a.b", `{"a":{"b":"secret"},"a":1}`, `{"a":1}`},
		{"x.a.b", `{"x":{"a":{"b":"secret"},"a":null}}`, `{"x":{"a":null}}`},
		{"a[-1]", `{"a":[1,2,3]}`, `{"a":[1,2]}`},
		{"a[1].b", `{"a":[{"b":1},{"b":2}]}`, `{"a":[{"b":1},{}]}`},
		{"a[5]", `{"a":[1]}`, `{"a":[1]}`},
		{`["a.b"]`, `{"a":{"b":1},"a.b":2}`, `{"a":{"b":1}}`},
	} {
		assert.Equal(t, k[2], show(write(k[0], semantics.Raw(k[1]), semantics.Value{}, new(arena.Arena))), k)
	}
}

func TestKeep(t *testing.T) {
	for _, k := range [][3]string{
		{"c a", `{"a":1,"b":2,"a.x":3,"c":null,"ab":4}`, `{"a":1,"a.x":3,"c":null}`},
		{"a.b", `{"a":{"c":1},"a.b":2}`, `{"a.b":2}`},
		{"a.b", `{"a":[{"b":1,"c":2},{"c":3},4,[{"b":5}]]}`, `{"a":[{"b":1},{},[{"b":5}]]}`},
		{"a[0] a[-1].b", `{"a":[1,2,{"b":3,"c":4}]}`, `{"a":[1,{"b":3}]}`},
		{"a.b", `{"a":{"b":1},"a":2}`, `{}`},
		{`["a"]`, `{"a":1,"a.x":2,"a":3}`, `{"a":3}`},
	} {
		assert.Equal(t, k[2], show(keep(k[0], semantics.Raw(k[1]), new(arena.Arena))), k)
	}
	keeper := NewKeeper([]field.Path{path("a")})
	keeper.OnlyNested = true
	assert.Equal(t, `{"a":1}`, show(keeper.Keep(semantics.Raw(`{"a":1,"a.x":2}`), new(arena.Arena))))
}

func TestKeepFindsARepeatedKeyAmongMany(t *testing.T) {
	var members string
	for n := range 40 {
		members += `"a.` + strings.Repeat("x", n) + `":0,`
	}
	got := keep("a", semantics.Raw(`{`+members+`"a":1,"a":2}`), new(arena.Arena))
	assert.Equal(t, `{`+members+`"a":2}`, show(got))
}

func TestOpen(t *testing.T) {
	for _, k := range [][3]string{
		{"a", `{"a":[1,null,[2]],"z":0}`, `{"a":1,"z":0} {"a":null,"z":0} {"a":[2],"z":0}`},
		{"a", `{"a":5}`, `{"a":5}`},
		{"a", `{"a":null}`, ``},
		{"a", `{"a":[]}`, ``},
		{"a", `{}`, ``},
		{"a.b", `{"a":[{"b":[1,2],"c":0},3,{"b":4}]}`, `{"a":{"b":1,"c":0}} {"a":{"b":2,"c":0}} {"a":{"b":4}}`},
		{"a.b", `{"a":{"c":1},"a.b":[1]}`, `{"a":{"c":1},"a.b":1}`},
	} {
		assert.Equal(t, k[2], strings.Join(open(k[0], semantics.Raw(k[1]), 9), " "), k)
	}
	large := semantics.Raw(`{"a":[` + strings.Repeat("1,", 1000) + `1],"z":0}`)
	assert.Equal(t, []string{`{"a":1,"z":0}`, `{"a":1,"z":0}`}, open("a", large, 2))
}

func TestOpenGoesOnAfterABadItem(t *testing.T) {
	rows := open("a", semantics.Of(map[string]any{"a": []any{make(chan int), 2}}), 9)
	require.Len(t, rows, 2)
	assert.Contains(t, rows[0], "bad")
	assert.Equal(t, `{"a":2}`, rows[1])
}

func TestACycleOrAFullArenaMakesTheRowBad(t *testing.T) {
	cycle := []any{nil}
	cycle[0] = cycle
	row := semantics.Of(map[string]any{"a": cycle})
	assert.Equal(t, semantics.ErrTooDeep, write("a.b", row, semantics.Value{}, new(arena.Arena)).Fault())
	assert.Equal(t, semantics.ErrTooDeep, keep("a.b", row, new(arena.Arena)).Fault())
	assert.Equal(t, []string{show(semantics.Faulty(semantics.ErrTooDeep))}, open("a.b", row, 9))

	row = semantics.Raw(`{"a":[` + strings.Repeat(`{"b":1},`, 1000) + `1]}`)
	small := semantics.Limit{Bytes: 1000}
	assert.Equal(t, semantics.ErrTooLarge, write("a.b", row, semantics.Value{}, &arena.Arena{Limit: small}).Fault())
	assert.Equal(t, semantics.ErrTooLarge, keep("a.b", row, &arena.Arena{Limit: small}).Fault())
}
