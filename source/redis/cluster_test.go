package redis_test

import (
	"context"
	"strings"
	"testing"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source/redis"
)

// A cluster has two masters, with twice manyRows between them, and a spare node with no slots.
type cluster struct {
	low, high, spare *goredis.Client
	stopHigh         func()
}

func newCluster(t *testing.T) (c cluster) {
	needRealServer(t)
	t.Parallel()
	var others [][]any
	start := func(slots ...any) (*goredis.Client, func()) {
		bus := freePort(t)
		node, stop := serve(t, "--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-require-full-coverage", "no", "--cluster-allow-replica-migration", "no")
		do(t, node, "cluster", "set-config-epoch", len(others)+1)
		if slots != nil {
			do(t, node, append([]any{"cluster", "addslotsrange"}, slots...)...)
		}
		for _, meet := range others {
			do(t, node, meet...)
		}
		others = append(others, []any{"cluster", "meet", "127.0.0.1", portOf(node), bus})
		return node, stop
	}
	c.low, _ = start(0, 8000)
	c.high, c.stopHigh = start(8001, 16383)
	c.spare, _ = start()
	for _, node := range c.nodes() {
		await(t, "the cluster has formed", func() bool {
			info := node.ClusterInfo(t.Context()).Val()
			return strings.Contains(info, "cluster_state:ok") && strings.Contains(info, "slots_ok:16384") &&
				strings.Count(node.ClusterNodes(t.Context()).Val(), "master -") == 3
		})
	}
	fill(t, c.client(t, goredis.ClusterOptions{}), 2*manyRows, same)
	return c
}

func (c cluster) nodes() []*goredis.Client { return []*goredis.Client{c.low, c.high, c.spare} }

func (c cluster) client(t *testing.T, options goredis.ClusterOptions) *goredis.ClusterClient {
	options.Addrs, options.DialerRetries = []string{c.low.Options().Addr}, 1
	return closing(t, goredis.NewClusterClient(&options))
}

func idOf(t *testing.T, node *goredis.Client) string { return node.ClusterMyID(t.Context()).Val() }

// migrate moves the keys of a key's slot to the spare node, and returns how to hand over the slot itself.
func (c cluster) migrate(t *testing.T, key string) (finish func()) {
	slot, from := int(c.low.ClusterKeySlot(t.Context(), key).Val()), c.low
	if slot > 8000 {
		from = c.high
	}
	do(t, c.spare, "cluster", "setslot", slot, "importing", idOf(t, from))
	do(t, from, "cluster", "setslot", slot, "migrating", idOf(t, c.spare))
	for _, key := range from.ClusterGetKeysInSlot(t.Context(), slot, 1000).Val() {
		do(t, from, "migrate", "127.0.0.1", portOf(c.spare), key, 0, 60_000)
	}
	return func() {
		for _, node := range []*goredis.Client{c.spare, c.low, c.high} {
			do(t, node, "cluster", "setslot", slot, "node", idOf(t, c.spare))
		}
	}
}

// addEmptyReplica makes the spare node a replica that is never sent the rows.
func (c cluster) addEmptyReplica(t *testing.T, master *goredis.Client) {
	do(t, master, "config", "set", "repl-diskless-sync-delay", 3600)
	do(t, c.spare, "cluster", "replicate", idOf(t, master))
	for _, node := range c.nodes() {
		await(t, "the replica is known", func() bool { return strings.Contains(node.ClusterNodes(t.Context()).Val(), "slave") })
	}
}

func TestAClusterAndAReadOnlyUser(t *testing.T) {
	c := newCluster(t)
	assertKeysComeInOrder(t, c.client(t, goredis.ClusterOptions{}), 2*manyRows)
	assert.Contains(t, trial.Outcome(t, redis.Keys(c.low, "row:*"), "count"), "only 8001 of the cluster's 16384 slots")
	assert.Contains(t, trial.Outcome(t, redis.Keys(reader(t, c.low), "row:*"), "count"), "allow the user +cluster|nodes")

	allow := func(commands ...any) *goredis.ClusterClient {
		for _, node := range c.nodes() {
			reader(t, node, commands...)
		}
		return c.client(t, goredis.ClusterOptions{Username: "reader", Password: "secret"})
	}
	assert.Contains(t, trial.Outcome(t, redis.Keys(allow("+cluster|slots"), "row:*"), "count"), "allow the user +cluster|nodes")
	assertAllRead(t, allow("+cluster|slots", "+cluster|nodes"), 2*manyRows)
}

