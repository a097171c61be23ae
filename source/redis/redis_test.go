package redis_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/redis"
)

func same(id int) int { return id }

func TestKeys(t *testing.T) {
	client, _ := serve(t)
	do(t, client, "mset", "u:2", `{"a": 2}`, "u:10", `{"a":NaN}`, "u:3", "", "other", "{}")
	do(t, client, "hset", "u:1", "b", "007", "a", "true")
	do(t, client, "lpush", "u:4", "{}")
	assert.Equal(t, `{"a":"true","b":"007"} {"a": 2} [bad u:*, key "u:10": NaN and Infinity are not JSON; use the Lenient option] `+
		`[bad u:*, key "u:3": the text is not a JSON object] [bad u:*, key "u:4": the key holds neither a string nor a hash]`, trial.Outcome(t, redis.Keys(client, "u:*"), ""))
	assert.Equal(t, `{"a":NaN}`, trial.Outcome(t, redis.Keys(client, "u:10", redis.Input(winnow.Lenient())), ""))

	keys := redis.Keys(client, "u:[12]", redis.BatchSize(1))
	count, err := winnow.FromSource(keys).Where(winnow.Func(func(winnow.Row) bool { return client.Del(t.Context(), "u:2").Err() == nil })).Count(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 1, count, "a key that has gone is no row")
}

func ids(t *testing.T, q winnow.Query, each func(id string)) (all []string) {
	for row, err := range q.Iter(t.Context()) {
		require.NoError(t, err)
		all = append(all, row["id"].(string))
		if each != nil {
			each(row["id"].(string))
		}
	}
	return all
}

func assertKeysComeInOrder(t *testing.T, client goredis.UniversalClient, n int) {
	got := ids(t, winnow.FromSource(redis.Keys(client, "row:*")), nil)
	assert.Len(t, got, n)
	assert.True(t, slices.IsSorted(got))
}

func TestWhatASortedSetTakes(t *testing.T) {
	client, _ := serve(t)
	fill(t, client, 20, same)
	set := redis.SortedSet(client, "set", "score")
	for _, c := range []struct {
		source              source.Source
		query, pushed, args string
	}{
		{set, `score > 3 and score <= 9 and id != "x"`, "filter", "[set (3 9 1025]"},
		{set, `score > 9007199254740993`, "filter", "[set 9.007199254740992e+15 +Inf 1025]"},
		{set, `id startswith "1" | sort score desc | offset 1 | limit 2`, "sort, limit", "[set +Inf -Inf 4]"},
		{set, `id > 1 | sort score desc | limit 2`, "nothing", "[set -Inf +Inf 1025]"},
		{set, `score between 1 and 2 | sort score | count`, "filter, count", "[set 1 2]"},
		{set, `score between 1 and 2 | sort id | count`, "filter", "[set 1 2 1025]"},
		{set, `id == 5 | sort score desc | limit 2`, "nothing", "[set -Inf +Inf 1025]"},
		{redis.SortedSet(client, "set", ""), `score > 3 | count`, "nothing", "[set -Inf +Inf 1025]"},
		{redis.SortedSet(client, "names", "score", redis.MemberKeys("row:")), `count`, "nothing", "[names -Inf +Inf 1025]"},
		{redis.SortedSet(client, "none", "at", redis.TimeScores(time.Millisecond)), `at < datetime("1970-01-01T00:00:01Z") | sort datetime(at)`, "filter, sort", "[none -Inf 1001 1025]"},
	} {
		p, err := trial.Query(t, c.source, c.query).PhysicalPlan(t.Context())
		require.NoError(t, err)
		assert.Equal(t, c.pushed, p.Pushed.String(), c.query)
		assert.Equal(t, c.args, fmt.Sprint(p.Commands[0].Args), c.query)
	}
}

func TestAMemberThatBreaksThePromiseIsBad(t *testing.T) {
	client, _ := serve(t)
	do(t, client, "zadd", "set", 1, `{"n":9,"n":1}`, 2, `{"n":3}`, 3, `{"n":"3"}`, 4, `{`, 5, `{"n":"2026-03-01"}`)
	assert.Equal(t, `{"n":9,"n":1} [bad set, key "{\"n\":3}": the score is 2, but n is the number 3] `+
		`[bad set, key "{\"n\":\"3\"}": the score is 3, but n is the string "3"; name the score field number(n)] [bad set, key "{": the JSON is cut short] `+
		`[bad set, key "{\"n\":\"2026-03-01\"}": the score is 5, but n is the string "2026-03-01"; for times, use the option TimeScores]`,
		trial.Outcome(t, redis.SortedSet(client, "set", "n"), ""))

	do(t, client, "zadd", "names", 1, "a", 2, "b")
	do(t, client, "hset", "u:b", "n", "2")
	assert.Equal(t, `{"n":"2"}`, trial.Outcome(t, redis.SortedSet(client, "names", "number(n)", redis.MemberKeys("u:")), "number(n) > 0"))
}

