package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/winnow/winnow"
)

// expressionSteps are on the wide set. In their SQL, USERS stands for the table of users.
var expressionSteps = []struct {
	feature
	columns string // that DuckDB must read
}{{feature{
	name: "rate", query: `stats count(http.status >= 500) / count() as rate by service`, agree: unordered("service", "rate"),
	sql:  []string{"SELECT service, count(*) FILTER (http.status >= 500) / count(*) AS rate FROM t GROUP BY service"},
	expr: `map(values(groupBy(rows, .service)), {{service: #[0].service, rate: count(#, .http.status >= 500) / len(#)}})`,
	jq:   `group_by(.service) | map({service: .[0].service, rate: ((map(select(.http.status >= 500)) | length) / length)})`,
}, "service: 'VARCHAR', " + httpColumn}, {feature{
	name: "arithmetic", query: `latency_ms * 1.5 + user % 10 > 200.001 | stats sum(latency_ms / 1000 * 3) as sum`, agree: ordered("sum"),
	sql:  []string{"SELECT sum(latency_ms / 1000 * 3) AS sum FROM t WHERE latency_ms * 1.5 + user % 10 > 200.001"},
	expr: `[{sum: sum(filter(rows, .latency_ms * 1.5 + int(.user) % 10 > 200.001), .latency_ms / 1000 * 3)}]`,
	jq:   `[{sum: map(select(.latency_ms * 1.5 + .user % 10 > 200.001) | .latency_ms / 1000 * 3) | add}]`,
}, "latency_ms: 'DOUBLE', user: 'INTEGER'"}, {feature{
	name: "extract", query: `count by extract(message, 'after (\d+) attempts') as n`, agree: unordered("n", "count"),
	sql: []string{`SELECT regexp_extract(message, 'after (\d+) attempts', 1) AS n, count(*) AS count FROM t GROUP BY 1`},
	jq:  `map(.message | capture("after (?<n>[0-9]+) attempts").n) | group_by(.) | map({n: .[0], count: length})`,
}, "message: 'VARCHAR'"}, {feature{
	name: "unnest", query: `unnest items | stats sum(items.qty * latency_ms) as sum by items.sku as sku`, agree: unordered("sku", "sum"),
	sql: []string{"SELECT item.sku AS sku, sum(item.qty * latency_ms) AS sum FROM (SELECT unnest(items) AS item, latency_ms FROM t) GROUP BY 1"},
	expr: `map(values(groupBy(flatten(map(rows, {let l = .latency_ms; map(.items, {{sku: .sku, cost: .qty * l}})})), .sku)),` +
		` {{sku: #[0].sku, sum: sum(#, .cost)}})`,
	jq: `map(.latency_ms as $l | .items[] | {sku, cost: (.qty * $l)}) | group_by(.sku) | map({sku: .[0].sku, sum: (map(.cost) | add)})`,
}, "latency_ms: 'DOUBLE', items: 'STRUCT(sku VARCHAR, qty INTEGER)[]'"}, {feature{
	name: "lookup", query: `lookup :users on user == id as u | stats count(), avg(latency_ms) as avg by coalesce(u.plan, "none") as plan`, agree: unordered("plan", "count", "avg"),
	sql: []string{"SELECT coalesce(plan, 'none') AS plan, count(*) AS count, avg(latency_ms) AS avg FROM t LEFT JOIN USERS ON user = id GROUP BY 1"},
}, "latency_ms: 'DOUBLE', user: 'INTEGER'"}}

