package cli

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/diagnose"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/plan"
)

// How much of the input a hint may look at, shared among the fields in question. Each takes a few passes over its share.
const (
	lookForScript = 16 << 20
	lookForPerson = 64 << 20
	lookAfterRows = 256 << 10 // the run may have been all that was wanted
)

// A tally notes what has been written to it.
type tally struct {
	io.Writer
	size   int64
	short  []byte   // all of it, if that is little
	unseen []column // in no row so far
	failed bool
}

// A column is a field of the input, and the key that it has in the output.
type column struct {
	field string
	key   []byte // as JSON, with its colon
}

func (t *tally) Write(lines []byte) (int, error) {
	if t.size += int64(len(lines)); t.size < 4<<10 {
		t.short = append(t.short, lines...)
	}
	if t.size-int64(len(lines)) < lookAfterRows {
		t.unseen = slices.DeleteFunc(t.unseen, func(c column) bool { return bytes.Contains(lines[:min(len(lines), lookAfterRows)], c.key) })
	}
	n, err := t.Writer.Write(lines)
	t.failed = err != nil
	return n, err
}

// inputColumns returns the columns that come straight from the input, which is so if just one step reshapes the rows.
func (j *job) inputColumns() (columns []column) {
	reshaping := slices.DeleteFunc(slices.Clone(j.steps), func(s plan.Step) bool { return s.Kind != plan.Select && s.Kind != plan.Stats })
	if len(reshaping) != 1 {
		return nil
	}
	names := j.rows.Columns()
	for i, c := range reshaping[0].Columns {
		columns = append(columns, column{c.Key, append(jsontext.AppendQuoted(nil, names[i]), ':')})
	}
	return columns
}

// hint says why nothing matched or a column stayed empty, if that is so and the data shows it.
func (j *job) hint(ctx context.Context, written *tally, bad *badRows) {
	if j.follow {
		return
	}
	evidence := diagnose.Evidence{
		Sample:     func(size int64) diagnose.Sample { return j.inputs.Sample(size) },
		Size:       lookForScript,
		HasBadRows: bad.dropped > 0,
		HasAt:      j.at != "",
	}
	if j.console.messagesOnScreen {
		evidence.Size = lookForPerson
	}
	if j.policy == skip && bad.example != nil {
		evidence.Skipped = withFlags(bad.example)
	}
	var hints []string
	if written.size == 0 || j.isEmptyTotal(ctx, written.short) {
		hints = evidence.NoMatch(ctx, j.steps)
	} else {
		var fields []string
		for _, c := range written.unseen {
			fields = append(fields, c.field)
		}
		evidence.Size = lookAfterRows
		hints = evidence.EmptyColumns(ctx, fields)
	}
	for _, hint := range hints {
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
