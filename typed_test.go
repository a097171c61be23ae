package winnow_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

type member struct {
	ID    int64         `json:"id"`
	Team  string        `json:"team"`
	Pets  []pet         `json:"pets"`
	Idle  time.Duration `json:"idle"`
	token string
}

type pet struct{ Legs int }

var members = []member{{ID: 1<<60 + 1, Team: "a", token: "x"}, {ID: 2, Team: "b", Pets: []pet{{4}}, token: "y"}, {ID: 3, Team: "a", token: "z"}}

type shouter struct{ Word string }

func (shouter) MarshalJSON() ([]byte, error) { return []byte(`{"shout":1}`), nil }

func TestFuncOfGetsTheStruct(t *testing.T) {
	isFirst := winnow.FuncOf(func(m member) bool { return m.ID == 1<<60+1 })
	hasToken := winnow.FuncOf(func(m member) bool { return m.token != "" })
	for i, k := range []struct {
		q    winnow.Query
		cond winnow.Cond
		want int
	}{
		{winnow.From(members), hasToken, 3},
		{winnow.NewIndex([]*member{&members[0]}).Query(), hasToken, 1},
		{winnow.From(members), winnow.FuncOf(func(m *member) bool { return m == &members[1] }), 1},
		{winnow.From(members), winnow.Any("pets", winnow.FuncOf(func(p pet) bool { return p.Legs == 4 })), 1},
		{winnow.From(members), winnow.FuncOf(func(row winnow.Row) bool { return row["team"] == "a" }), 2},
		{winnow.From(members).Expose("id"), isFirst, 1},
		{winnow.From(members).Expose("id"), winnow.FuncOf(func(m member) bool { return m.token+m.Team != "" }), 0},
		{winnow.FromBytes([]byte(`{"id":1152921504606846977} {"id":1152921504606846976}`)), isFirst, 1},
	} {
		n, err := k.q.Where(k.cond).Count(t.Context())
		require.NoError(t, err, i)
		assert.Equal(t, k.want, n, i)
	}
	for want, q := range map[string]winnow.Query{
		`line 1`:          winnow.FromBytes([]byte(`{"id":"one"}`)).Where(isFirst),
		"is in seconds":   winnow.FromBytes([]byte(`{"d":"1s"}`)).Set("idle", "duration(d)").Where(isFirst),
		"has no function": winnow.From(members).Where(winnow.FuncOf[member](nil)),
		"UnmarshalJSON":   winnow.From([]shouter{{}}).Where(winnow.FuncOf(func(shouter) bool { return true })),
	} {
		_, err := q.Count(t.Context())
		assert.ErrorContains(t, err, want)
	}
}

func TestFuncOfAllocatesNothingForARow(t *testing.T) {
	q := winnow.From(make([]member, 1000)).Where(winnow.FuncOf(func(m member) bool { return m.ID > 0 }))
	assert.Less(t, testing.AllocsPerRun(1, func() { _, _ = q.Count(t.Context()) }), 200.0)
}

func TestTypedTerminalsGiveWhatCollectDoes(t *testing.T) {
	ctx := t.Context()
	for _, q := range []winnow.Query{winnow.From(members), winnow.NewIndex(members).Query(), winnow.From(members).Expose("id", "team"), winnow.FromBytes([]byte(`{"id":3,"team":"a"} {"id":2,"team":"b"} {"id":4,"team":"a"}`))} {
		q = q.Sort("id")
		want, err := winnow.Collect[member](ctx, q)
		require.NoError(t, err)
		require.Len(t, want, 3)

		var iterated []member
		for m, err := range winnow.IterOf[member](ctx, q) {
			require.NoError(t, err)
			iterated = append(iterated, m)
		}
		assert.Equal(t, want, iterated)

		first, token, err := winnow.ScrollOf[member](ctx, q, "id", "", 2)
		require.NoError(t, err)
		second, _, err := winnow.ScrollOf[member](ctx, q, "id", token, 2)
		require.NoError(t, err)
		assert.Equal(t, want, append(first, second...))

		pages := winnow.PaginateOf[member](q, 2)
		first, _ = pages.Page(ctx, 1)
		second, _ = pages.Next(ctx)
		again, err := pages.Prev(ctx)
		pages.Close()
		require.NoError(t, err)
		assert.Equal(t, [][]member{want[:2], want[2:], want[:2]}, [][]member{first, second, again})

		groups, err := winnow.GroupsOf[member](ctx, q.GroupBy("team"))
		require.NoError(t, err)
		assert.Equal(t, []winnow.GroupOf[member]{{Key: []any{"b"}, Rows: want[:1]}, {Key: []any{"a"}, Rows: want[1:]}}, groups)
	}
}

func TestARowThatDoesNotFitItsTypeIsBadInEveryTerminal(t *testing.T) {
	q := winnow.FromBytes([]byte(`{"id":1,"team":5} {"id":2} {"id":3}`))
	_, _, err := winnow.ScrollOf[member](t.Context(), q, "id", "", 2)
	assert.ErrorAs(t, err, new(*winnow.RowError))
	_, err = winnow.GroupsOf[member](t.Context(), q.GroupBy("id"))
	assert.ErrorAs(t, err, new(*winnow.RowError))
	page, err := winnow.PaginateOf[member](q.SkipBadRows(), 2).Page(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, []member{{ID: 2}, {ID: 3}}, page)
	_, err = winnow.PaginateOf[member](q.Select("id as other"), 2).Page(t.Context(), 1)
	assert.ErrorContains(t, err, "fits no field")
}
