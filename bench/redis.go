package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/winnow/winnow/bench/data"
	"github.com/winnow/winnow/source/redis"
)

// startRedis serves the access set as keys "row:N", and as the members of "log", whose score is their field n.
func startRedis(c config) (client *goredis.Client, stop func()) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().(*net.TCPAddr)
	check(listener.Close())
	server := exec.Command("redis-server", "--bind", "127.0.0.1", "--port", fmt.Sprint(address.Port), "--save", "")
	server.Dir = c.dir
	check(server.Start())
	time.Sleep(time.Second)

	client = goredis.NewClient(&goredis.Options{Addr: address.String()})
	ctx, pipeline, n := context.Background(), client.Pipeline(), 0
	c.eachAccessRow(func(_ data.AccessRow, text string) {
		pipeline.Set(ctx, fmt.Sprint("row:", n), text, 0)
		pipeline.ZAdd(ctx, "log", goredis.Z{Score: float64(n), Member: fmt.Sprintf(`{"n":%d,%s`, n, text[1:])})
		if n++; n%1000 == 0 || n == c.rows {
			must(pipeline.Exec(ctx))
		}
	})
	return client, func() {
		check(server.Process.Kill())
		_ = server.Wait() // it reports the kill
	}
}

func redisWindow(c config, client func() *goredis.Client) {
	t := table{config: c, id: "sources/redis", title: "Redis against a hand-written ZRANGE BYSCORE", columns: raceColumns}
	ctx, low := context.Background(), c.rows/2
	text := fmt.Sprintf("n between %d and %d", low, low+999)
	members := func() []string {
		return must(client().ZRangeArgs(ctx, goredis.ZRangeArgs{Key: "log", Start: low, Stop: low + 999, ByScore: true}).Result())
	}
	const asMaps, asText = "1,000 members, as maps", "1,000 members, as text"
	if client == nil {
		t.lacks(asMaps, "redis-server")
		t.lacks(asText, "redis-server")
		return
	}
	t.race(asMaps, func() race {
		log := redis.SortedSet(client(), "log", "n")
		return race{
			winnow: inProcess("winnow", func() []row { return must(parsed(log, text).Rows(ctx)) }, inAnyOrder),
			peers: []contender{inProcess("ZRANGE, json.Unmarshal", func() []row {
				texts := members()
				rows := make([]row, len(texts))
				for i, text := range texts {
					check(json.Unmarshal([]byte(text), &rows[i]))
				}
				return rows
			}, inAnyOrder)},
			target: 1 / 1.2,
		}
	})
	t.race(asText, func() race {
		log := redis.SortedSet(client(), "log", "n")
		return race{
			winnow: inProcess("winnow", func() string {
				var lines strings.Builder
				check(parsed(log, text).WriteJSON(ctx, &lines))
				return lines.String()
			}, strings.Fields),
			peers:  []contender{inProcess("ZRANGE", func() string { return strings.Join(members(), "\n") }, strings.Fields)},
			target: 1 / 1.2,
		}
	})
}
