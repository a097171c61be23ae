package redis_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source/redis"
)

// manyRows takes SCAN more than one call.
const manyRows = 6000

func follow(t *testing.T, replica, master *goredis.Client) {
	do(t, replica, "replicaof", "127.0.0.1", portOf(master))
	await(t, "the replica has synced", func() bool {
		return strings.Contains(replica.Info(t.Context(), "replication").Val(), "master_link_status:up")
	})
}

// replicated returns a filled master and its replicas.
func replicated(t *testing.T, n int) (master *goredis.Client, replicas []*goredis.Client) {
	needRealServer(t)
	t.Parallel()
	master, _ = serve(t)
	fill(t, master, manyRows, same)
	for range n {
		replica, _ := serve(t)
		follow(t, replica, master)
		replicas = append(replicas, replica)
	}
	return master, replicas
}

// watch starts Sentinel, and returns its address once it can reach the replicas.
func watch(t *testing.T, master *goredis.Client, replicas int) []string {
	sentinel, _ := serveAt(t, freePort(t), "sentinel monitor main 127.0.0.1 "+portOf(master)+" 1", "--sentinel")
	await(t, "Sentinel knows the replicas", func() bool {
		known := fmt.Sprint(sentinel.Do(t.Context(), "sentinel", "replicas", "main").Val())
		return strings.Count(known, "master-link-status:ok") == replicas && !strings.Contains(known, "disconnected")
	})
	return []string{sentinel.Options().Addr}
}

// balanced returns a client whose connections go to each server in turn, and last one command unless they are held.
func balanced(t *testing.T, servers ...*goredis.Client) *goredis.Client {
	var turn atomic.Int32
	return closing(t, goredis.NewClient(&goredis.Options{
		Addr: servers[0].Options().Addr, ConnMaxLifetime: time.Nanosecond,
		Dialer: func(ctx context.Context, network, _ string) (net.Conn, error) {
			server := servers[int(turn.Add(1)-1)%len(servers)]
			return new(net.Dialer).DialContext(ctx, network, server.Options().Addr)
		},
	}))
}

func TestConcurrentRunsThroughSentinel(t *testing.T) {
	master, _ := replicated(t, 2)
	sentinel := watch(t, master, 2)
	replicas := closing(t, goredis.NewFailoverClient(&goredis.FailoverOptions{MasterName: "main", SentinelAddrs: sentinel, ReplicaOnly: true, PoolFIFO: true}))
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() { assertAllRead(t, replicas, manyRows) })
	}
	runs.Wait()
	stats := replicas.PoolStats()
	assert.Equal(t, stats.TotalConns, stats.IdleConns, "no connection is still held")

	assertAllRead(t, closing(t, goredis.NewFailoverClusterClient(&goredis.FailoverOptions{MasterName: "main", SentinelAddrs: sentinel, RouteRandomly: true})), manyRows)
}

func TestAFailoverDuringARunIsAnError(t *testing.T) {
	master, replicas := replicated(t, 1)
	sentinel := watch(t, master, 1)
	client := closing(t, goredis.NewFailoverClient(&goredis.FailoverOptions{MasterName: "main", SentinelAddrs: sentinel}))
	_, err := count(t, redis.Keys(client, "row:*"), func() {
		do(t, connect(t, sentinel[0]), "sentinel", "failover", "main")
		await(t, "the client has the new master", func() bool {
			return strings.Contains(client.Info(t.Context(), "server").Val(), "tcp_port:"+portOf(replicas[0]))
		})
	})
	require.ErrorContains(t, err, "the server changed during the run")
	assertAllRead(t, client, manyRows)
}

