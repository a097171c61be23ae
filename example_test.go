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
