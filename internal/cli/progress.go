package cli

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/schollz/progressbar/v3"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
)

// showProgress draws a bar on a terminal once a run has taken a while, until stop is called.
func (c *console) showProgress(activity string, progress func() (read, total int64)) (stop func()) {
	if !c.messagesOnScreen || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		_, total := progress()
		bar := newBar(activity, total)
		bar.StartWithoutRender() // its rate counts from here
		var shown int64
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-stopped:
				return
			case <-time.After(wait):
			}
			// Before the first byte, the command that feeds this one may be asking for a password.
			if read, _ := progress(); read > 0 {
				_ = bar.Add64(read - shown) // it fails only past the total
				c.drawBar(bar.String(), total >= 0)
				shown = read
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
		c.lock.Lock()
		defer c.lock.Unlock()
		c.eraseBar()
	})
}

// newBar returns one that only makes its text, so that the console decides when that is shown.
func newBar(activity string, total int64) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(io.Discard),
		progressbar.OptionSetDescription(activity),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionSetSpinnerChangeInterval(0),
	)
}

// drawBar keeps off a screen that a pager has taken, or on which a live stream shows its own progress.
func (c *console) drawBar(text string, sizeKnown bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.hasRows || isRegular(c.stdout) || c.rowsOnScreen && sizeKnown && !c.midLine {
		line := runewidth.Truncate(strings.TrimSpace(text), screenWidth(c.stderr)-1, "") // one that wrapped could not be erased
		_, _ = io.WriteString(c.stderr, "\r"+line+eraseRest)
		c.hasBar = true
	}
}

const eraseRest = "\x1b[K"

// eraseBar is called with the lock held.
func (c *console) eraseBar() {
	if c.hasBar {
		_, _ = io.WriteString(c.stderr, "\r"+eraseRest)
		c.hasBar = false
	}
}
