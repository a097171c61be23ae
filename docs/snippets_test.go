package docs_test

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/schema"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/httpjson"
	"github.com/winnow/winnow/source/jsonfile"
	"github.com/winnow/winnow/source/openapi"
	"github.com/winnow/winnow/source/redis"
	"github.com/winnow/winnow/source/sqlite"
)

func written(t *testing.T, q winnow.Query) string {
	var out strings.Builder
	require.NoError(t, q.WriteJSON(t.Context(), &out))
	return strings.TrimSpace(out.String())
}

func rowsOf(t *testing.T, s source.Source) string { return written(t, winnow.FromSource(s)) }

func TestLibrary(t *testing.T) {
	ctx, requests := t.Context(), []winnow.Row{{"ms": 200}, {"ms": 5}, {"ms": 900}}
	logs, out := strings.NewReader(`{"ms":200} {"ms":5} {"ms":900}`), new(strings.Builder)

	slow := winnow.From(requests).Where(winnow.Gt("ms", 100)).Sort("ms", winnow.Desc).Limit(10)
	rows, err := slow.Rows(ctx)

	require.NoError(t, err)
	assert.Equal(t, []winnow.Row{requests[2], requests[0]}, rows)

	steps, err := winnow.Parse(`ms > 100 | sort -ms | limit 10`)
	require.NoError(t, err)
	err = winnow.FromJSON(logs).Apply(steps).WriteJSON(ctx, out)

	require.NoError(t, err)
	assert.Equal(t, "{\"ms\":900}\n{\"ms\":200}\n", out.String())
}

func TestFiles(t *testing.T) {
	ctx := t.Context()

	logs := jsonfile.Open([]string{"../examples/cart"}, winnow.CRI())
	failures, err := winnow.FromSource(logs).Where(winnow.Eq("level", "ERROR")).Count(ctx)

	require.NoError(t, err)
	assert.Equal(t, 3, failures)
}

func TestPaging(t *testing.T) {
	ctx, active := t.Context(), winnow.Eq("active", true)
	var users []winnow.Row
	for i := range 82 {
		users = append(users, winnow.Row{"name": fmt.Sprintf("%02d", i), "active": i%2 == 0})
	}

	pages := winnow.From(users).Where(active).Sort("name").Paginate(20)
	defer pages.Close()

	rows, err := pages.Page(ctx, 3)
	require.NoError(t, err)
	total, err := pages.Total(ctx)

	require.NoError(t, err)
	assert.Equal(t, users[80:81], rows)
	assert.Equal(t, 41, total)
}

func TestIndex(t *testing.T) {
	ctx, rows := t.Context(), []winnow.Row{{"level": "error", "latency_ms": 1}, {"level": "info"}, {"level": "error", "latency_ms": 2}}

	index := winnow.NewIndex(rows) // whatever From takes

	slow, err := index.Query().Where(winnow.Eq("level", "error")).Sort("latency_ms", winnow.Desc).Limit(10).Rows(ctx)

	require.NoError(t, err)
	assert.Equal(t, []winnow.Row{rows[2], rows[0]}, slow)
}

func TestSchemas(t *testing.T) {
	r := strings.NewReader("")

	users := schema.Object(schema.Fields{
		"name": schema.String(),
		"age":  schema.Number().Nullable(),
		"role": schema.Enum("admin", "guest").Optional(),
	})
	err := winnow.FromJSON(r).WithSchema(users).Where(winnow.Eq("nmae", "Ada")).Sort("role").Err()
	// step 1 (where): unknown field nmae; did you mean name?

	assert.EqualError(t, err, "step 1 (where): unknown field nmae; did you mean name?")
}

