package main

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/sahilm/fuzzy"
	"github.com/valyala/fastjson"
)

// A feature is a row of the wide table: a query on the wide set, and each peer's spelling of it.
type feature struct {
	name, query string
	sql         []string // from "t", the typed columns, or from "text"
	expr, jq    string   // from an array of rows to an array of rows
	library     *library // a peer that is neither
	test        func(event) bool
	agree       agreement

	cond     string   // if the query only counts the rows that meet it
	ending   ending   // if the feature is a terminal
	whole    bool     // the result is rows as they went in
	peerless []string // the interfaces that do work which the peers are spared
}

type event = *fastjson.Value

// counting is the feature that counts the rows that meet a condition.
func counting(name, cond, sql, expr, jq string, test func(event) bool) feature {
	return feature{
		name: name, cond: cond, query: cond + " | count", agree: ordered("count"), test: test,
		sql:  []string{"SELECT count(*) AS count FROM t WHERE " + sql},
		expr: "count(rows, " + expr + ")",
		jq:   "[{count: map(select(" + jq + ")) | length}]",
	}
}

// delivering is the feature that hands over a tenth of the rows through one terminal.
func delivering(name string, end ending, sql []string, peerless ...string) feature {
	return feature{
		name: name, query: `level == "error"`, agree: ordered("trace_id"), ending: end, whole: true, peerless: peerless,
		sql: sql, expr: `filter(rows, .level == "error")`, jq: `map(select(.level == "error"))`, test: is("level", "error"),
	}
}

func is(key, text string) func(event) bool {
	return func(e event) bool { return string(e.GetStringBytes(key)) == text }
}

func has(test func(text, part []byte) bool, key, part string) func(event) bool {
	needle := []byte(part)
	return func(e event) bool { return test(e.GetStringBytes(key), needle) }
}

func not(test func(event) bool) func(event) bool { return func(e event) bool { return !test(e) } }

func some(key string, test func(event) bool) func(event) bool {
	return func(e event) bool { return slices.ContainsFunc(e.GetArray(key), test) }
}

func bulky(item event) bool { return item.GetInt("qty") > 5 }

func ofPayments(e event) bool {
	service := e.GetStringBytes("service")
	return string(service) == "billing" || string(service) == "cart" || string(service) == "checkout"
}

var retries = regexp.MustCompile(`(retried|timeout) after [34]`)

// The times of the set are all in UTC, so a peer's best user treats them as text.
const firstTime, lastTime = "2026-03-01T00:00:02.000Z", "2026-03-01T06:00:00.000Z"

