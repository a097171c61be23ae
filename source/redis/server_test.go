package redis_test

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/redis"
)

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func hasRealServer() bool {
	_, err := exec.LookPath("redis-server")
	return err == nil
}

func needRealServer(t testing.TB) {
	if !hasRealServer() {
		t.Skip("there is no redis-server on the PATH")
	}
}

func await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, time.Minute, 5*time.Millisecond, what)
}

// closing returns a client that is closed when the test ends.
func closing[C io.Closer](t testing.TB, client C) C {
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func connect(t testing.TB, address string) *goredis.Client {
	await(t, "the server listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return closing(t, goredis.NewClient(&goredis.Options{Addr: address, MaxRetries: -1, DialerRetries: 1}))
}

// serve starts a server of the test's own: redis-server if it is on the PATH, and else miniredis.
func serve(t testing.TB, args ...string) (client *goredis.Client, stop func()) {
	if hasRealServer() {
		return serveAt(t, freePort(t), "save ''\nrepl-diskless-sync-delay 0", args...)
	}
	server := miniredis.RunT(t)
	return connect(t, server.Addr()), server.Close
}

func serveAt(t testing.TB, port, config string, args ...string) (client *goredis.Client, stop func()) {
	path := filepath.Join(t.TempDir(), "redis.conf")
	require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
	server := exec.Command("redis-server", append([]string{path, "--bind", "127.0.0.1", "--port", port}, args...)...)
	server.Dir = filepath.Dir(path)
	require.NoError(t, server.Start())
	stop = func() {
		_ = server.Process.Kill() // it may have been stopped already
		_ = server.Wait()
	}
	t.Cleanup(stop)
	return connect(t, "127.0.0.1:"+port), stop
}

func portOf(server *goredis.Client) string {
	return strings.TrimPrefix(server.Options().Addr, "127.0.0.1:")
}

// reader adds a user who has only the commands that read data, and any others that are named.
func reader(t testing.TB, server *goredis.Client, more ...any) *goredis.Client {
	do(t, server, append([]any{"acl", "setuser", "reader", "reset", "on", ">secret", "~*", "+@read"}, more...)...)
	return closing(t, goredis.NewClient(&goredis.Options{Addr: server.Options().Addr, Username: "reader", Password: "secret"}))
}

// An interruption is a hook that acts once, ahead of the first SCAN that goes on from another.
type interruption struct {
	once sync.Once
	act  func()
}

func (i *interruption) before(commands ...goredis.Cmder) {
	for _, c := range commands {
		if c.Name() == "scan" && c.Args()[1] != uint64(0) {
			i.once.Do(i.act)
		}
	}
}

func (*interruption) DialHook(next goredis.DialHook) goredis.DialHook { return next }

func (i *interruption) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return func(ctx context.Context, command goredis.Cmder) error {
		i.before(command)
		return next(ctx, command)
	}
}

func (i *interruption) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return func(ctx context.Context, commands []goredis.Cmder) error {
		i.before(commands...)
		return next(ctx, commands)
	}
}

// eachSource returns the three ways to read what fill adds.
func eachSource(client goredis.UniversalClient) map[string]source.Source {
	return map[string]source.Source{
		"keys":    redis.Keys(client, "row:*", redis.BatchSize(500)),
		"members": redis.SortedSet(client, "set", "score", redis.BatchSize(500)),
		"named":   redis.SortedSet(client, "names", "score", redis.BatchSize(500), redis.MemberKeys("row:")),
	}
}

// count reads every row, and calls change after the first.
func count(t testing.TB, s source.Source, change func()) (int, error) {
	once := sync.OnceFunc(change)
	return winnow.FromSource(s).Where(winnow.Func(func(winnow.Row) bool { once(); return true })).Count(t.Context())
}

func assertAllRead(t testing.TB, client goredis.UniversalClient, want int) {
	t.Helper()
	for name, s := range eachSource(client) {
		n, err := count(t, s, func() {})
		assert.NoError(t, err, name)
		assert.Equal(t, want, n, name)
	}
}

func assertAllFail(t testing.TB, client goredis.UniversalClient, want string) {
	t.Helper()
	for name, s := range eachSource(client) {
		assert.Contains(t, trial.Outcome(t, s, "count"), want, name)
	}
}

func do(t testing.TB, client goredis.UniversalClient, args ...any) {
	t.Helper()
	require.NoError(t, client.Do(t.Context(), args...).Err(), "%v", args)
}

// fill adds n rows, with ids from 0, as keys "row:ID" and as members of "set". The members of "names" are the IDs.
func fill(t testing.TB, client goredis.UniversalClient, n int, score func(id int) int) {
	pipeline := client.Pipeline()
	for id := range n {
		padded := strconv.Itoa(1e7 + id)
		row := `{"id":"` + padded + `","score":` + strconv.Itoa(score(id)) + `}`
		pipeline.Set(t.Context(), "row:"+padded, row, 0)
		pipeline.ZAdd(t.Context(), "set", goredis.Z{Score: float64(score(id)), Member: row})
		pipeline.ZAdd(t.Context(), "names", goredis.Z{Score: float64(score(id)), Member: padded})
		if id%1000 == 0 || id == n-1 {
			_, err := pipeline.Exec(t.Context())
			require.NoError(t, err)
		}
	}
}
