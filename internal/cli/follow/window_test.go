//go:build unix

package follow

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
)

func TestWindowsWaitForTheSlowestLogThatIsCatchingUp(t *testing.T) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		rowsAt := func(seconds ...time.Duration) string {
			var text strings.Builder
			for _, s := range seconds {
				fmt.Fprintf(&text, "{\"t\":%q}\n", began.Add(s*time.Second).Format(time.RFC3339))
			}
			return text.String()
		}
		s := &scene{T: t}
		s.add("a.log", rowsAt(-600, -300, -1))
		s.add("b.log", rowsAt(-590, -290, -200))
		require.NoError(t, os.WriteFile("idle.log", nil, 0o600))
		files := New([]string{"a.log", "b.log", "idle.log"}, func(err error) { assert.NoError(t, err) })
		q := trial.Apply(t, winnow.FromSource(source.WithHints(files, source.Hints{Endless: true})), `count by window(t, 1m) as w`)
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan struct{})
		go func() {
			defer close(done)
			for row, err := range q.Iter(ctx) {
				if err != nil {
					assert.ErrorIs(t, err, context.Canceled)
					return
				}
				s.record(&s.seen, fmt.Sprint(row["w"].(time.Time).Sub(began).Seconds(), ":", row["count"]))
			}
		}()
		synctest.Wait()
		assert.Equal(t, []string{"-600:2", "-300:2"}, s.take(&s.seen), "by the time of b.log")
		time.Sleep(time.Second)
		assert.Equal(t, []string{"-240:1"}, s.take(&s.seen), "b.log has caught up, and holds nothing back")
		s.add("b.log", rowsAt(-1))
		time.Sleep(7 * time.Second)
		assert.Equal(t, []string{"-60:2"}, s.take(&s.seen), "all are quiet")
		cancel()
		<-done
	})
}
