package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"cel.dev/cel-go/cel"

	"github.com/winnow/winnow"
)

// expressionJobs are on the wide set. TABLE stands for a file of 10,000 of its users.
var expressionJobs = []job{{
	name: "rate", query: `stats count(http.status >= 500) / count() as rate by service`, agree: unordered("service", "rate"),
	sql: []string{"SELECT service, count(*) FILTER (http.status >= 500) / count(*) AS rate FROM " + typed("service: 'VARCHAR', "+httpColumn) + " GROUP BY service"},
}, {
	name: "arithmetic", query: `latency_ms * 1.5 + user % 10 > 200.001 | stats sum(latency_ms / 1000 * 3) as sum`, agree: ordered("sum"),
	sql: []string{"SELECT sum(latency_ms / 1000 * 3) AS sum FROM " + typed("latency_ms: 'DOUBLE', user: 'INTEGER'") + " WHERE latency_ms * 1.5 + user % 10 > 200.001"},
}, {
	name: "extract", query: `count by extract(message, 'after (\d+) attempts') as n`, agree: unordered("n", "count"),
	sql: []string{`SELECT regexp_extract(message, 'after (\d+) attempts', 1) AS n, count(*) AS count FROM ` + typed("message: 'VARCHAR'") + " GROUP BY 1"},
}, {
	name: "unnest", query: `unnest items | stats sum(items.qty * latency_ms) as sum by items.sku as sku`, agree: unordered("sku", "sum"),
	sql: []string{"SELECT item.sku AS sku, sum(item.qty * latency_ms) AS sum FROM (SELECT unnest(items) AS item, latency_ms FROM " +
		typed("latency_ms: 'DOUBLE', items: 'STRUCT(sku VARCHAR, qty INTEGER)[]'") + ") GROUP BY 1"},
}, {
	name: "lookup", query: `lookup :users on user == id as u | stats count(), avg(latency_ms) as avg by coalesce(u.plan, "none") as plan`, agree: unordered("plan", "count", "avg"),
	sql: []string{"SELECT coalesce(plan, 'none') AS plan, count(*) AS count, avg(latency_ms) AS avg FROM " + typed("latency_ms: 'DOUBLE', user: 'INTEGER'") +
		" LEFT JOIN read_ndjson('TABLE', columns={id: 'INTEGER', plan: 'VARCHAR'}) ON user = id GROUP BY 1"},
}}

// A decodedExpression is a condition whose rows are counted, as winnow, expr and CEL spell it.
type decodedExpression struct{ name, winnow, expr, cel string }

var decodedExpressions = []decodedExpression{
	{"arithmetic", `latency_ms * 2 + user / 1000 > 300.0005`, `.latency_ms * 2 + .user / 1000 > 300.0005`, `r.latency_ms * 2.0 + r.user / 1000.0 > 300.0005`},
	{"two fields", `latency_ms > .http.status`, `.latency_ms > .http.status`, `r.latency_ms > r.http.status`},
	{"if", `if(level == "error", latency_ms * 2, latency_ms) > 250`, `(.level == "error" ? .latency_ms * 2 : .latency_ms) > 250`, `(r.level == "error" ? r.latency_ms * 2.0 : r.latency_ms) > 250.0`},
	{"strings", `concat(service, "/", level) == "cart/error"`, `.service + "/" + .level == "cart/error"`, `r.service + "/" + r.level == "cart/error"`},
}

// expressions races the command against DuckDB, and conditions on maps against expr and cel-go.
func expressions(c config) {
	t := table{config: c, id: "expressions/duckdb", title: "Expressions against DuckDB", columns: raceColumns, charted: true}
	for _, j := range expressionJobs {
		t.race(j.name, func() race {
			file, users := c.file("wide", c.scaled(1_500_000)), c.made("users.jsonl", writeUsers)
			args := []string{j.query, file}
			if strings.Contains(j.query, ":users") {
				args = append(args, "--table", "users="+users)
			}
			j.sql = []string{strings.Replace(j.sql[0], "TABLE", users, 1)}
			return race{winnow: j.command("winnow", c.winnow(), args...), peers: j.duckDBByCopy(file), bytes: must(os.Stat(file)).Size(), target: 2}
		})
	}
	rows := load[row](c, "wide", c.scaled(150_000))
	t = table{config: c, id: "expressions/maps", title: "Expressions on 150,000 maps", columns: raceColumns, charted: true}
	for _, e := range decodedExpressions {
		t.race(e.name, func() race { return e.race(rows()) })
	}
}

func writeUsers(w io.Writer) error {
	for id := 0; id < 100_000; id += 10 {
		if _, err := fmt.Fprintf(w, `{"id":%d,"name":"user %[1]d","plan":%q}`+"\n", id, []string{"free", "team", "enterprise"}[id%3]); err != nil {
			return err
		}
	}
	return nil
}

func (e decodedExpression) race(rows []row) race {
	agree, anys, cond := ordered("count"), boxed(rows), must(winnow.ParseCond(e.winnow))
	byExpr := compiled("count(rows, "+e.expr+")", "")[0]
	env := must(cel.NewEnv(cel.Variable("r", cel.MapType(cel.StringType, cel.DynType))))
	checked, issues := env.Compile(e.cel)
	check(issues.Err())
	program := must(env.Program(checked, cel.EvalOptions(cel.OptOptimize)))
	byCEL := func() any {
		count, variables := 0, row{}
		for _, r := range rows {
			variables["r"] = r
			outcome, _, err := program.Eval(variables)
			check(err)
			if outcome.Value() == true {
				count++
			}
		}
		return count
	}
	return race{
		winnow: inProcess("winnow", func() any { return must(winnow.From(rows).Where(cond).Count(context.Background())) }, agree.of),
		peers:  []contender{inProcess("expr", func() any { return byExpr.run(anys) }, agree.of), inProcess("cel-go", byCEL, agree.of)},
		target: 3,
	}
}