func TestAClusterIsReadFromItsMasters(t *testing.T) {
	c := newCluster(t)
	c.addEmptyReplica(t, c.low)
	slots := func(context.Context) ([]goredis.ClusterSlot, error) {
		return []goredis.ClusterSlot{
			{Start: 0, End: 8000, Nodes: []goredis.ClusterNode{{Addr: c.low.Options().Addr}, {Addr: c.spare.Options().Addr}}},
			{Start: 8001, End: 16383, Nodes: []goredis.ClusterNode{{Addr: c.high.Options().Addr}}},
		}, nil
	}
	readOnly := func(ctx context.Context, conn *goredis.Conn) error { return conn.ReadOnly(ctx).Err() }
	for _, random := range []bool{false, true} {
		assertAllRead(t, c.client(t, goredis.ClusterOptions{ReadOnly: true, RouteRandomly: random, ClusterSlots: slots, OnConnect: readOnly}), 2*manyRows)
	}
}

func TestSlotsThatMigrate(t *testing.T) {
	c := newCluster(t)
	client := c.client(t, goredis.ClusterOptions{})
	finish := c.migrate(t, "row:10000001")
	assert.Contains(t, trial.Outcome(t, redis.Keys(client, "row:*"), "count"), "slots are migrating")
	assert.Contains(t, trial.Outcome(t, eachSource(client)["named"], "count"), "slots are migrating")
	finish()
	assertAllRead(t, client, 2*manyRows)

	for name, key := range map[string]string{"keys": "row:10011111", "members": "set", "named": "names"} {
		n, err := count(t, eachSource(client)[name], func() { c.migrate(t, key)() })
		require.NoError(t, err, name)
		assert.Equal(t, 2*manyRows, n, "%s: a slot that has moved is followed", name)
	}

	client = c.client(t, goredis.ClusterOptions{})
	master, err := client.MasterForKey(t.Context(), "row:10000002")
	require.NoError(t, err)
	master.AddHook(&interruption{act: func() { c.migrate(t, "row:10000002")() }})
	assert.Contains(t, trial.Outcome(t, redis.Keys(client, "row:*"), "count"), "slots are migrating")
}

func TestAFailoverInAClusterDuringARunIsAnError(t *testing.T) {
	c := newCluster(t)
	c.addEmptyReplica(t, c.high)
	client := c.client(t, goredis.ClusterOptions{})
	n, err := count(t, eachSource(client)["keys"], func() {
		c.stopHigh()
		do(t, c.spare, "cluster", "failover", "takeover")
		await(t, "the other master knows", func() bool {
			return !strings.Contains(c.low.ClusterNodes(t.Context()).Val(), "slave")
		})
	})
	assert.ErrorContains(t, err, c.high.Options().Addr, "%d rows", n)
}

func TestSlotsWithNoLiveMaster(t *testing.T) {
	c := newCluster(t)
	client, gone := c.client(t, goredis.ClusterOptions{}), idOf(t, c.high)
	c.stopHigh()
	assert.Contains(t, trial.Outcome(t, redis.Keys(client, "row:*"), "count"), `[error redis "row:*": `)
	do(t, c.low, "cluster", "forget", gone)
	_ = c.spare.ClusterForget(t.Context(), gone) // it may have heard already
	assert.Contains(t, trial.Outcome(t, redis.Keys(client, "row:*"), "count"), "only 8001 of the cluster's 16384 slots")
}

func TestSlotsLaidOutByHand(t *testing.T) {
	needRealServer(t)
	low, _ := serve(t)
	high, _ := serve(t)
	splitAt := func(slot int) *goredis.ClusterClient {
		return closing(t, goredis.NewClusterClient(&goredis.ClusterOptions{ClusterSlots: func(context.Context) ([]goredis.ClusterSlot, error) {
			return []goredis.ClusterSlot{
				{Start: 0, End: slot, Nodes: []goredis.ClusterNode{{Addr: low.Options().Addr}}},
				{Start: slot + 1, End: 16383, Nodes: []goredis.ClusterNode{{Addr: high.Options().Addr}}},
			}, nil
		}}))
	}
	fill(t, splitAt(8000), 600, same)
	assertAllRead(t, splitAt(8000), 600)
	assert.Contains(t, trial.Outcome(t, redis.Keys(splitAt(100), "row:*"), "count"), "where the client does not look for it")
}
