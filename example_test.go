package winnow_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/plan"
)

func ExampleFrom() {
	type user struct {
		Name string `json:"name"`
		Age  int    `json:"age"`
	}
	people := []user{{"Ada", 36}, {"Grace", 45}, {"Linus", 22}}

	q := winnow.From(people).Where(winnow.Ge("age", 36)).Sort("age", winnow.Desc)
	seniors, err := winnow.Collect[user](context.Background(), q)
	fmt.Println(seniors, err)
	// Output: [{Grace 45} {Ada 36}] <nil>
}

func ExampleNewIndex() {
	rows := []winnow.Row{{"level": "error", "ms": 900}, {"level": "info", "ms": 12}, {"level": "error", "ms": 100}}
	index := winnow.NewIndex(rows) // from here on, the rows must not change

	for _, level := range []string{"error", "info"} {
		fmt.Println(index.Query().Where(winnow.Eq("level", level)).Avg(context.Background(), "ms"))
	}
	fmt.Println(strings.Join(index.Stats().Columns, ", "))
	// Output:
	// 500 <nil>
	// 12 <nil>
	// level, ms, sort level
}

func ExampleFromJSON() {
	logs := strings.NewReader(`
{"service":"api","http":{"status":503},"latency_ms":900}
{"service":"api","http":{"status":"503"},"latency_ms":40}
{"service":"api","http":{"status":500},"latency_ms":100}`)

	err := winnow.FromJSON(logs).
		Where(winnow.Ge("http.status", 500)).
		GroupBy("service").
		Aggregate(aggregate.Count(), aggregate.Avg("latency_ms").As("ms")).
		OnBadRow(func(bad *winnow.RowError) error {
			fmt.Println(bad)
			return nil
		}).
		WriteJSON(context.Background(), os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// line 3: http.status: cannot order the string "503" against the number 500; use number(http.status)
	// {"service":"api","count":2,"ms":500}
}

func ExampleParse() {
	_, err := winnow.Parse(`level == error | limit 20`)
	fmt.Println(err)
	// Output:
	// column 10: error is not a value; for a string, write it in quotes: "error"; for a field, put a dot before it: .error
	//   level == error | limit 20
	//            ^
}

func ExampleCompile() {
	cond, err := winnow.ParseCond(`any(items, qty > 5 and sku startswith "A")`)
	if err != nil {
		log.Fatal(err)
	}
	filter, err := winnow.Compile(cond)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(filter.MatchJSON([]byte(`{"items":[{"sku":"A1","qty":6}]}`)))
	// Output: true <nil>
}

func ExampleFromBytes() {
	reply := []byte(`{"items":[{"id":9007199254740993,"state":"open"},{"id":2,"state":"closed"}]}`)

	row, err := winnow.FromBytes(reply, winnow.At("items")).Where(winnow.Eq("state", "open")).First(context.Background())
	fmt.Println(row["id"], err)
	// Output: 9007199254740993 <nil>
}

func ExampleCollect() {
	type total struct {
		Service string  `json:"service"`
		Ms      float64 `json:"ms"`
	}
	logs := []byte(`{"service":"api","ms":1.5} {"service":"db","ms":4} {"service":"api","ms":2}`)

	q := winnow.FromBytes(logs).GroupBy("service").Aggregate(aggregate.Sum("ms").As("ms"))
	fmt.Println(winnow.Collect[total](context.Background(), q))
	// Output: [{api 3.5} {db 4}] <nil>
}

func ExampleAny() {
	orders := []byte(`
{"id":1,"items":[{"sku":"A","qty":1},{"sku":"B","qty":9}]}
{"id":2,"items":[{"sku":"A","qty":9}]}`)

	manyOfA := winnow.Any("items", winnow.And(winnow.Eq("sku", "A"), winnow.Gt("qty", 5)))
	fmt.Println(winnow.FromBytes(orders).Where(manyOfA).Select("id").Rows(context.Background()))
	// Output: [map[id:2]] <nil>
}

func ExampleQuery_Iter() {
	logs := strings.NewReader(`{"time":"2026-03-01T12:00:00+01:00"} {"time":1772366400}`)

	for row, err := range winnow.FromJSON(logs).Select("datetime(time)").Iter(context.Background()) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(row["time"])
	}
	// Output:
	// 2026-03-01 11:00:00 +0000 UTC
	// 2026-03-01 12:00:00 +0000 UTC
}