func TestPagingLosesNoMemberWhileEarlierOnesGo(t *testing.T) {
	client, _ := serve(t)
	for _, ties := range []int{1, 3, 7, 100} {
		for _, query := range []string{"", "sort score desc"} {
			for _, every := range []int{1, 2} {
				do(t, client, "flushall")
				fill(t, client, 60, func(id int) int { return id / ties })
				want := ids(t, trial.Query(t, redis.SortedSet(client, "set", ""), query), nil)
				require.Len(t, want, 60)
				assert.Equal(t, want, ids(t, trial.Query(t, redis.SortedSet(client, "set", "score", redis.BatchSize(4)), query), func(id string) {
					if n := int(id[6]-'0')*10 + int(id[7]-'0'); n%every == 0 {
						do(t, client, "zrem", "set", fmt.Sprintf(`{"id":%q,"score":%d}`, id, n/ties))
					}
				}), "%d ties, %q", ties, query)
			}
		}
	}
}

func TestADroppedConnectionIsNoShortResult(t *testing.T) {
	for _, open := range []func(*goredis.Client) source.Source{
		func(c *goredis.Client) source.Source { return redis.Keys(c, "row:*", redis.BatchSize(5)) },
		func(c *goredis.Client) source.Source { return redis.SortedSet(c, "set", "score", redis.BatchSize(5)) },
	} {
		client, stop := serve(t)
		fill(t, client, 20, same)
		_, err := winnow.FromSource(open(client)).SkipBadRows().Where(winnow.Func(func(winnow.Row) bool { stop(); return true })).Count(t.Context())
		assert.ErrorContains(t, err, `redis "`)
	}
}

func TestASilentServerDoesNotOutlastTheContext(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	client := goredis.NewClient(&goredis.Options{Addr: listener.Addr().String(), ReadTimeout: time.Hour})
	defer func() { _ = client.Close() }()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = winnow.FromSource(redis.Keys(client, "*")).Count(ctx)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestMistakesAreLeftToTheRun(t *testing.T) {
	client, _ := serve(t)
	do(t, client, "set", "text", "{}")
	for want, s := range map[string]source.Source{
		`redis "*": the client is nil`: redis.Keys(nil, "*"),
		`redis "s": the client is nil`: redis.SortedSet((*goredis.Client)(nil), "s", ""),
		"hides which servers":          redis.Keys(struct{ goredis.UniversalClient }{client}, "*"),
		"the pattern is empty":         redis.Keys(client, ""),
		"at least 1 row":               redis.Keys(client, "*", redis.BatchSize(0)),
		"are for SortedSet":            redis.Keys(client, "*", redis.MemberKeys("")),
		`redis "text": WRONGTYPE`:      redis.SortedSet(client, "text", "n"),
		"the score field:":             redis.SortedSet(client, "s", "a["),
		"the whole row":                redis.SortedSet(client, "s", "."),
		"needs a score field":          redis.SortedSet(client, "s", "", redis.TimeScores(time.Second)),
		"is 1h0m0s, and must be":       redis.SortedSet(client, "s", "at", redis.TimeScores(time.Hour)),
	} {
		assert.Contains(t, trial.Outcome(t, s, "count"), want)
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	if !hasRealServer() {
		t.Skip("miniredis shares the test's heap")
	}
	client, _ := serve(t)
	n := trial.Scaled(100_000)
	fill(t, client, n, func(int) int { return 1 })
	for _, c := range []struct {
		q          winnow.Query
		eachKeyMay int
	}{
		{trial.Query(t, redis.SortedSet(client, "set", "score"), "sort score desc"), 0},
		{trial.Query(t, redis.Keys(client, "row:*"), ""), 40},
	} {
		rows, growth, err := trial.HeapGrowth(t.Context(), c.q)
		require.NoError(t, err)
		assert.Equal(t, n, rows)
		assert.Less(t, growth, int64(1<<20+n*c.eachKeyMay))
	}
}

func BenchmarkSources(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		client, _ := serve(b)
		fill(b, client, n, same)
		for name, q := range map[string]winnow.Query{
			"keys":   trial.Query(b, redis.Keys(client, "row:*"), "score < 1000"),
			"window": trial.Query(b, redis.SortedSet(client, "set", "score"), "score < 1000"),
			"top":    trial.Query(b, redis.SortedSet(client, "set", "score"), "sort score desc | limit 10"),
		} {
			b.Run(fmt.Sprint(n, "/", name), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, q.WriteJSON(b.Context(), io.Discard))
				}
			})
		}
	}
}