// expressionConditions are each spelled for winnow, DuckDB, expr, jq and fastjson, and then for CEL.
var expressionConditions = []struct {
	feature
	cel string
}{{
	counting("arithmetic in a test", `latency_ms * 2 + user / 1000 > 300.0005`, `latency_ms * 2 + user / 1000 > 300.0005`,
		`.latency_ms * 2 + .user / 1000 > 300.0005`, `.latency_ms * 2 + .user / 1000 > 300.0005`,
		func(e event) bool { return e.GetFloat64("latency_ms")*2+e.GetFloat64("user")/1000 > 300.0005 }),
	`r.latency_ms * 2.0 + r.user / 1000.0 > 300.0005`,
}, {
	counting("two fields", `latency_ms > .http.status`, `latency_ms > http.status`, `.latency_ms > .http.status`, `.latency_ms > .http.status`,
		func(e event) bool { return e.GetFloat64("latency_ms") > e.GetFloat64("http", "status") }),
	`r.latency_ms > r.http.status`,
}, {
	counting("if", `if(level == "error", latency_ms * 2, latency_ms) > 250`, `if(level = 'error', latency_ms * 2, latency_ms) > 250`,
		`(.level == "error" ? .latency_ms * 2 : .latency_ms) > 250`, `(if .level == "error" then .latency_ms * 2 else .latency_ms end) > 250`,
		func(e event) bool {
			if string(e.GetStringBytes("level")) == "error" {
				return e.GetFloat64("latency_ms")*2 > 250
			}
			return e.GetFloat64("latency_ms") > 250
		}),
	`(r.level == "error" ? r.latency_ms * 2.0 : r.latency_ms) > 250.0`,
}, {
	counting("strings", `concat(service, "/", level) == "cart/error"`, `concat(service, '/', level) = 'cart/error'`,
		`.service + "/" + .level == "cart/error"`, `.service + "/" + .level == "cart/error"`,
		func(e event) bool {
			return string(e.GetStringBytes("service"))+"/"+string(e.GetStringBytes("level")) == "cart/error"
		}),
	`r.service + "/" + r.level == "cart/error"`,
}}

// expressionFeatures are the expressions as rows of the wide table.
func expressionFeatures() (features []feature) {
	for _, e := range expressionConditions {
		features = append(features, e.feature)
	}
	for _, e := range expressionSteps {
		features = append(features, e.feature)
	}
	for i := range features {
		features[i].name = "expression: " + features[i].name
	}
	return features
}

// expressions races the command against DuckDB, and conditions on maps against expr, cel-go and gojq.
func expressions(c config) {
	t := table{config: c, id: "expressions/duckdb", title: "Expressions against DuckDB", columns: raceColumns}
	for _, e := range expressionSteps {
		t.race(e.name, func() race {
			sql := strings.NewReplacer("FROM t", "FROM "+typed(e.columns), "USERS", usersSQL(c.usersFile())).Replace(e.sql[0])
			j := job{query: e.query, sql: []string{sql}, agree: e.agree}
			return c.againstDuckDB(j, c.file("wide", c.scaled(1_500_000)), 2, tableFlags(e.query, c.usersFile())...)
		})
	}
	set := newWideSet(c, c.scaled(150_000))
	t = table{config: c, id: "expressions/maps", title: "Expressions on 150,000 maps", columns: raceColumns}
	for _, e := range expressionConditions {
		t.race(e.name, func() race {
			rows, cond, test := set.maps(), must(winnow.ParseCond(e.cond)), celTest(e.cel)
			byCEL := inProcess("cel-go", func() any { return matches(rows, func(r row) (bool, error) { return test(r), nil }) }, e.agree.of)
			return race{
				winnow: inProcess("winnow", func() any { return must(winnow.From(rows).Where(cond).Count(context.Background())) }, e.agree.of),
				peers:  slices.Concat(set.peers(onDecoded, e.feature), []contender{byCEL}),
				target: 3,
			}
		})
	}
}

// users is a table of a tenth of the wide set's users.
var users = sync.OnceValue(func() (rows []row) {
	for id := 0; id < 100_000; id += 10 {
		rows = append(rows, row{"id": float64(id), "name": fmt.Sprint("user ", id), "plan": []string{"free", "team", "enterprise"}[id%3]})
	}
	return rows
})

func (c config) usersFile() string {
	return c.made("users.jsonl", func(w io.Writer) error {
		for _, user := range users() {
			if err := json.NewEncoder(w).Encode(user); err != nil {
				return err
			}
		}
		return nil
	})
}

func usersSQL(file string) string {
	return "read_ndjson(" + sqlString(file) + ", columns={id: 'INTEGER', plan: 'VARCHAR'})"
}

// tableFlags gives the command the users, if its query needs them.
func tableFlags(query, file string) []string {
	if !strings.Contains(query, ":users") {
		return nil
	}
	return []string{"--table", "users=" + file}
}
