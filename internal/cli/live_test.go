package cli

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/testhook"
	"github.com/winnow/winnow/plan"
)

func inSmallBatches(t *testing.T, from io.Reader, query string) exec.Query {
	steps, err := plan.Names{}.Parse(query)
	require.NoError(t, err)
	q := winnow.FromJSON(from).Apply(steps).Workers(3)
	require.NoError(t, q.Err())
	return exec.Unwrap(testhook.InBatchesOf(q, 300))
}

func randomRows(n int) (rows []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		rows = append(rows, fmt.Sprintf(`{"i":%d,"k":"key %d","v":%d}`+"\n", i, random.IntN(7), random.IntN(50)))
	}
	return rows
}

func TestSnapshotsGiveTheResultSoFarAndChangeNothing(t *testing.T) {
	rows := randomRows(600)
	result := func(query string, rows []string) string {
		var out strings.Builder
		require.NoError(t, exec.WriteJSON(t.Context(), inSmallBatches(t, strings.NewReader(strings.Join(rows, "")), query), &out, false))
		return out.String()
	}
	for _, query := range []string{
		"stats count(), percentile(v, 90), sum(v) / count() as mean by k | sort count desc | limit 3",
		"sort v desc | select i, upper(k) | limit 5",
		"sort v | limit 2 by k",
		"sort v | count",
		`search "key 3" in k | limit 4 | select i, $score`,
		"v > 9 | tail 20 | count by k",
	} {
		from, feed := io.Pipe()
		q := inSmallBatches(t, from, query)
		require.NoError(t, q.CheckLive())
		live := exec.NewLive(q, false)
		var final strings.Builder
		var running sync.WaitGroup
		running.Go(func() { assert.NoError(t, live.WriteJSON(t.Context(), &final)) })
		for end := 200; end <= len(rows); end += 200 {
			_, err := io.WriteString(feed, strings.Join(rows[end-200:end], ""))
			require.NoError(t, err)
			want := result(query, rows[:end])
			require.Eventually(t, func() bool {
				var view strings.Builder
				_, err := live.Snapshot(t.Context(), &view, nil)
				return err == nil && view.String() == want
			}, time.Minute, time.Millisecond, query)
		}
		require.NoError(t, feed.Close())
		running.Wait()
		assert.Equal(t, result(query, rows), final.String(), query)
	}
}

func TestAViewShowsTheWindowsThatHaveClosed(t *testing.T) {
	from, feed := io.Pipe()
	const windows = "count by window(t, 1h) as hour"
	unbounded := inSmallBatches(t, from, windows+" | sort count")
	require.ErrorContains(t, unbounded.CheckLive(), "put a limit after it")
	live := exec.NewLive(inSmallBatches(t, from, windows+" | tail 5"), false)
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, live.WriteJSON(t.Context(), io.Discard)) })
	_, err := io.WriteString(feed, `{"t":"2020-03-01T10:30:00Z"}`+"\n"+`{"t":"2020-03-01T11:30:00Z"}`+"\n")
	require.NoError(t, err)
	assert.Eventually(t, func() bool {
		var view strings.Builder
		_, err := live.Snapshot(t.Context(), &view, nil)
		return err == nil && view.String() == `{"hour":"2020-03-01T10:00:00Z","count":1}`+"\n"
	}, time.Minute, time.Millisecond)
	require.NoError(t, feed.Close())
	running.Wait()
}

func TestAViewIsRedrawnInPlaceBelowMessagesAndGivesWayToTheResult(t *testing.T) {
	t.Setenv("TERM", "")
	stdin, feed := io.Pipe()
	screen, terminal := io.Pipe()
	go func() {
		runOn(t.Context(), []string{"-F", "--color=never", "count"}, stdin, &console{stdout: terminal, stderr: terminal, rowsOnScreen: true})
		_ = terminal.Close() // it never fails
	}()
	shown := bufio.NewReader(screen)
	await := func(text string) {
		for seen := ""; !strings.HasSuffix(seen, text); {
			next, err := shown.ReadByte()
			require.NoError(t, err, "%q", seen)
			seen += string(next)
		}
	}
	const up, view = "\r\x1b[2A", "{\"count\":%d}\x1b[K\n(so far)\x1b[K\n\x1b[J"
	await(fmt.Sprintf(view, 0))
	_, err := io.WriteString(feed, "{}\noops\n{}\n")
	require.NoError(t, err)
	await(up + "\x1b[Jwinnow: stdin:2: ")
	await(up + fmt.Sprintf(view, 2))
	require.NoError(t, feed.Close())
	rest, err := io.ReadAll(shown)
	require.NoError(t, err)
	assert.Equal(t, up+"\x1b[J{\"count\":2}\n", string(rest))
}

func TestContextIsEveryRowNearAMatch(t *testing.T) {
	rows := randomRows(600)
	for _, near := range []int{0, 1, 7, 1000} {
		var want, got strings.Builder
		for i, row := range rows {
			if strings.Contains(strings.Join(rows[max(i-near, 0):min(i+near+1, len(rows))], ""), `"v":7}`) {
				want.WriteString(row)
			}
		}
		q := inSmallBatches(t, strings.NewReader(strings.Join(rows, "")), "set k = lower(upper(k)) | v == 7 | select i, k, v")
		require.NoError(t, exec.WriteContext(t.Context(), q, &got, near, false, false))
		assert.Equal(t, want.String(), got.String(), near)
	}
}
