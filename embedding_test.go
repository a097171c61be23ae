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

func listUsers[User any](users []User) http.HandlerFunc {
	public := []string{"name", "age", "address.city"}
	allow := winnow.Allow(public...)

	return func(w http.ResponseWriter, r *http.Request) {
		if len(r.URL.RawQuery) > 4096 { // parsing takes no context, so bound its input
			http.Error(w, "the query is too long", http.StatusRequestURITooLong)
			return
		}
		params, err := url.ParseQuery(r.URL.RawQuery) // r.URL.Query would drop a malformed filter
		filter := winnow.And()
		if err == nil && params.Get("filter") != "" {
			filter, err = winnow.ParseCond(params.Get("filter"), allow)
		}
		order, sortErr := winnow.ParseSort(params.Get("sort"), allow)
		if err = errors.Join(err, sortErr); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}

		ctx, cancel := context.WithTimeout(r.Context(), time.Second)
		defer cancel()
		rows, err := winnow.From(users).
			Where(winnow.Ne("deleted", true)). // the host's own filter comes first
			Where(filter).
			Apply(order).
			Limit(100).
			Select(public...). // Allow guards the query, and Select the result
			MaxHeldBytes(16 << 20).
			Rows(ctx)

		_, refused := errors.AsType[*winnow.QueryError](err)
		_, badRow := errors.AsType[*winnow.RowError](err)
		switch {
		case refused: // for structs, a filter that does not fit their type
			http.Error(w, err.Error(), http.StatusBadRequest)
		case badRow || errors.Is(err, winnow.ErrMaxHeldBytes):
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		case err != nil:
			http.Error(w, "the query did not finish", http.StatusServiceUnavailable)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(rows) // it fails if the client has gone
		}
	}
}

func TestTheHandlerInTheDocs(t *testing.T) {
	server := httptest.NewServer(listUsers([]winnow.Row{
		{"name": "Eve", "age": "41", "deleted": true},
		{"name": "Ada", "age": 36, "password": "a", "address": winnow.Row{"city": "London", "street": "St James's"}},
		{"name": "Grace", "age": 45, "password": "b"},
	}))
	defer server.Close()
	const ada, grace = `{"address.city":"London","age":36,"name":"Ada"}`, `{"age":45,"name":"Grace"}`
	for _, c := range []struct {
		query  string
		status int
		body   string
	}{
		{"", 200, "[" + ada + "," + grace + "]"},
		{"filter=age+>+30&sort=age+desc", 200, "[" + grace + "," + ada + "]"},
		{"filter=age+>+99", 200, "[]"},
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
		Name    string `json:"name"`
		Age     int    `json:"age"`
		Deleted bool   `json:"deleted"`
		Address struct {
			City string `json:"city"`
		} `json:"address"`
	}
	handler := listUsers([]user{{Name: "Ada", Age: 36}})
	for _, c := range []struct {
		query  string
		status int
		body   string
	}{
		{"filter=age+>+30", 200, `[{"address.city":"","age":36,"name":"Ada"}]`},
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
