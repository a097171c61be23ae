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
