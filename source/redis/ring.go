package redis

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"sync"

	goredis "github.com/redis/go-redis/v9"
)

var (
	errShardDown     = errors.New("a shard of the ring is down, so its keys would be missed: run the query again when it is up")
	errShardsChanged = errors.New("the ring's shards changed during the run: run the query again")
)

// A ringClient is a *Ring, or a type that embeds one.
type ringClient interface {
	ForEachShard(context.Context, func(context.Context, *goredis.Client) error) error
	Len() int
	Options() *goredis.RingOptions
	Pipeline() goredis.Pipeliner
	PoolStats() *goredis.PoolStats
}

// A ring client remaps the keys of a lost shard to the others, so a run must see the same shards throughout.
type ring struct {
	client  ringClient
	servers *servers
	first   shards
}

type shards map[*goredis.Client]bool

func (r *ring) each(ctx context.Context, visit func(*server) error) error {
	if err := r.check(ctx); err != nil {
		return err
	}
	err := concurrently(r.first, func(shard *goredis.Client, _ bool) error { return visit(r.servers.of(shard)) })
	return cmp.Or(r.check(ctx), err)
}

func (r *ring) route(ctx context.Context, request request) ([]goredis.Cmder, error) {
	if err := r.check(ctx); err != nil {
		return nil, err
	}
	pipeline := r.client.Pipeline()
	request.addAll(pipeline)
	replies, err := execute(ctx, pipeline)
	return replies, cmp.Or(r.check(ctx), err)
}

func (r *ring) check(ctx context.Context) error {
	const tries = 100 // areAll needs a moment at which no connection is made or lost
	for range tries {
		live := r.liveShards(ctx)
		if !r.areAll(live) {
			continue
		}
		if r.first == nil {
			r.first = live
		}
		if !maps.Equal(live, r.first) {
			return errShardsChanged
		}
		return nil
	}
	return errShardDown
}

func (r *ring) liveShards(ctx context.Context) shards {
	var lock sync.Mutex
	live := shards{}
	_ = r.client.ForEachShard(ctx, func(_ context.Context, shard *goredis.Client) error { // it fails only if the callback does
		lock.Lock()
		defer lock.Unlock()
		live[shard] = true
		return nil
	})
	return live
}

// areAll reports whether no shard is down. The ring's options do not follow SetAddrs, and only its pool
// statistics include a shard that is down, since they count the failed pings. So it compares those with the sum for live.
func (r *ring) areAll(live shards) bool {
	options := r.client.Options()
	mayNotPing := reflect.ValueOf(options.HeartbeatFn).Pointer() != defaultHeartbeat()
	if len(live) == 0 || len(live) != r.client.Len() || mayNotPing && len(live) < len(options.Addrs) {
		return false
	}
	before := live.connections()
	all := r.client.PoolStats()
	return before == connections{all.Misses, all.TotalConns} && before == live.connections()
}

var defaultHeartbeat = sync.OnceValue(func() uintptr {
	empty := goredis.NewRing(&goredis.RingOptions{})
	defer func() { _ = empty.Close() }() // it has no connections
	return reflect.ValueOf(empty.Options().HeartbeatFn).Pointer()
})

type connections struct{ dialed, open uint32 }

func (s shards) connections() (sum connections) {
	for shard := range s {
		stats := shard.PoolStats()
		sum.dialed += stats.Misses
		sum.open += stats.TotalConns
	}
	return sum
}