// Each is spelled for winnow, DuckDB, expr, jq and fastjson.
var conditions = []feature{
	counting("==", `level == "error"`, `level = 'error'`, `.level == "error"`, `.level == "error"`, is("level", "error")),
	counting("!=", `level != "info"`, `level != 'info'`, `.level != "info"`, `.level != "info"`, not(is("level", "info"))),
	counting("!= null", `error != null`, `error IS NOT NULL`, `.error != nil`, `.error != null`,
		func(e event) bool { return e.Get("error").Type() != fastjson.TypeNull }),
	counting("<, >", `latency_ms > 250`, `latency_ms > 250`, `.latency_ms > 250`, `.latency_ms > 250`,
		func(e event) bool { return e.GetFloat64("latency_ms") > 250 }),
	counting("between, nested path", `http.status between 400 and 499`, `http.status BETWEEN 400 AND 499`,
		`let s = .http.status; s >= 400 && s <= 499`, `.http.status | . >= 400 and . <= 499`,
		func(e event) bool { status := e.GetInt("http", "status"); return status >= 400 && status <= 499 }),
	counting("in", `service in ["billing", "cart", "checkout"]`, `service IN ('billing', 'cart', 'checkout')`,
		`.service in ["billing", "cart", "checkout"]`, `.service | . == "billing" or . == "cart" or . == "checkout"`, ofPayments),
	counting("contains", `message contains "timeout"`, `contains(message, 'timeout')`, `.message contains "timeout"`,
		`.message | contains("timeout")`, has(bytes.Contains, "message", "timeout")),
	counting("startswith", `message startswith "cache"`, `starts_with(message, 'cache')`, `.message startsWith "cache"`,
		`.message | startswith("cache")`, has(bytes.HasPrefix, "message", "cache")),
	counting("endswith", `message endswith "primary"`, `ends_with(message, 'primary')`, `.message endsWith "primary"`,
		`.message | endswith("primary")`, has(bytes.HasSuffix, "message", "primary")),
	counting("matches", `message matches '`+retries.String()+`'`, `regexp_matches(message, '`+retries.String()+`')`,
		`.message matches "`+retries.String()+`"`, `.message | test("`+retries.String()+`")`,
		func(e event) bool { return retries.Match(e.GetStringBytes("message")) }),
	counting("== ignorecase", `level == "ERROR" ignorecase`, `lower(level) = 'error'`, `lower(.level) == "error"`,
		`.level | ascii_downcase == "error"`, has(bytes.EqualFold, "level", "ERROR")),
	counting("contains ignorecase", `message contains "TimeOut" ignorecase`, `contains(lower(message), 'timeout')`,
		`lower(.message) contains "timeout"`, `.message | ascii_downcase | contains("timeout")`,
		has(func(text, part []byte) bool { return bytes.Contains(bytes.ToLower(text), part) }, "message", "timeout")),
	counting("exists", `exists(items[1])`, `len(items) > 1`, `len(.items) > 1`, `.items | has(1)`,
		func(e event) bool { return e.Exists("items", "1") }),
	counting("and, or, not", `(level == "error" or latency_ms > 250) and not service == "api"`, `(level = 'error' OR latency_ms > 250) AND service != 'api'`,
		`(.level == "error" || .latency_ms > 250) && .service != "api"`, `(.level == "error" or .latency_ms > 250) and .service != "api"`,
		func(e event) bool {
			return (string(e.GetStringBytes("level")) == "error" || e.GetFloat64("latency_ms") > 250) && string(e.GetStringBytes("service")) != "api"
		}),
	counting("== in an array", `tags == "canary"`, `list_contains(tags, 'canary')`, `"canary" in .tags`, `any(.tags[]; . == "canary")`,
		some("tags", func(tag event) bool { return string(tag.GetStringBytes()) == "canary" })),
	counting("any", `any(items, qty > 5 and sku startswith "A")`, `len(list_filter(items, lambda i: i.qty > 5 AND starts_with(i.sku, 'A'))) > 0`,
		`any(.items, .qty > 5 && .sku startsWith "A")`, `any(.items[]; .qty > 5 and (.sku | startswith("A")))`,
		some("items", func(item event) bool { return bulky(item) && bytes.HasPrefix(item.GetStringBytes("sku"), []byte("A")) })),
	counting("all", `all(items, qty > 5)`, `len(list_filter(items, lambda i: i.qty <= 5)) = 0`, `all(.items, .qty > 5)`, `all(.items[]; .qty > 5)`,
		not(some("items", not(bulky)))),
	counting("dotted key", `k8s.pod == "pod-7"`, `"k8s.pod" = 'pod-7'`, `#["k8s.pod"] == "pod-7"`, `.["k8s.pod"] == "pod-7"`, is("k8s.pod", "pod-7")),
	counting("number()", `number(size) > 90000`, `size::INTEGER > 90000`, `int(.size) > 90000`, `.size | tonumber > 90000`,
		func(e event) bool { return must(strconv.Atoi(string(e.GetStringBytes("size")))) > 90000 }),
	counting("datetime()", `datetime(time) between "`+firstTime+`" and "`+lastTime+`"`, `time BETWEEN '`+firstTime+`' AND '`+lastTime+`'`,
		`let t = .time; t >= "`+firstTime+`" && t <= "`+lastTime+`"`, `.time | . >= "`+firstTime+`" and . <= "`+lastTime+`"`,
		func(e event) bool {
			t := e.GetStringBytes("time")
			return string(t) >= firstTime && string(t) <= lastTime
		}),
	counting("duration()", `duration(took) > 0.5`, `took::INTERVAL > INTERVAL 500 MILLISECONDS`, `duration(.took) > duration("500ms")`,
		`.took | if endswith("ms") then .[:-2] | tonumber > 500 else .[:-1] | tonumber > 0.5 end`,
		func(e event) bool { return must(time.ParseDuration(string(e.GetStringBytes("took")))) > time.Second/2 }),
	counting("len()", `len(tags) > 2`, `len(tags) > 2`, `len(.tags) > 2`, `.tags | length > 2`, func(e event) bool { return len(e.GetArray("tags")) > 2 }),
	counting("text()", `text(user) endswith "7"`, `ends_with(user::VARCHAR, '7')`, `string(.user) endsWith "7"`, `.user | tostring | endswith("7")`,
		func(e event) bool { return bytes.HasSuffix(e.Get("user").MarshalTo(nil), []byte("7")) }),
	counting("json()", `json(log).code == 7`, `(log->>'code')::INTEGER = 7`, `fromJSON(.log).code == 7`, `.log | fromjson.code == 7`,
		func(e event) bool { return fastjson.GetInt(e.GetStringBytes("log"), "code") == 7 }),
}

