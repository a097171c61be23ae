package winnow_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/winnow/winnow"
)

func ExampleQuery_SpillTo() {
	var log strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&log, `{"user":%d}`+"\n", i%7000)
	}
	users := winnow.FromBytes([]byte(log.String())).Distinct("user").MaxHeldBytes(64 << 10)

	_, err := users.Count(context.Background())
	fmt.Println(errors.Is(err, winnow.ErrMaxHeldBytes))

	fmt.Println(users.SpillTo(os.TempDir()).MaxSpillBytes(1 << 30).Count(context.Background()))
	// Output:
	// true
	// 7000 <nil>
}
