// Command quickstart is the program in the README.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/winnow/winnow"
)

func main() {
	ctx := context.Background()
	users := []winnow.Row{{"name": "Ada", "age": 36}, {"name": "Linus", "age": 22}} // or structs
	fmt.Println(winnow.From(users).Where(winnow.Ge("age", 36)).Sort("name").Rows(ctx))

	logs := strings.NewReader(`{"level":"error","service":"api"}`) // any reader, streamed
	steps, err := winnow.Parse(`level == "error" | count by service`)
	if err != nil {
		log.Fatal(err)
	}
	if err := winnow.FromJSON(logs).Apply(steps).WriteJSON(ctx, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
