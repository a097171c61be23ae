package winnow_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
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
	// column 10: error is not a value; for a string, write it in quotes: "error"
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
