package docs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

func TestPagingByKey(t *testing.T) {
	ctx, active, token := t.Context(), winnow.Eq("active", true), ""
	users := []winnow.Row{{"id": 1, "name": "Bo", "active": true}, {"id": 2, "name": "Al", "active": true}, {"id": 3}}

	rows, next, err := winnow.From(users).Where(active).Sort("name").Scroll(ctx, "id", token, 20)

	require.NoError(t, err)
	assert.Equal(t, []winnow.Row{users[1], users[0]}, rows)
	assert.Empty(t, next)
}

func TestStructsInAndOut(t *testing.T) {
	type User struct {
		ID   int    `json:"id"`
		Name string `json:"name"`
		Age  int    `json:"age"`
	}
	ctx, token, users := t.Context(), "", []User{{1, "Bo", 17}, {2, "Al", 18}}

	adults := winnow.From(users).Where(winnow.FuncOf(func(u User) bool { return u.Age >= 18 }))
	page, next, err := winnow.ScrollOf[User](ctx, adults.Sort("name"), "id", token, 20)

	require.NoError(t, err)
	assert.Equal(t, users[1:], page)
	assert.Empty(t, next)
}
