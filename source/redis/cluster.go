package redis

import (
	"context"
	"fmt"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// A clusterClient is a *ClusterClient, or a type that embeds one.
type clusterClient interface {
	ForEachMaster(context.Context, func(context.Context, *goredis.Client) error) error
	MasterForKey(context.Context, string) (*goredis.Client, error)
	Options() *goredis.ClusterOptions
}

// A cluster is read from its masters. The client's own routing may pick another replica for each command.
type cluster struct {
	client  clusterClient
	servers *servers
}

// each visits every master. ForEachMaster first reloads the list of them.
func (c cluster) each(ctx context.Context, visit func(*server) error) error {
	return c.client.ForEachMaster(ctx, func(_ context.Context, master *goredis.Client) error { return visit(c.servers.of(master)) })
}

// route tries again after a failure, since the client's map of the slots may be out of date.
func (c cluster) route(ctx context.Context, r request) ([]goredis.Cmder, error) {
	const tries, firstWait = 5, 10 * time.Millisecond
	for try := 0; ; try++ {
		replies, err := c.send(ctx, r)
		if err == nil || try == tries-1 || ctx.Err() != nil {
			return replies, err
		}
		time.Sleep(firstWait << try)
		if err := c.each(ctx, func(*server) error { return nil }); err != nil {
			return nil, err
		}
	}
}

func (c cluster) send(ctx context.Context, r request) ([]goredis.Cmder, error) {
	indexes, meetsAnother := map[*server][]int{}, false
	for i, key := range r.keys {
		client, err := c.client.MasterForKey(ctx, key)
		if err != nil {
			return nil, err
		}
		master := c.servers.of(client)
		indexes[master] = append(indexes[master], i)
		meetsAnother = meetsAnother || master.first == nil
	}
	if meetsAnother {
		if err := c.checkNoFailover(ctx); err != nil {
			return nil, err
		}
	}
	replies := make([]goredis.Cmder, len(r.keys))
	return replies, concurrently(indexes, func(master *server, own []int) error {
		answers, err := master.send(ctx, r.only(own).addAll)
		for n, reply := range answers {
			if isRedirect(reply) {
				return fmt.Errorf("%w: %w", errMigrating, reply.Err())
			}
			replies[own[n]] = reply
		}
		return err
	})
}

// checkNoFailover asks the known masters to identify themselves again, since a new one may be a replica that has taken over.
func (c cluster) checkNoFailover(ctx context.Context) error {
	return concurrently(c.servers.met, func(_ *goredis.Client, master *server) error {
		if master.first == nil {
			return nil
		}
		_, err := master.send(ctx, func(goredis.Pipeliner) {})
		return err
	})
}

func isRedirect(reply goredis.Cmder) bool {
	return goredis.HasErrorPrefix(reply.Err(), "MOVED ") || goredis.HasErrorPrefix(reply.Err(), "ASK ")
}

// concurrently runs call for each item at once, waits for them all, and returns one of their errors.
func concurrently[K comparable, V any](items map[K]V, call func(K, V) error) error {
	var calls sync.WaitGroup
	failures := make(chan error, len(items))
	for key, value := range items {
		calls.Go(func() {
			if err := call(key, value); err != nil {
				failures <- err
			}
		})
	}
	calls.Wait()
	close(failures)
	return <-failures
}