func ExampleGrouped_Groups() {
	users := []winnow.Row{{"name": "Ada", "team": "math"}, {"name": "Grace", "team": "navy"}, {"name": "Alan", "team": "math"}}

	groups, err := winnow.From(users).GroupBy("team").Groups(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, group := range groups {
		fmt.Println(group.Key, len(group.Rows))
	}
	// Output:
	// [math] 2
	// [navy] 1
}

func ExampleQuery_Columns() {
	q := winnow.FromBytes(nil)
	fmt.Println(q.Columns() == nil)
	fmt.Println(q.GroupBy("http.status").Aggregate(aggregate.Count(), aggregate.Max("ms")).Limit(5).Columns())
	// Output:
	// true
	// [http.status count max_ms]
}

func ExampleAllow() {
	_, err := winnow.ParseCond(`age > 30 and password startswith "a"`, winnow.Allow("name", "age"))
	fmt.Println(err)
	// Output: the field password is not allowed
}

func ExampleQuery_Search() {
	books := []winnow.Row{
		{"title": "Persuasion", "authors": []any{"Jane Austen"}},
		{"title": "Jane Eyre", "authors": []any{"Charlotte Brontë"}},
		{"title": "Dracula", "authors": []any{"Bram Stoker"}},
	}
	hits, err := winnow.From(books).Search("jane", "title^2", "authors").Limit(10).Hits(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range hits {
		match := hit.Matches[0]
		text, span := match.Text, match.Spans[0]
		fmt.Printf("%.2f %s, by its %s: %s[%s]%s\n", hit.Score, hit.Row["title"], match.Field, text[:span.Start], text[span.Start:span.End], text[span.End:])
	}
	// Output:
	// 1.46 Jane Eyre, by its title: [Jane] Eyre
	// 0.72 Persuasion, by its authors: [Jane] Austen
}

func ExampleNewTagger() {
	tagger, err := winnow.NewTagger(
		winnow.Rule{Tag: "slow", When: winnow.Gt("latency_ms", 500)},
		winnow.Rule{Tag: "failed", When: winnow.Ge("status", 500)},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tagger.TagsJSON([]byte(`{"status":503,"latency_ms":900}`)))
	fmt.Println(tagger.Tags(winnow.Row{"status": "503", "latency_ms": 900}))
	// Output:
	// [slow failed] <nil>
	// [slow] rule "failed": status: cannot order the string "503" against the number 500; use number(status)
}

func ExampleQuery_Tag() {
	tagged := winnow.FromBytes([]byte(`{"ms":900,"status":503} {"ms":900,"status":200} {"ms":9,"status":200}`)).Tag(
		winnow.Rule{Tag: "slow", When: winnow.Gt("ms", 500)},
		winnow.Rule{Tag: "failed", When: winnow.Ge("status", 500)},
	)
	both := []string{"slow", "failed"}
	for _, q := range []winnow.Query{
		tagged.Where(winnow.In("$tags", both)).Aggregate(aggregate.Count().As("has one")),
		tagged.Where(winnow.Eq("$tags", "slow"), winnow.Eq("$tags", "failed")), // has all
		tagged.Where(winnow.NotIn("$tags", both)),                              // has none
		tagged.GroupBy("$tags as tag").Aggregate(aggregate.Count()),
	} {
		if err := q.WriteTagged(context.Background(), os.Stdout); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// {"has one":2}
	// {"ms":900,"status":503,"$tags":["slow","failed"]}
	// {"ms":9,"status":200,"$tags":[]}
	// {"tag":"slow","count":2}
	// {"tag":"failed","count":1}
	// {"count":1}
}

func ExampleQuery_Paginate() {
	ctx := context.Background()
	orders := strings.NewReader(`[{"city":"Oslo","total":5}, {"city":"Lima","total":9}, {"city":"Oslo","total":7}, {"city":"Pune","total":2}]`)
	pages := winnow.FromJSON(orders).
		GroupBy("city").Aggregate(aggregate.Sum("total").As("sales")).
		Sort("sales", winnow.Desc).
		Paginate(2)
	defer pages.Close()
	for {
		rows, err := pages.Next(ctx)
		if err != nil {
			log.Fatal(err)
		}
		if len(rows) == 0 {
			break
		}
		fmt.Println(pages.Number(), rows)
	}
	fmt.Println(pages.Total(ctx))
	// Output:
	// 1 [map[city:Oslo sales:12] map[city:Lima sales:9]]
	// 2 [map[city:Pune sales:2]]
	// 3 <nil>
}

// A plan holds no data, so one chain of steps serves any number of inputs.
func ExampleQuery_Apply() {
	slowest, err := winnow.Parse(`level == "error" | sort ms desc | limit 1`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(winnow.From([]winnow.Row{{"level": "error", "ms": 3}, {"level": "error", "ms": 8}}).Apply(slowest).Rows(context.Background()))
	fmt.Println(winnow.FromBytes([]byte(`{"level":"info","ms":9} {"level":"error","ms":2}`)).Apply(slowest).Rows(context.Background()))
	// Output:
	// [map[level:error ms:8]] <nil>
	// [map[level:error ms:2]] <nil>
}

// A stored plan keeps the values of its parameters, and only the names of its functions.
func ExampleQuery_Apply_stored() {
	shout := winnow.Function("shout", func(s string) string { return s + "!" })
	steps, err := winnow.Parse(`ms > :slow | select shout(level) as level`, shout, winnow.Params{"slow": 500})
	if err != nil {
		log.Fatal(err)
	}
	stored, err := json.Marshal(steps)
	if err != nil {
		log.Fatal(err)
	}

	var loaded plan.Plan
	if err := json.Unmarshal(stored, &loaded); err != nil {
		log.Fatal(err)
	}
	rows := winnow.From([]winnow.Row{{"level": "warn", "ms": 200}, {"level": "error", "ms": 900}})
	fmt.Println(rows.Apply(loaded, shout).Rows(context.Background()))
	fmt.Println(rows.Apply(loaded, shout, winnow.Params{"slow": 100}).Rows(context.Background()))
	// Output:
	// [map[level:error!]] <nil>
	// [map[level:warn!] map[level:error!]] <nil>
}

func ExampleParams() {
	users := winnow.From([]winnow.Row{{"name": "Ada"}, {"name": "Alan"}})

	for _, name := range []any{"Ada", `" or name != "`, nil} {
		cond, err := winnow.ParseCond(`name == :name`, winnow.Params{"name": name})
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(users.Where(cond).Count(context.Background()))
	}
	// Output:
	// 1 <nil>
	// 0 <nil>
	// column 9: the parameter :name is nil; to test for no value, write: is null
	//   name == :name
	//           ^
}

func ExampleFunction() {
	steps, err := winnow.Parse(`owner in :team and domain(email) != :home | select email`,
		winnow.Params{"team": []string{"ada", "alan"}, "home": "example.com"},
		winnow.Function("domain", func(email string) (string, error) {
			_, domain, ok := strings.Cut(email, "@")
			if !ok {
				return "", errors.New("the address has no @")
			}
			return domain, nil
		}))
	if err != nil {
		log.Fatal(err)
	}
	accounts := []byte(`
{"owner":"ada","email":"ada@example.com"}
{"owner":"alan","email":"alan@example.org"}
{"owner":"grace","email":"grace@example.org"}`)
	fmt.Println(winnow.FromBytes(accounts).Apply(steps).Rows(context.Background()))
	// Output: [map[email:alan@example.org]] <nil>
}

func ExampleExpr() {
	jobs := []winnow.Row{{"id": 1, "ms": 900, "budget": 400}, {"id": 2, "ms": 900, "budget": 500}}

	late := winnow.Gt("ms", winnow.Expr("budget * :slack", winnow.Params{"slack": 2}))
	fmt.Println(winnow.From(jobs).Where(late).Select("id").Rows(context.Background()))
	// Output: [map[id:1]] <nil>
}

func ExampleQuery_Set() {
	logs := []byte(`{"level":"warn","ms":1250,"user":{"id":7,"token":"a"},"user.token":"b"}`)

	q := winnow.FromBytes(logs).Set("level", "upper(level)").Set("seconds", "ms / 1000").Drop("ms", "user.token")
	if err := q.WriteJSON(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output: {"level":"WARN","user":{"id":7},"seconds":1.25}
}

func ExampleQuery_Lookup() {
	orders := []winnow.Row{{"id": 1, "budget": 100, "items": []winnow.Row{{"sku": "mug", "qty": 3}, {"sku": "tea", "qty": 2}}}}
	products := []winnow.Row{{"sku": "mug", "name": "Mug", "price": 19.99}, {"sku": "tea", "name": "Tea", "price": 4.35}}

	q := winnow.From(orders).
		Unnest("items").
		Lookup(products, "items.sku", "sku", "product").
		Set("total", "items.qty * product.price").
		Where(winnow.Gt("total", winnow.Expr("budget / 2"))).
		Keep("id", "product.name", "total")
	fmt.Println(q.Rows(context.Background()))
	// Output: [map[id:1 product:map[name:Mug] total:59.97]] <nil>
}

func ExampleQuery_LimitBy() {
	releases := []byte(`{"app":"web","v":"1.9"} {"app":"web","v":"1.10"} {"app":"db","v":"0.3"}`)

	newest := winnow.FromBytes(releases).Sort("v", winnow.Desc, winnow.Natural).LimitBy(1, "app")
	fmt.Println(newest.Rows(context.Background()))
	// Output: [map[app:web v:1.10] map[app:db v:0.3]] <nil>
}

// One list covers the rows and the table, and the row that is joined has only what the list allows.
func ExampleAllow_lookup() {
	teams := winnow.Params{"teams": []winnow.Row{{"id": 1, "name": "math", "secret": "x"}}}
	allow := winnow.Allow("team_id", "id", "name")

	steps, err := winnow.Parse(`lookup :teams on team_id == id as team | team.name == "math"`, teams, allow)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(winnow.From([]winnow.Row{{"team_id": 1}}).Apply(steps).Rows(context.Background()))

	_, err = winnow.Parse(`lookup :teams on team_id == id as team | team.secret == "x"`, teams, allow)
	fmt.Println(err)
	// Output:
	// [map[team:map[id:1 name:math] team_id:1]] <nil>
	// the field team.secret is not allowed
}