// Sorts agree on their keys alone, so that peers with no stable sort may take part.
var steps = []feature{{
	name: "select", query: `select trace_id, http.status as status`, agree: ordered("trace_id", "status"),
	sql:  []string{`SELECT trace_id, http.status AS status FROM t`},
	expr: `map(rows, {{trace_id: .trace_id, status: .http.status}})`,
	jq:   `map({trace_id, status: .http.status})`,
}, {
	name: "distinct", query: `distinct user | select user`, agree: unordered("user"),
	sql:  []string{`SELECT DISTINCT user FROM t`},
	expr: `map(keys(groupBy(rows, .user)), {{user: #}})`,
	jq:   `map(.user) | unique | map({user: .})`,
}, {
	name: "group", query: `stats sum(user) as sum, avg(latency_ms) as avg, max(latency_ms) as max by service`, agree: unordered("service", "sum", "avg", "max"),
	sql:  []string{`SELECT service, sum(user)::DOUBLE AS sum, avg(latency_ms) AS avg, max(latency_ms) AS max FROM t GROUP BY service`},
	expr: `map(values(groupBy(rows, .service)), {let l = map(#, .latency_ms); {service: #[0].service, sum: sum(#, .user), avg: mean(l), max: max(l)}})`,
	jq:   `group_by(.service) | map(map(.latency_ms) as $l | {service: .[0].service, sum: (map(.user) | add), avg: ($l | add / length), max: ($l | max)})`,
}, {
	name: "group by bucket()", query: `count by bucket(time, 1h) as hour`, agree: unordered("hour", "count"),
	sql:  []string{`SELECT hour || ':00:00Z' AS hour, count FROM (SELECT left(time, 13) AS hour, count(*) AS count FROM t GROUP BY 1)`},
	expr: `map(toPairs(groupBy(rows, .time[:13])), {{hour: #[0] + ":00:00Z", count: len(#[1])}})`,
	jq:   `map(.time[:13]) | group_by(.) | map({hour: (.[0] + ":00:00Z"), count: length})`,
}, {
	name: "group, a key for each row", query: `stats sum(latency_ms) as sum by trace_id | stats count(), max(sum) as max`, agree: ordered("count", "max"),
	sql:  []string{`SELECT count(*) AS count, max(sum) AS max FROM (SELECT sum(latency_ms) AS sum FROM t GROUP BY trace_id)`},
	expr: `let sums = map(values(groupBy(rows, .trace_id)), sum(#, .latency_ms)); [{count: len(sums), max: max(sums)}]`,
	jq:   `group_by(.trace_id) | map(map(.latency_ms) | add) | [{count: length, max: max}]`,
}, {
	name: "count_distinct", query: `stats count_distinct(user) as count`, agree: ordered("count"),
	sql:  []string{`SELECT count(DISTINCT user) AS count FROM t`},
	expr: `len(groupBy(rows, .user))`,
	jq:   `[{count: map(.user) | unique | length}]`,
}, {
	name: "percentile", query: `stats percentile(latency_ms, 99) as p99`, agree: ordered("p99"),
	sql:  []string{`SELECT quantile_cont(latency_ms, 0.99) AS p99 FROM t`},
	expr: `let l = sort(map(rows, .latency_ms)); let rank = (len(l) - 1) * 0.99; let i = int(rank); [{p99: l[i] + (l[i + 1] - l[i]) * (rank - i)}]`,
	jq:   `map(.latency_ms) | sort | ((length - 1) * 0.99) as $rank | ($rank | floor) as $i | [{p99: (.[$i] + (.[$i + 1] - .[$i]) * ($rank - $i))}]`,
}, {
	name: "full sort", query: `sort latency_ms`, agree: ordered("latency_ms"), whole: true,
	sql:  []string{`SELECT json FROM text ORDER BY (json->>'latency_ms')::DOUBLE`, `SELECT * FROM t ORDER BY latency_ms`},
	expr: `sortBy(rows, .latency_ms)`,
	jq:   `sort_by(.latency_ms)`,
}, {
	name: "sort, offset, limit", query: `sort latency_ms desc | offset 40 | limit 20`, agree: ordered("latency_ms"), whole: true,
	sql:  []string{`SELECT json FROM text ORDER BY (json->>'latency_ms')::DOUBLE DESC LIMIT 20 OFFSET 40`, `SELECT * FROM t ORDER BY latency_ms DESC LIMIT 20 OFFSET 40`},
	expr: `sortBy(rows, .latency_ms, "desc")[40:60]`,
	jq:   `sort_by(-.latency_ms)[40:60]`,
}, {
	name: "search", query: `search "timeout" in message`, agree: unordered("trace_id"), whole: true,
	library: &library{"sahilm/fuzzy", func(rows []any) any {
		var found []any
		for _, match := range fuzzy.FindFrom("timeout", messages(rows)) {
			found = append(found, rows[match.Index])
		}
		return found
	}},
}, {
	name: "tag", query: `tag "slow" when latency_ms > 250, "failed" when http.status >= 500 | len($tags) > 0 | count by $tags as tag`, agree: unordered("tag", "count"),
	sql:  []string{`UNPIVOT (SELECT count(*) FILTER (latency_ms > 250) AS slow, count(*) FILTER (http.status >= 500) AS failed FROM t) ON slow, failed INTO NAME tag VALUE count`},
	expr: `[{tag: "slow", count: count(rows, .latency_ms > 250)}, {tag: "failed", count: count(rows, .http.status >= 500)}]`,
	jq:   `[{tag: "slow", count: map(select(.latency_ms > 250)) | length}, {tag: "failed", count: map(select(.http.status >= 500)) | length}]`,
}}

