package winnow_test

import (
	"context"
	"fmt"
	"log"

	"github.com/winnow/winnow"
)

func ExampleQuery_Expose() {
	users := []winnow.Row{
		{"name": "Ada", "password": "a", "address": winnow.Row{"city": "London", "street": "St James's"}},
		{"name": "Eve", "password": "b", "deleted": true},
	}
	public := winnow.From(users).Where(winnow.Ne("deleted", true)).Expose("name", "address.city")

	fmt.Println(public.Rows(context.Background()))
	fmt.Println(public.Where(winnow.StartsWith("password", "a")).Err())
	// Output:
	// [map[address:map[city:London] name:Ada]] <nil>
	// the field password is not allowed
}

func ExampleQuery_Scroll() {
	users := []winnow.Row{{"id": 1, "name": "Grace"}, {"id": 2, "name": "Ada"}, {"id": 3, "name": "Ada"}}
	byName := winnow.From(users).Sort("name")

	for token := ""; ; {
		rows, next, err := byName.Scroll(context.Background(), "id", token, 2)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rows)
		if next == "" {
			break
		}
		token = next
	}
	// Output:
	// [map[id:2 name:Ada] map[id:3 name:Ada]]
	// [map[id:1 name:Grace]]
}

func ExampleFuncOf() {
	type User struct {
		ID   int64
		Team string
	}
	users := []User{{1, "red"}, {2, "blue"}, {3, "red"}, {5, "blue"}}
	odd := winnow.From(users).Where(winnow.FuncOf(func(u User) bool { return u.ID%2 == 1 }))

	teams, err := winnow.GroupsOf[User](context.Background(), odd.GroupBy("Team"))
	fmt.Println(teams, err)
	// Output: [{[red] [{1 red} {3 red}]} {[blue] [{5 blue}]}] <nil>
}
