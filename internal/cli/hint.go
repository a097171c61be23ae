package cli

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/diagnose"
)

// How much of the input may be looked at again when nothing matched. The tests in question share it.
const (
	lookForScript = 16 << 20
	lookForPerson = 64 << 20
)

const followHintInterval = time.Second

// A meter records what has been written to it.
type meter struct {
	io.Writer
	size   int64
	short  []byte // all of it, if that is little
	failed bool
}

func (t *meter) Write(lines []byte) (int, error) {
	t.size += int64(len(lines))
	if t.size < 4<<10 {
		t.short = append(t.short, lines...)
	}
	n, err := t.Writer.Write(lines)
	t.failed = err != nil
	return n, err
}

func (j *job) hint(hints ...string) {
	for _, hint := range hints {
		if hint != "" {
			j.console.say("hint: " + hint)
		}
	}
}

// hintSoFar is for a run that has not ended.
func (j *job) hintSoFar() {
	if !j.hintFormat() {
		j.hint(j.observer.Hints(" in the rows read so far")...)
	}
}

// hintWhileFollowing gives the hints as they come up, until stop is called.
func (j *job) hintWhileFollowing() (stop func()) {
	stopped := make(chan struct{})
	var hinting sync.WaitGroup
	hinting.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(followHintInterval):
				j.hintSoFar()
			}
		}
	})
	return func() {
		close(stopped)
		hinting.Wait()
	}
}

// hintAtEnd says what the run noticed and, if nothing matched, what the data shows about why.
func (j *job) hintAtEnd(ctx context.Context, written *meter, bad *badRows) {
	if j.hintFormat() {
		return // any other hint would follow from that one
	}
	extent := ""
	if !j.inputs.Ended() {
		extent = " in the rows that were read"
	}
	if bad.dropped > 0 {
		extent += diagnose.BadRowsAside
	}
	j.hint(j.observer.Hints(extent)...)
	if !j.follow && (written.size == 0 || j.isEmptyTotal(ctx, written.short)) {
		j.hint(j.evidence(bad).NoMatch(ctx, j.steps)...)
	}
}

func (j *job) evidence(bad *badRows) diagnose.Evidence {
	evidence := diagnose.Evidence{
		Observer:   j.observer,
		Sample:     func(size int64) diagnose.Sample { return j.inputs.Sample(size) },
		Size:       lookForScript,
		HasBadRows: bad.dropped > 0,
		Warned:     bad.showedField,
	}
	if j.console.messagesOnScreen {
		evidence.Size = lookForPerson
	}
	if j.policy == skip && bad.example != nil {
		evidence.Skipped = withFlags(bad.example)
	}
	return evidence
}

// isEmptyTotal reports whether a result is what no input at all would give, such as a count of 0.
func (j *job) isEmptyTotal(ctx context.Context, result []byte) bool {
	if len(result) == 0 || !j.hasStep(mergesRows) {
		return false
	}
	var empty bytes.Buffer
	return winnow.FromBytes(nil).Apply(j.steps).WriteJSON(ctx, &empty) == nil && bytes.Equal(empty.Bytes(), result)
}