var terminals = []feature{
	{
		name: "Paginate, three pages", query: `level == "info"`, agree: ordered("trace_id"), ending: asPages, whole: true, peerless: []string{"structs"},
		sql: []string{`SELECT json FROM text WHERE json->>'level' = 'info' LIMIT 60`},
		jq:  `[limit(60; .[] | select(.level == "info"))]`,
	},
	delivering("Rows", asMaps, nil, "structs"),
	delivering("Collect", asStructs, nil, "maps", "index"),
	delivering("WriteJSON", asText, []string{`SELECT json FROM text WHERE json->>'level' = 'error'`, `SELECT * FROM t WHERE level = 'error'`}, "structs"),
}

// wideColumns may all be named, since DuckDB converts only those that a query reads.
const wideColumns = `time: 'VARCHAR', level: 'VARCHAR', service: 'VARCHAR', message: 'VARCHAR', http: 'STRUCT(status INTEGER)', latency_ms: 'DOUBLE', ` +
	`user: 'INTEGER', trace_id: 'VARCHAR', error: 'VARCHAR', size: 'VARCHAR', took: 'VARCHAR', log: 'VARCHAR', "k8s.pod": 'VARCHAR', ` +
	`tags: 'VARCHAR[]', items: 'STRUCT(sku VARCHAR, qty INTEGER)[]'`

// messages lets sahilm/fuzzy read decoded rows.
type messages []any

func (m messages) Len() int            { return len(m) }
func (m messages) String(i int) string { return m[i].(row)["message"].(string) }