func TestARunStaysOnOneReplica(t *testing.T) {
	master, replicas := replicated(t, 2)
	do(t, replicas[1], "config", "set", "replica-read-only", "no")
	do(t, replicas[1], "flushall") // as one that lags lacks rows
	for name := range eachSource(master) {
		// The first connection shows that these are replicas, and the next is kept.
		n, err := count(t, eachSource(balanced(t, replicas[1], replicas[0]))[name], func() {})
		require.NoError(t, err, name)
		assert.Equal(t, manyRows, n, name)

		n, err = count(t, eachSource(balanced(t, master, replicas[1]))[name], func() {})
		assert.ErrorContains(t, err, "the server changed during the run", "%s: %d rows", name, n)
	}
}

func TestAReplicaMustBeKnownToBeInSync(t *testing.T) {
	master, replicas := replicated(t, 1)
	assertAllRead(t, reader(t, master), manyRows)
	assertAllFail(t, reader(t, replicas[0]), "allow the user +info")
	assertAllRead(t, reader(t, replicas[0], "+info"), manyRows)

	do(t, master, "config", "set", "repl-diskless-sync-delay", 3600)
	syncing, _ := serve(t, "--replicaof", "127.0.0.1", portOf(master))
	assertAllFail(t, syncing, "not in sync with its master")

	_, err := count(t, redis.Keys(replicas[0], "row:*"), func() { do(t, replicas[0], "replicaof", "127.0.0.1", portOf(syncing)) })
	assert.ErrorContains(t, err, "not in sync with its master")
}

func TestAConnectionThatIsReplacedDuringAScan(t *testing.T) {
	master, replicas := replicated(t, 1)
	for server, want := range map[*goredis.Client]string{master: fmt.Sprintf(`{"count":%d}`, manyRows), replicas[0]: `[error redis "row:*": `} {
		client := closing(t, goredis.NewClient(&goredis.Options{Addr: server.Options().Addr}))
		client.AddHook(&interruption{act: func() { do(t, server, "client", "kill", "type", "normal") }})
		assert.Contains(t, trial.Outcome(t, redis.Keys(client, "row:*"), "count"), want)
	}
}

func TestACancelledRunGivesBackItsConnection(t *testing.T) {
	_, replicas := replicated(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	replicas[0].AddHook(&interruption{act: func() {
		cancel()
		<-returned
	}})
	_, err := trial.Query(t, redis.Keys(replicas[0], "row:*"), "").Count(ctx)
	close(returned)
	require.ErrorIs(t, err, context.Canceled)
	await(t, "the connection is idle", func() bool {
		stats := replicas[0].PoolStats()
		return stats.IdleConns == stats.TotalConns
	})
}

func TestARestartIsNoShortResult(t *testing.T) {
	needRealServer(t)
	t.Parallel()
	server, stop := serve(t)
	restart := func() {
		stop()
		server, stop = serveAt(t, portOf(server), "save ''")
	}
	client := closing(t, goredis.NewClient(&goredis.Options{Addr: server.Options().Addr}))
	ring := closing(t, goredis.NewRing(&goredis.RingOptions{Addrs: addresses(server)}))
	for _, client := range []goredis.UniversalClient{client, ring} {
		for name, s := range eachSource(client) {
			fill(t, server, 600, same)
			n, err := count(t, s, restart)
			assert.ErrorContains(t, err, "the server changed during the run", "%T, %s: %d rows", client, name, n)
		}
	}
	fill(t, server, manyRows, same)
	client.AddHook(&interruption{act: restart})
	assert.Contains(t, trial.Outcome(t, redis.Keys(client, "row:*"), "count"), "the server changed during the run")
}

func TestARunHoldsNoConnectionToAMaster(t *testing.T) {
	needRealServer(t)
	server, _ := serve(t)
	fill(t, server, 600, same)
	client := closing(t, goredis.NewClient(&goredis.Options{Addr: server.Options().Addr, PoolSize: 1}))
	for name, s := range eachSource(client) {
		n, err := count(t, s, func() { do(t, client, "ping") })
		require.NoError(t, err, name)
		assert.Equal(t, 600, n, name)
	}
}
