package winnow_test

import (
	"context"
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
	users := winnow.FromBytes([]byte(log.String())).Distinct("user").
		MaxHeldBytes(64 << 10).SpillTo(os.TempDir()).MaxSpillBytes(1 << 30)
	fmt.Println(users.Count(context.Background()))
	// Output: 7000 <nil>
}
