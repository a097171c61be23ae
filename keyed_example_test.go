package winnow_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/winnow/winnow"
)

func ExampleKeyedBy() {
	type User struct {
		Name string `json:"name"`
		Plan string `json:"plan"`
	}
	users := winnow.NewIndex([]User{{"ada", "free"}, {"bob", "free"}}, winnow.KeyedBy("name"))
	paying := users.Query().Where(winnow.Eq("plan", "paid"))

	err := errors.Join(
		users.Put(User{"eve", "paid"}), // a new row goes last
		users.Put(User{"ada", "paid"}), // a replaced one keeps its place
		users.Delete("bob"),
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(winnow.Collect[User](context.Background(), paying))
	// Output: [{ada paid} {eve paid}] <nil>
}
