package winnow_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

func listUsers(users winnow.Query) http.HandlerFunc {
	public := users.
		Where(winnow.Ne("deleted", true)). // the host's own steps come before the view
		Expose("id", "name", "age", "address.city").
		MaxHeldBytes(16 << 20)

	return func(w http.ResponseWriter, r *http.Request) {
		if len(r.URL.RawQuery) > 4096 { // parsing takes no context, so bound its input
			http.Error(w, "the query is too long", http.StatusRequestURITooLong)
			return
		}
		params, err := url.ParseQuery(r.URL.RawQuery) // r.URL.Query would drop a malformed filter
		filter := winnow.And()
		if err == nil && params.Get("filter") != "" {
			filter, err = winnow.ParseCond(params.Get("filter"))
		}
		order, sortErr := winnow.ParseSort(params.Get("sort"))
		if err = errors.Join(err, sortErr); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}

		ctx, cancel := context.WithTimeout(r.Context(), time.Second)
		defer cancel()
		rows, next, err := public.Where(filter).Apply(order).Scroll(ctx, "id", params.Get("after"), 100)

		_, refused := errors.AsType[*winnow.QueryError](err)
		_, badRow := errors.AsType[*winnow.RowError](err)
		switch {
		case refused: // a hidden field, a filter that does not fit the type of the rows, or a bad token
			http.Error(w, err.Error(), http.StatusBadRequest)
		case badRow || errors.Is(err, winnow.ErrMaxHeldBytes):
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		case err != nil:
			http.Error(w, "the query did not finish", http.StatusServiceUnavailable)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(map[string]any{"users": rows, "next": next}) // it fails if the client has gone
		}
	}
}

func TestTheHandlerInTheDocs(t *testing.T) {
	server := httptest.NewServer(listUsers(winnow.From([]winnow.Row{
		{"id": 1, "name": "Eve", "age": "41", "deleted": true},
		{"id": 2, "name": "Ada", "age": 36, "password": "a", "address": winnow.Row{"city": "London", "street": "St James's"}},
		{"id": 3, "name": "Grace", "age": 45, "password": "b"},
	})))
	defer server.Close()
	const ada, grace = `{"address":{"city":"London"},"age":36,"id":2,"name":"Ada"}`, `{"age":45,"id":3,"name":"Grace"}`
	for _, c := range []struct {
		query  string
		status int
		body   string
	}{
		{"", 200, "[" + ada + "," + grace + "]"},
		{"filter=age+>+30&sort=age+desc", 200, "[" + grace + "," + ada + "]"},
		{"filter=age+>+99", 200, `{"next":"","users":[]}`},
		{"after=abc", 400, "the token is not valid"},
		{"filter=password+startswith+'a'", 400, "the field password is not allowed"},
		{"sort=address.street", 400, "the field address.street is not allowed"},
		{"filter=age+>+1+|+count", 400, `expected "and", "or" or the end of the condition`},
		{"filter=name+==+'a;b'", 400, "semicolon"},
		{"filter=age+>+'30'", 422, `row 2: age: cannot order the number 36 against the string "30"`},
		{"filter=" + strings.Repeat("!", 5000), 414, "too long"},
	} {
		response, err := server.Client().Get(server.URL + "?" + c.query)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		assert.Equal(t, c.status, response.StatusCode, c.query)
		assert.Contains(t, string(body), c.body)
	}
}

func TestTheHandlerInTheDocsOverStructs(t *testing.T) {
	type user struct {
		ID      int    `json:"id"`
		Name    string `json:"name"`
		Age     int    `json:"age"`
		Deleted bool   `json:"deleted"`
		Address struct {
			City string `json:"city"`
		} `json:"address"`
	}
	handler := listUsers(winnow.From([]user{{Name: "Ada", Age: 36}}))
	for _, c := range []struct {
		query  string
		status int
		body   string
	}{
		{"filter=age+>+30", 200, `[{"address":{"city":""},"age":36,"id":0,"name":"Ada"}]`},
		{"filter=age+>+'30'", 400, "write it without quotes"},
		{"filter=name.first+==+'Ada'", 400, "unknown field name.first"},
		{"sort=len(age)", 400, "len is given integer"},
	} {
		response := httptest.NewRecorder()
		handler(response, httptest.NewRequest(http.MethodGet, "/users?"+c.query, nil))
		assert.Equal(t, c.status, response.Code, c.query)
		assert.Contains(t, response.Body.String(), c.body)
	}
}

func TestTheHandlerInTheDocsGivesEveryPage(t *testing.T) {
	handler := listUsers(winnow.NewIndex(numberedUsers(250)).Query())
	var page struct {
		Users []struct{ ID int }
		Next  string
	}
	seen := map[int]bool{}
	for _, want := range []int{100, 100, 50} {
		response := httptest.NewRecorder()
		handler(response, httptest.NewRequest(http.MethodGet, "/users?sort=name+desc&after="+page.Next, nil))
		require.NoError(t, json.Unmarshal(response.Body.Bytes(), &page))
		assert.Len(t, page.Users, want)
		for _, user := range page.Users {
			seen[user.ID] = true
		}
	}
	assert.Len(t, seen, 250)
	assert.Empty(t, page.Next)
}
