package redis_test

import (
	"net"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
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

// serve starts a server of the test's own: redis-server if it is on the PATH, and else miniredis.
func serve(t testing.TB, args ...string) (client *goredis.Client, stop func()) {
	var address string
	if hasRealServer() {
		port := freePort(t)
		server := exec.Command("redis-server", append([]string{"--bind", "127.0.0.1", "--port", port, "--save", ""}, args...)...)
		server.Dir = t.TempDir()
		require.NoError(t, server.Start())
		address, stop = "127.0.0.1:"+port, func() {
			_ = server.Process.Kill() // it may have been stopped already
			_ = server.Wait()
		}
	} else {
		server := miniredis.RunT(t)
		address, stop = server.Addr(), server.Close
	}
	t.Cleanup(stop)
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, 20*time.Second, 5*time.Millisecond)
	client = goredis.NewClient(&goredis.Options{Addr: address, MaxRetries: -1, DialerRetries: 1})
	t.Cleanup(func() { _ = client.Close() })
	return client, stop
}

func do(t testing.TB, client goredis.UniversalClient, args ...any) {
	t.Helper()
	require.NoError(t, client.Do(t.Context(), args...).Err(), "%v", args)
}

// fill adds n rows, with ids from 0, as keys "row:ID" and as members of "set".
func fill(t testing.TB, client goredis.UniversalClient, n int, score func(id int) int) {
	pipeline := client.Pipeline()
	for id := range n {
		padded := strconv.Itoa(1e7 + id)
		row := `{"id":"` + padded + `","score":` + strconv.Itoa(score(id)) + `}`
		pipeline.Set(t.Context(), "row:"+padded, row, 0)
		pipeline.ZAdd(t.Context(), "set", goredis.Z{Score: float64(score(id)), Member: row})
		if id%1000 == 0 || id == n-1 {
			_, err := pipeline.Exec(t.Context())
			require.NoError(t, err)
		}
	}
}
