package schema_test

import (
	"context"
	"fmt"
	"log"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/schema"
)

func Example() {
	users := schema.Object(schema.Fields{
		"name":    schema.String(),
		"age":     schema.Number().Nullable(),
		"premium": schema.Bool().Optional(),
	})
	q := winnow.From([]winnow.Row{{"name": "Ada", "age": 36}}).WithSchema(users)

	fmt.Println(q.Where(winnow.Eq("nmae", "Ada")).Sort("premium").Err())
	fmt.Println(q.Where(winnow.Eq("name", "Ada")).Count(context.Background()))
	// Output:
	// step 1 (where): unknown field nmae; did you mean name?
	// step 2 (sort): premium has type boolean, which is not sortable; sort by a number, a string or a time
	// 1 <nil>
}

func ExampleInferFrom() {
	logs := []byte(`
{"time":"2026-03-01T12:00:00Z","http":{"status":200}}
{"time":"2026-03-01T12:00:01Z","http":{"status":null},"tags":["slow"]}`)

	s, err := schema.InferFrom(winnow.FromBytes(logs).Limit(1000).Iter(context.Background()))
	if err != nil {
		log.Fatal(err)
	}
	for path, field := range s.Paths() {
		fmt.Printf("%s: %s, optional: %t\n", path, field, field.IsOptional())
	}
	// Output:
	// http: object, optional: false
	// http.status: number | null, optional: false
	// tags: array of string, optional: true
	// time: time, optional: false
}
