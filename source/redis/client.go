package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	goredis "github.com/redis/go-redis/v9"
)

type visit = func(context.Context, *goredis.Client) error

// The three kinds of client, and types that embed one.
type (
	single  interface{ Options() *goredis.Options }
	cluster interface {
		ForEachMaster(context.Context, visit) error
	}
	ring interface {
		ForEachShard(context.Context, visit) error
		Options() *goredis.RingOptions
		Len() int
	}
)

func isKnown(client goredis.UniversalClient) bool {
	switch client.(type) {
	case single, cluster, ring:
		return true
	}
	return false
}

// allUp fails for a ring that has lost a shard, since it then looks for those keys on the others.
func allUp(client goredis.UniversalClient) error {
	if r, ok := client.(ring); ok && r.Len() < len(r.Options().Addrs) {
		return fmt.Errorf("only %d of the ring's %d shards are up", r.Len(), len(r.Options().Addrs))
	}
	return nil
}

// eachServer calls scan, perhaps concurrently, for each server that has some of the keys.
func eachServer(ctx context.Context, client goredis.UniversalClient, scan func(goredis.Cmdable) error) error {
	each := func(_ context.Context, server *goredis.Client) error { return scan(server) }
	switch many := client.(type) {
	case cluster:
		return many.ForEachMaster(ctx, each)
	case ring:
		return many.ForEachShard(ctx, each)
	}
	slots := client.ClusterSlots(ctx).Val() // none, unless it is in a cluster
	if slices.ContainsFunc(slots, func(s goredis.ClusterSlot) bool {
		return len(s.Nodes) > 0 && len(slots[0].Nodes) > 0 && s.Nodes[0].Addr != slots[0].Nodes[0].Addr
	}) {
		return errors.New("the server has only part of a cluster's keys: use a *ClusterClient")
	}
	return scan(client)
}

// await gives up on a command when ctx ends, which go-redis by default does not.
// The command then ends by the client's own timeout.
func await[T any](ctx context.Context, client goredis.UniversalClient, command func() (T, error)) (zero T, _ error) {
	call := func() (T, error) {
		before := allUp(client)
		result, err := command()
		return result, cmp.Or(before, allUp(client), err)
	}
	if ctx.Done() == nil {
		return call()
	}
	var result T
	var err error
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		result, err = call()
	}()
	select {
	case panicked := <-done:
		if panicked != nil {
			panic(panicked) // of the caller's hook, on the caller's goroutine
		}
		return result, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}
