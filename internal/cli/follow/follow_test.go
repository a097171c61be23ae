//go:build unix

package follow

import (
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
)

// A watch follows the files a and b on a fake clock.
type watch struct {
	*testing.T
	files *Files
	stall chan struct{} // a row whose n is "stall" waits for it, as for a slow output
	lock  sync.Mutex
	seen  []string // the n of each row, the place of each bad one, and any error
}

func following(t *testing.T, scene func(w *watch), options ...winnow.InputOption) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		w := &watch{T: t, files: New([]string{"a", "b"}, options...), stall: make(chan struct{})}
		w.files.OnLoss = func(path string) { w.see("lost:" + path) }
		w.add("a", "")
		w.add("b", "")
		ctx, cancel := context.WithCancel(t.Context())
		var run sync.WaitGroup
		run.Go(func() {
			for row, err := range winnow.FromSource(w.files).OnBadRow(func(bad *winnow.RowError) error {
				w.files.Place(bad)
				w.see(fmt.Sprint(bad.Source, ":", bad.Line))
				return nil
			}).Iter(ctx) {
				if err != nil {
					w.see(err.Error())
					return
				}
				if row["pad"] != nil && row["n"] == nil {
					continue
				}
				if w.see(fmt.Sprint(row["n"])); row["n"] == "stall" {
					<-w.stall
				}
			}
		})
		defer run.Wait()
		defer cancel()
		w.expect("")
		scene(w)
	})
}

func (w *watch) see(event string) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.seen = append(w.seen, event)
}

func (w *watch) add(name, text string) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	require.NoError(w, err)
	_, err = file.WriteString(text)
	require.NoError(w, err)
	require.NoError(w, file.Close())
}

// expect lets some polls pass, and ends between two.
func (w *watch) expect(events string) {
	w.Helper()
	time.Sleep(3*pollInterval + time.Millisecond)
	w.lock.Lock()
	defer w.lock.Unlock()
	assert.Equal(w, events, strings.Join(w.seen, " "))
	w.seen = nil
}

func row(n int) string { return fmt.Sprintf("{\"n\":%d}\n", n) }

func TestAHalfWrittenLineWaitsAndHoldsUpNoOtherFile(t *testing.T) {
	following(t, func(w *watch) {
		w.add("a", row(1)+`{"o":{}`)
		w.expect("1")
		w.add("b", row(2))
		w.expect("2")
		w.add("a", `,"n":3}`)
		w.expect("3")
		w.add("b", "oops\n")
		w.expect("b:2")
		w.add("a", "\noops\n{\n")
		w.expect("a:3")
		w.add("a", "  \"n\": 4\n}")
		w.expect("4")
	})
}

func TestARotatedFileIsReadToItsEnd(t *testing.T) {
	following(t, func(w *watch) {
		w.add("a", row(1))
		require.NoError(w, os.Rename("a", "a.1"))
		w.expect("1")
		w.add("a.1", row(2))
		w.add("a", row(3)+"oops\n")
		w.expect("2 3 a:2")
		w.add("a.1", row(4)+`{"n":`)
		w.expect("4")
		time.Sleep(farewell)
		w.expect("a:4")
		w.add("a.1", row(5))
		w.add("a", row(6))
		w.expect("6")
	})
}

func TestAFileThatTakesAnothersNameIsNotReadAgain(t *testing.T) {
	following(t, func(w *watch) {
		w.add("a", row(1))
		w.expect("1")
		require.NoError(w, os.Rename("a", "b"))
		w.add("b", row(2))
		w.expect("2")
	})
}

func TestATruncatedFileIsReadFromItsStart(t *testing.T) {
	following(t, func(w *watch) {
		w.add("a", row(1)+row(2))
		w.expect("1 2")
		for _, c := range []struct{ text, want string }{
			{row(3), "3"},
			{row(4) + row(5) + "oops\n", "4 5 a:3"}, // longer than it was
			{strings.Repeat("\x00", 5000) + row(6), "6"},
		} {
			require.NoError(w, os.WriteFile("a", []byte(c.text), 0o600))
			w.expect(c.want)
		}
	})
}

func TestANewFileMayRefuseToOpenForAWhile(t *testing.T) {
	following(t, func(w *watch) {
		require.NoError(w, os.Remove("a"))
		require.NoError(w, os.Symlink("a", "a"))
		w.expect("")
		require.NoError(w, os.Remove("a"))
		w.add("a", row(1))
		w.expect("1")
		require.NoError(w, os.Remove("b"))
		require.NoError(w, os.Symlink("b", "b"))
		time.Sleep(patience)
		w.expect(`reading "a" at line 2: stat b: too many levels of symbolic links`)
	})
}

func TestABacklogComesWholeAndInOrder(t *testing.T) {
	following(t, func(w *watch) {
		var text, want strings.Builder
		for n := range 1000 {
			fmt.Fprintf(&text, "{\"n\":%d,\"pad\":%q}\n", n, strings.Repeat("x", 1000))
			fmt.Fprint(&want, n, " ")
		}
		w.add("a", text.String())
		w.add("b", row(-1))
		w.expect(want.String() + "-1")
	})
}

// holdUp stalls the output with more rows in a than are read ahead. They have no n, and so are not seen.
func (w *watch) holdUp() {
	w.add("a", `{"n":"stall"}`+"\n"+strings.Repeat(`{"pad":"`+strings.Repeat("x", 4085)+"\"}\n", 4000))
	w.expect("stall")
}

func TestASlowOutputLosesNoRotatedFile(t *testing.T) {
	following(t, func(w *watch) {
		w.holdUp()
		for n := range 3 {
			require.NoError(w, os.Rename("a", fmt.Sprint("a.", n)))
			w.add("a", row(n))
			w.expect("")
		}
		close(w.stall)
		w.expect("0 1 2")
	})
}

func TestTruncatingUnreadRowsIsReported(t *testing.T) {
	following(t, func(w *watch) {
		w.holdUp()
		w.add("b", row(1)+row(2))
		w.expect("")
		require.NoError(w, os.WriteFile("a", nil, 0o600))
		require.NoError(w, os.WriteFile("b", []byte(row(3)), 0o600))
		w.expect("")
		close(w.stall)
		time.Sleep(pollInterval)
		w.lock.Lock()
		defer w.lock.Unlock()
		assert.Subset(w, w.seen, []string{"lost:a", "lost:b", "3"})
	})
}

func TestALastRowNeedsNoLineFeed(t *testing.T) {
	for text, want := range map[string]string{
		`p | {"n":1}`:             "1",
		`[p] "x {"n":"}\""} `:     `}"`,
		"[{\"n\":1},\n{\"n\":2}]": "1 2",
		`[{"n":1},{"n":2}]`:       "1 2",
		`{"n":1}{"n":NaN}` + "\r": "1 NaN",
		"{\"o\":[\n1],\"n\":1}":   "1",
	} {
		following(t, func(w *watch) {
			w.add("a", text)
			w.expect(want)
		}, winnow.SkipPrefix(), winnow.Lenient())
	}
	for _, half := range []string{`[pod]`, `p | {"a":{"b":1}`, `{"a":"}`, `{"a":"\"}`, `[{"a":1},`} {
		assert.False(t, endsRow([]byte(half)), half)
	}
}
