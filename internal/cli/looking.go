package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// lookFlags are the flags for a person who reads the rows.
type lookFlags struct {
	describe    bool
	zone        zoneFlag
	context     int
	hasContext  bool // -C 0 still marks the gaps
	namesOutput bool
}

func (o *options) lookConflict() error {
	switch {
	case o.describe && o.follow:
		return errors.New("--describe waits for the end of the input, and with --follow there is none")
	case o.describe && o.inferSchema:
		return errors.New("give --describe or --infer-schema, not both")
	case o.describe && o.output == render.Bars:
		return errors.New("--describe has no number for -o bars to draw")
	case o.describe && o.query == "" && len(o.files) > 1 && looksLikeQuery(o.files[len(o.files)-1]):
		return fmt.Errorf("%s is no file; if it is the query, it comes first", shellQuote(o.files[len(o.files)-1]))
	case o.context < 0:
		return errors.New("-C takes 0 or more")
	case o.hasContext && (o.inferSchema || o.output == render.Bars):
		return errors.New("-C shows rows, so it does not go with --infer-schema or -o bars")
	}
	return nil
}

// checkLooks says why the query does not suit -C or a live view.
func (j *job) checkLooks() error {
	q := exec.Unwrap(j.rows)
	if j.hasContext {
		if err := q.CheckContext(); err != nil {
			return fmt.Errorf("-C: %w", err)
		}
	}
	if j.redraws {
		if err := q.CheckLive(); err != nil {
			return inFlags(err)
		}
	}
	return nil
}

// showsEntryTime reports whether -o log gives a container's rows the runtime's time, unless the query says which fields to show.
func (j *job) showsEntryTime() bool {
	picksFields := slices.ContainsFunc(j.steps, func(s plan.Step) bool { return s.Keyword() == "keep" || s.Keyword() == "expose" })
	isLog := j.output == render.Log && !j.describe && !j.inferSchema
	return isLog && slices.Contains(j.inputMarks(), field.Time) && j.rows.Columns() == nil && !picksFields && j.schemaFile == ""
}

// addEntryTime gives a time to plain text, such as a panic.
func (j *job) addEntryTime() {
	if j.showsEntryTime() {
		j.rows = j.rows.Set(winnow.Key(string(field.Time)), string(field.Time))
	}
}

func (j *job) marksContext() bool {
	return j.hasContext && !j.describe && render.ShowsContext(j.output, j.layout)
}

// writeRows runs the query, and writes its rows as JSON Lines.
func (j *job) writeRows(ctx context.Context, to io.Writer) error {
	q := exec.Unwrap(j.rows)
	withTags := j.ruleFiles != nil && q.Pipeline.EndsTagged()
	switch {
	case j.redraws:
		return j.writeLive(ctx, exec.NewLive(q, withTags), to)
	case j.hasContext:
		return exec.WriteContext(ctx, q, to, j.context, withTags, j.marksContext())
	case j.ruleFiles != nil:
		return j.rows.WriteTagged(ctx, to)
	}
	return j.rows.WriteJSON(ctx, to)
}
