package cli

import (
	"bytes"
	"context"
	"io"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/diagnose"
	"github.com/winnow/winnow/plan"
)

// How much of the files is read again for a hint. A person has use for a longer look than a script has.
const (
	sampleForScript = 16 << 20
	sampleForPerson = 512 << 20
)

// A tally notes what has been written to it.
type tally struct {
	io.Writer
	size   int64
	short  []byte // all of it, if that is little
	failed bool
}

func (t *tally) Write(lines []byte) (int, error) {
	if t.size += int64(len(lines)); t.size < 4<<10 {
		t.short = append(t.short, lines...)
	}
	n, err := t.Writer.Write(lines)
	t.failed = err != nil
	return n, err
}

// hint says why nothing matched, if that is so and the data shows it.
func (j *job) hint(ctx context.Context, written *tally) {
	if j.follow || written.size > 0 && !j.isEmptyTotal(ctx, written.short) {
		return
	}
	size := int64(sampleForScript)
	if j.console.messagesOnScreen {
		size = sampleForPerson
	}
	for _, hint := range diagnose.NoMatch(ctx, j.inputs.Sample(size), j.steps) {
		j.console.say("hint: " + hint)
	}
}

// isEmptyTotal reports whether a result is what no input at all would give, such as a count of 0.
func (j *job) isEmptyTotal(ctx context.Context, result []byte) bool {
	if len(result) == 0 || !j.hasStep(plan.Stats) {
		return false
	}
	var empty bytes.Buffer
	return winnow.FromBytes(nil).Apply(j.steps).WriteJSON(ctx, &empty) == nil && bytes.Equal(empty.Bytes(), result)
}