func TestAWrongPromiseShowsInTheFirstMember(t *testing.T) {
	client, _ := serve(t)
	do(t, client, "zadd", "millis", int64(1772323200000), `{"at":"2026-03-01"}`)
	assert.Contains(t, trial.Outcome(t, redis.SortedSet(client, "millis", "at", redis.TimeScores(time.Second)), "at < now"), "the score is 1.7723232e+12, but at is")
	do(t, client, "zadd", "names", 946684800, "a", 1772323200, "b")
	assert.Contains(t, trial.Outcome(t, redis.SortedSet(client, "names", "at"), "count"), `{"count":0} [bad`)

	do(t, client, "hset", "a", "at", "946684800")
	do(t, client, "hset", "b", "at", "1772323200")
	hashes := redis.SortedSet(client, "names", "at", redis.TimeScores(time.Second), redis.MemberKeys(""))
	assert.Equal(t, `{"at":"1772323200"} {"at":"946684800"}`, trial.Outcome(t, hashes, "sort at"), "these are strings")
	assert.Equal(t, `{"at":"946684800"} {"at":"1772323200"}`, trial.Outcome(t, hashes, "sort datetime(at)"))

	p, err := trial.Query(t, redis.SortedSet(client, "millis", "at", redis.TimeScores(time.Millisecond)), `at > "2026-01-01" | sort at`).PhysicalPlan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "filter, sort", p.Pushed.String())
}

func TestAWrongPromiseShowsAtEitherEnd(t *testing.T) {
	client, _ := serve(t)
	do(t, client, "zadd", "mixed", 1772323200, `{"at":"2026-03-01"}`, int64(1772409600000), `{"at":"2026-03-02"}`)
	assert.Contains(t, trial.Outcome(t, redis.SortedSet(client, "mixed", "at", redis.TimeScores(time.Second)), `at < "2026-04-01"`), "the score is 1.7724096e+12, but at is")

	do(t, client, "zadd", "kinds", 1772323200, `{"at":"2026-03-01"}`, 1772409600, `{"at":1772409600}`)
	assert.Equal(t, trial.Outcome(t, redis.SortedSet(client, "kinds", ""), "sort at"), trial.Outcome(t, redis.SortedSet(client, "kinds", "at", redis.TimeScores(time.Second)), "sort at"))

	do(t, client, "zadd", "names", 1, "expired", int64(1772323200000), "a", int64(1e13), "gone")
	do(t, client, "set", "k:a", `{"at":"2026-03-01"}`)
	named := redis.SortedSet(client, "names", "at", redis.TimeScores(time.Second), redis.MemberKeys("k:"))
	assert.Contains(t, trial.Outcome(t, named, `at between "2026-01-01" and "2026-04-01"`), "the score is 1.7723232e+12, but at is")
}

func TestAWrongPrefixIsNoEmptyResult(t *testing.T) {
	client, _ := serve(t)
	fill(t, client, 20, same)
	for _, query := range []string{"", "count", "score > 5", "sort score desc | limit 1"} {
		for _, field := range []string{"", "score"} {
			assert.Contains(t, trial.Outcome(t, redis.SortedSet(client, "names", field, redis.MemberKeys("row")), query), `no member names a key: there is no "row100000`, query)
			assert.NotContains(t, trial.Outcome(t, redis.SortedSet(client, "none", field, redis.MemberKeys("row")), query), "error", query)
		}
	}
	do(t, client, "del", "row:10000000", "row:10000019")
	assert.Empty(t, trial.Outcome(t, redis.SortedSet(client, "names", "score", redis.MemberKeys("row:")), "score > 18"), "only some have expired")
}
