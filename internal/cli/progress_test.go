package cli

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProgress(t *testing.T) {
	t.Setenv("TERM", "xterm")
	const erase = `\r\x1b\[K`
	for _, c := range []struct {
		reason       string
		takes        time.Duration
		read, total  int64
		rowsOnScreen bool
		want         string
	}{
		{"a short run shows none", time.Second / 3, 50, 100, true, `^row\n$`},
		{"it makes way for a row, and comes back", 2 * time.Second, 50, 100, true, `50%[^\n]*` + erase + `row\n\rreading[^\n]*` + erase + `$`},
		{"its clock starts with the run", 2 * time.Second, 50, 100, true, `^\rreading[^\r]* 50 B/s\) \[1s:1s\]`},
		{"it stays through a sort", 2 * time.Second, 100, 100, true, `100%[^\n]*` + erase + `$`},
		{"it leaves the screen to a pager", 2 * time.Second, 50, 100, false, `50%[^\n]*` + erase + `row\n$`},
		{"and to a live stream", 2 * time.Second, 50, -1, true, `50 B[^\n]*` + erase + `row\n$`},
		{"and to a prompt upstream", 2 * time.Second, 0, -1, true, `^row\n$`},
	} {
		synctest.Test(t, func(t *testing.T) {
			var screen strings.Builder
			console := &console{stdout: &screen, stderr: &screen, rowsOnScreen: c.rowsOnScreen, messagesOnScreen: true}
			stop := console.showProgress("reading", func() (int64, int64) { return c.read, c.total })
			time.Sleep(c.takes)
			_, err := io.WriteString(console, "row\n")
			require.NoError(t, err)
			time.Sleep(c.takes)
			stop()
			assert.Regexp(t, c.want, screen.String(), c.reason)
		})
	}
}
