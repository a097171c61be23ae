package redis_test

import (
	"context"
	"fmt"
	"log"

	"github.com/alicebob/miniredis/v2"
	goredis "github.com/redis/go-redis/v9"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source/redis"
)

func Example() {
	server, err := miniredis.Run() // stands in for a real one
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	ctx, client := context.Background(), goredis.NewClient(&goredis.Options{Addr: server.Addr()})
	defer func() { _ = client.Close() }()

	client.Set(ctx, "user:1", `{"name":"Ada","age":36}`, 0)
	client.HSet(ctx, "user:2", "name", "Grace", "age", 45)
	// The values of a hash are strings, so this reads them as numbers.
	fmt.Println(winnow.FromSource(redis.Keys(client, "user:*")).Avg(ctx, "number(age)"))

	client.ZAdd(ctx, "board",
		goredis.Z{Score: 70, Member: `{"name":"Ada","points":70}`},
		goredis.Z{Score: 90, Member: `{"name":"Grace","points":90}`})
	fmt.Println(winnow.FromSource(redis.SortedSet(client, "board", "points")).Sort("points", winnow.Desc).First(ctx))
	// Output:
	// 40.5 <nil>
	// map[name:Grace points:90] <nil>
}