func TestOpenAPI(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"data":[{"name":"Ada"}]}`) }))
	defer server.Close()
	url, document := server.URL, []byte(`{"openapi":"3.1.0","paths":{"/users":{"get":{"operationId":"listUsers","responses":{"200":{"content":
		{"application/json":{"schema":{"properties":{"data":{"type":"array","items":{"properties":{"name":{"type":"string"}}}}}}}}}}}}}}`)

	users, err := openapi.Schema(document, "listUsers", openapi.At("data")) // or "GET /users"
	query := winnow.FromSource(httpjson.Get(url, httpjson.Input(winnow.At("data")))).WithSchema(users)

	require.NoError(t, err)
	assert.Equal(t, `{"name":"Ada"}`, written(t, query))
	assert.ErrorContains(t, query.Sort("nmae").Err(), "did you mean name?")
}

func TestSearch(t *testing.T) {
	ctx, packages := t.Context(), []winnow.Row{{"path": "net/http"}, {"path": "encoding/json"}}

	hits, err := winnow.From(packages).Search("enc json", "path^2", "synopsis").Limit(10).Hits(ctx)

	require.NoError(t, err)
	require.Len(t, hits, 1)
	assert.Equal(t, packages[1], hits[0].Row)
}

func TestTagging(t *testing.T) {
	event := []byte(`{"latency_ms":900,"http":{"status":200}}`)

	tagger, err := winnow.NewTagger(
		winnow.Rule{Tag: "slow", When: winnow.Gt("latency_ms", 500)},
		winnow.Rule{Tag: "failed", When: winnow.Ge("http.status", 500)},
	)
	require.NoError(t, err)
	tags, err := tagger.TagsJSON(event) // or Tags, for a map or a struct

	require.NoError(t, err)
	assert.Equal(t, []string{"slow"}, tags)
}

func database(t *testing.T, script string) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	_, err = db.Exec(script)
	require.NoError(t, err)
	return db
}

func TestPushdown(t *testing.T) {
	ctx, db := t.Context(), database(t, `CREATE TABLE requests (id INTEGER PRIMARY KEY, ms REAL); INSERT INTO requests VALUES (1, 900);
		CREATE INDEX by_ms ON requests (ms)`)

	q := winnow.FromSource(sqlite.Table(db, "requests")).Where(winnow.Gt("ms", 100)).Sort("ms", winnow.Desc).Limit(10)
	p, err := q.PhysicalPlan(ctx)
	fmt.Println(p)

	require.NoError(t, err)
	assert.Contains(t, files(t, pages)["docs/sources.md"], p.String())
	assert.Equal(t, `{"id":1,"ms":900}`, written(t, q))
}

func TestSQLite(t *testing.T) {
	ctx, db := t.Context(), database(t, `CREATE TABLE requests (time TEXT); INSERT INTO requests VALUES ('2026-03-01 12:00:00');
		CREATE TABLE events (doc TEXT); INSERT INTO events VALUES ('{"a":1}')`)

	requests := sqlite.Table(db, "requests", sqlite.UTCTime("time", time.DateTime))
	documents := sqlite.JSONColumn(db, "events", "doc")
	columns, err := sqlite.Schema(ctx, db, "requests") // for WithSchema

	require.NoError(t, err)
	assert.Equal(t, `{"time":"2026-03-01 12:00:00"}`, written(t, winnow.FromSource(requests).WithSchema(columns)))
	assert.Equal(t, `{"a":1}`, rowsOf(t, documents))
}

func TestRedis(t *testing.T) {
	client := goredis.NewClient(&goredis.Options{Addr: miniredis.RunT(t).Addr()})
	t.Cleanup(func() { assert.NoError(t, client.Close()) })
	require.NoError(t, client.Set(t.Context(), "user:1", `{"name":"Ada"}`, 0).Err())
	require.NoError(t, client.ZAdd(t.Context(), "events", goredis.Z{Score: 1772366400000, Member: `{"time":"2026-03-01T12:00:00Z"}`}).Err())

	users := redis.Keys(client, "user:*")
	events := redis.SortedSet(client, "events", "time", redis.TimeScores(time.Millisecond))

	assert.Equal(t, `{"name":"Ada"}`, rowsOf(t, users))
	assert.Equal(t, `{"time":"2026-03-01T12:00:00Z"}`, rowsOf(t, events))
}

func TestHTTP(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer secret", r.Header.Get("Authorization"))
		_, _ = io.WriteString(w, map[string]string{"": `{"items":[{"id":1}],"meta":{"next":"x"}}`, "x": `{"items":[{"id":2}],"meta":{"next":null}}`}[r.FormValue("after")])
	}))
	defer server.Close()
	api, token := server.URL, "secret"

	tickets := httpjson.Get(api+"/tickets",
		httpjson.Header("Authorization", "Bearer "+token),
		httpjson.Input(winnow.At("items")),
		httpjson.Cursor("meta.next", "after"),
		httpjson.PageSize("per_page", 100),
		httpjson.Filter("created", ">=", "since"))

	assert.Equal(t, "{\"id\":1}\n{\"id\":2}", rowsOf(t, tickets))
}
