package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/plan"
)

const (
	firstRedraw    = 200 * time.Millisecond
	redrawInterval = time.Second
	// mostLiveBars is how many rows a chart keeps of a query that streams them.
	mostLiveBars = 500
)

// waitsForEnd reports whether some step holds its rows back, and whether a limit ends the input before that.
func waitsForEnd(steps plan.Plan) (waits, ends bool) {
	for _, s := range steps {
		p := s.Properties()
		waits = blocks(p) && !slices.ContainsFunc(s.Inputs(), isWindowKey) // a window comes out as it closes
		if waits || limitsRows(p) {
			return waits, limitsRows(p)
		}
	}
	return false, false
}

// wantsRedrawing reports whether the result would never come, and a terminal can show it as it stands.
func (j *job) wantsRedrawing() bool {
	waits, ends := waitsForEnd(j.steps)
	canRedraw := j.console.rowsOnScreen && os.Getenv("TERM") != "dumb" && !j.hasContext
	return j.follow && canRedraw && (waits || !ends && j.output == render.Bars)
}

// holdBars gives a chart of rows that stream something to show: the latest of them.
func (j *job) holdBars() {
	if waits, _ := waitsForEnd(j.steps); j.redraws && !waits {
		j.rows = j.rows.Tail(mostLiveBars)
	}
}

// endsWithNewest reports whether a result that is too long for the screen should lose its first rows.
func (j *job) endsWithNewest() bool {
	steps := j.rows.Explain()
	for _, s := range slices.Backward(steps) {
		switch step := s.Operation.(type) {
		case plan.Tail:
			return true
		case plan.Sort:
			return j.layout.Buckets.IsAxis() && !step.Order.Descending
		case plan.Search:
			return false
		case plan.Stats:
			return slices.ContainsFunc(s.Inputs(), isBucketKey)
		}
	}
	return false
}

// writeLive redraws the result until the input ends, as a pipe may. The whole result then takes the place of the view.
func (j *job) writeLive(ctx context.Context, live *exec.Live, to io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait := firstRedraw; ; {
			select {
			case <-stopped:
				return
			case <-time.After(wait):
			}
			start := time.Now()
			if err := j.redraw(ctx, live); err != nil {
				cancel(err)
				return
			}
			wait = max(redrawInterval, 4*time.Since(start)) // no row is taken in meanwhile
		}
	})
	err := live.WriteJSON(ctx, to)
	close(stopped)
	drawing.Wait()
	if err == nil {
		j.console.endView()
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (j *job) redraw(ctx context.Context, live *exec.Live) error {
	const linesBelow = 2 // for ^C and the prompt
	waits, _ := waitsForEnd(j.steps)
	screen := &render.Screen{Height: screenHeight(j.console.stdout) - linesBelow, KeepsEnd: j.endsWithNewest(), IsPart: !waits}
	note := ""
	// These rows are bad only as things stand, and would be reported again each second.
	ok, err := live.Snapshot(ctx, screen, func(bad *winnow.RowError) error {
		if j.policy == fail {
			return bad
		}
		if note == "" && j.policy != skip {
			note = ", without bad rows: " + withFlags(bad).Error()
		}
		return nil
	})
	if !ok || err != nil {
		return err
	}
	layout := j.layout
	layout.Width = screenWidth(j.console.stdout)
	lines, err := screen.Lines(j.output, layout, note)
	if err != nil {
		return err
	}
	return j.console.showView(lines)
}

func screenHeight(stream io.Writer) int {
	if file, ok := stream.(*os.File); ok {
		if _, height, err := term.GetSize(int(file.Fd())); err == nil && height > 2 {
			return height
		}
	}
	return 24
}

// showView draws lines over those that it drew last. The cursor rests below them, so that Ctrl-C leaves them whole.
func (c *console) showView(lines []string) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.hasRows || slices.Equal(lines, c.view) {
		return nil
	}
	return c.replaceView(lines)
}

func (c *console) endView() {
	c.lock.Lock()
	defer c.lock.Unlock()
	_ = c.replaceView(nil) // the rows are done, so nothing depends on it
}

// replaceView is called with the lock held. It writes once, and erases only what it does not overwrite, so nothing flickers.
func (c *console) replaceView(lines []string) error {
	if len(c.view) == 0 && len(lines) == 0 {
		return nil
	}
	const eraseBelow = "\x1b[J"
	var text strings.Builder
	if len(c.view) > 0 {
		fmt.Fprintf(&text, "\r\x1b[%dA", len(c.view))
	}
	for _, line := range lines {
		text.WriteString(line + eraseRest + "\n")
	}
	c.view = lines
	_, err := io.WriteString(c.stdout, text.String()+eraseBelow)
	return err
}

// liftView is called with the lock held. It makes room for a message, below which restore draws the view again.
func (c *console) liftView() (restore func()) {
	lines := c.view
	_ = c.replaceView(nil) // the next redraw reports a terminal that fails
	return func() { _ = c.replaceView(lines) }
}
