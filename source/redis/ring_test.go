package redis_test

import (
	"context"
	"sync"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/trial"
)

// addresses names the servers a, b and so on.
func addresses(servers ...*goredis.Client) map[string]string {
	named := map[string]string{}
	for i, server := range servers {
		named[string(rune('a'+i))] = server.Options().Addr
	}
	return named
}

func newRing(t *testing.T, servers ...*goredis.Client) *goredis.Ring {
	return closing(t, goredis.NewRing(&goredis.RingOptions{Addrs: addresses(servers...), HeartbeatFrequency: 5 * time.Millisecond, MaxRetries: -1, DialerRetries: 1}))
}

func TestARingIsHeldToItsCurrentShards(t *testing.T) {
	a, _ := serve(t)
	b, _ := serve(t)
	c, stop := serve(t)
	grown, shrunk, whole := newRing(t, a, b), newRing(t, a, b, c), newRing(t, a, b, c)
	grown.SetAddrs(addresses(a, b, c))
	fill(t, grown, 3000, same)
	assertKeysComeInOrder(t, grown, 3000)
	assertAllRead(t, grown, 3000)

	stop()
	for _, ring := range []*goredis.Ring{grown, whole} {
		await(t, "the ring has lost the shard", func() bool { return ring.Len() == 2 })
		assertAllFail(t, ring, "a shard of the ring is down")
	}

	shrunk.SetAddrs(addresses(a, b))
	do(t, a, "flushall")
	do(t, b, "flushall")
	fill(t, shrunk, 600, same)
	assertAllRead(t, shrunk, 600)
}

func TestAShardThatIsDownWithoutHavingBeenUsed(t *testing.T) {
	a, _ := serve(t)
	b, _ := serve(t)
	ring := closing(t, goredis.NewRing(&goredis.RingOptions{
		Addrs: addresses(a, b), HeartbeatFrequency: time.Millisecond,
		HeartbeatFn: func(_ context.Context, shard *goredis.Client) bool { return shard.Options().Addr == a.Options().Addr },
	}))
	await(t, "the ring has lost the shard", func() bool { return ring.Len() == 1 })
	assertAllFail(t, ring, "a shard of the ring is down")
}

func TestKeysThatARingHasLeftBehind(t *testing.T) {
	a, _ := serve(t)
	b, _ := serve(t)
	ring := newRing(t, a, b)
	fill(t, ring, 600, same)
	ring.SetAddrs(addresses(b, a))
	assertAllFail(t, ring, "where the client does not look for it")

	do(t, ring, "zadd", "set", 0, `{"score":0}`)
	assert.Contains(t, trial.Outcome(t, eachSource(ring)["members"], "count"), "where the client does not look for it", "each shard has part of the set")
}

func TestARingThatChangesDuringARun(t *testing.T) {
	for _, name := range []string{"keys", "members", "named"} {
		a, _ := serve(t)
		b, stop := serve(t)
		ring := newRing(t, a, b)
		fill(t, ring, 600, same)
		s := eachSource(ring)[name]

		n, err := count(t, s, func() { ring.SetAddrs(addresses(a)) })
		require.ErrorContains(t, err, "the ring's shards changed during the run", "%s: %d rows", name, n)

		ring.SetAddrs(addresses(a, b))
		n, err = count(t, s, func() {
			stop()
			await(t, "the ring has lost the shard", func() bool { return ring.Len() == 1 })
		})
		require.ErrorContains(t, err, "a shard of the ring is down", "%s: %d rows", name, n)
	}
}

func TestARingThatIsBusyIsNotTakenToBeDown(t *testing.T) {
	a, _ := serve(t)
	b, _ := serve(t)
	ring := closing(t, goredis.NewRing(&goredis.RingOptions{Addrs: addresses(a, b), MaxIdleConns: 1, PipelinePoolSize: 2}))
	fill(t, ring, 600, same)
	var runs sync.WaitGroup
	for range 6 {
		runs.Go(func() { assertAllRead(t, ring, 600) })
	}
	runs.Wait()
}

func TestAKeyThatGoesFromARingIsNoRow(t *testing.T) {
	a, _ := serve(t)
	b, _ := serve(t)
	ring := newRing(t, a, b)
	fill(t, ring, 600, same)
	n, err := count(t, eachSource(ring)["keys"], func() { do(t, ring, "del", "row:10000599") })
	require.NoError(t, err)
	assert.Equal(t, 599, n)
}
