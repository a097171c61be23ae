//go:build unix

package follow

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/folder"
)

// A setup says how some logs are followed.
type setup struct {
	names     []string // a.log and b.log, if nil
	options   []winnow.InputOption
	before    func(s *scene)
	limit     int // for open files, if not 0
	onlyPolls bool
}

// A scene follows logs in a folder of its own, on a fake clock. No look comes between two steps unless the test sleeps.
type scene struct {
	*testing.T
	files *Files
	stall chan struct{} // a row whose n is "stall" waits for it, as for a slow output

	lock   sync.Mutex
	seen   []string // the n of each row, the place of each bad one, and any error
	losses []string
}

// run plays a scene with the notifier, where there is one, and without.
func (u setup) run(t *testing.T, play func(s *scene)) {
	t.Run("notified", func(t *testing.T) { u.runOnce(t, play) })
	u.onlyPolls = true
	t.Run("polled", func(t *testing.T) { u.runOnce(t, play) })
}

func (u setup) runOnce(t *testing.T, play func(s *scene)) {
	t.Chdir(t.TempDir())
	if u.names == nil {
		u.names = []string{"a.log", "b.log"}
	}
	synctest.Test(t, func(t *testing.T) {
		s := &scene{T: t, stall: make(chan struct{})}
		s.files = New(u.names, func(err error) { s.record(&s.losses, err.Error()) }, u.options...)
		s.files.onlyPolls = u.onlyPolls
		if u.limit > 0 {
			s.files.turns.handles.limit = u.limit
		}
		if u.before != nil {
			u.before(s)
		}
		for _, name := range u.names {
			if !folder.Is(name) {
				s.add(name, "")
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		var run sync.WaitGroup
		run.Go(func() { s.follow(ctx) })
		defer run.Wait()
		defer cancel()
		time.Sleep(time.Microsecond) // so that no step falls on a look
		play(s)
		s.expect("")
		assert.Empty(t, s.take(&s.losses))
	})
}

func (s *scene) follow(ctx context.Context) {
	query := winnow.FromSource(s.files).Workers(2).OnBadRow(func(bad *winnow.RowError) error {
		s.record(&s.seen, fmt.Sprint(bad.Source, ":", bad.Line))
		return nil
	})
	for row, err := range query.Iter(ctx) {
		if err != nil {
			s.record(&s.seen, err.Error())
			return
		}
		s.record(&s.seen, fmt.Sprint(row["n"]))
		if row["n"] == "stall" {
			<-s.stall
		}
	}
}

func (s *scene) record(list *[]string, event string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	*list = append(*list, event)
}

func (s *scene) take(list *[]string) []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	taken := *list
	*list = nil
	return taken
}

// settle lets enough ticks pass for every search to end.
func (s *scene) settle() { time.Sleep((ticksPerRound + maxSearches + 2) * tickInterval) }

func (s *scene) expect(events string) {
	s.Helper()
	s.settle()
	assert.Equal(s, events, strings.Join(s.take(&s.seen), " "))
}

// expectLoss takes the losses so far, which must be one that matches.
func (s *scene) expectLoss(pattern string) {
	s.Helper()
	losses := s.take(&s.losses)
	require.Len(s, losses, 1)
	assert.Regexp(s, pattern, losses[0])
}

// holdUp stalls the output, by a row in b.log.
func (s *scene) holdUp() {
	s.add("b.log", `{"n":"stall"}`+"\n")
	s.expect("stall")
}

func (s *scene) add(name, text string) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	require.NoError(s, err)
	_, err = file.WriteString(text)
	require.NoError(s, err)
	require.NoError(s, file.Close())
	s.stamp(name)
}

// stamp gives a file the time of the fake clock, so that no test depends on the disk's.
func (s *scene) stamp(name string) { require.NoError(s, os.Chtimes(name, time.Time{}, time.Now())) }

func (s *scene) read(name string) string {
	text, err := os.ReadFile(name)
	require.NoError(s, err)
	return string(text)
}

func (s *scene) write(name, text string) {
	require.NoError(s, os.WriteFile(name, []byte(text), 0o600))
	s.stamp(name)
}

func (s *scene) rename(from, to string) { require.NoError(s, os.Rename(from, to)) }
func (s *scene) remove(name string)     { require.NoError(s, os.Remove(name)) }

// trim cuts n bytes from the end of a file.
func (s *scene) trim(name string, n int) {
	require.NoError(s, os.Truncate(name, int64(len(s.read(name))-n)))
	s.stamp(name)
}

func (s *scene) copyTruncate(name, to string) {
	s.write(to, s.read(name))
	s.write(name, "")
}

// compress gives the new file a new time, as some rotators do.
func (s *scene) compress(name string) {
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.HuffmanOnly)
	require.NoError(s, err)
	_, _ = zipper.Write([]byte(s.read(name))) // Close repeats the error
	require.NoError(s, zipper.Close())
	s.write(name+".gz", packed.String())
	s.remove(name)
}

func row(n int) string { return fmt.Sprintf("{\"n\":%d}\n", n) }

// rows returns the rows from one number up to another, each with some padding, and their numbers.
func rows(from, to, padding int) (text, numbers string) {
	var lines, list strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&lines, "{\"n\":%d,\"pad\":\"%s\"}\n", n, strings.Repeat("x", padding))
		fmt.Fprint(&list, " ", n)
	}
	return lines.String(), strings.TrimSpace(list.String())
}
