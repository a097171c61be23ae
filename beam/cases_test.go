package winnowbeam

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/distributed"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

func file(t *testing.T, text string) string {
	name := filepath.Join(t.TempDir(), "rows.json")
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

// queriesPerJob keeps pipelines small, as Prism's time grows faster than their size.
const queriesPerJob = 12

// The root module holds the local engine to the rows that the cases want.
func TestCasesGiveTheLocalAnswer(t *testing.T) {
	var agreed, refused, unsettled, failed int
	for some := range slices.Chunk(sample.Cases(t), queriesPerJob) {
		j, checks := newJob(t), []func(){}
		for _, e := range some {
			steps, err := plan.Parse(e.Query)
			if err == nil {
				_, err = distributed.Phases(steps)
			}
			if e.Error == "query" {
				assert.Error(t, err, e.Name)
				continue
			} else if err != nil {
				assert.Regexp(t, "a collection has no order|sorted in one place", err.Error(), e.Name)
				refused++
				continue
			}
			want := trial.Local(steps, e.Input)
			if want.Failed {
				alone := newJob(t)
				alone.apply(steps, Read(alone.Scope, file(t, e.Input)))
				assert.Error(t, alone.run(), e.Name)
				failed++
				continue
			}
			if !isSettled(steps, e.Input) {
				unsettled++
				continue
			}
			got := j.apply(steps, read(j.Scope, file(t, e.Input), 16))
			checks = append(checks, func() { assert.Equal(t, want, got.answer(), "%s: %s", e.Name, e.Query) })
		}
		if len(checks) > 0 {
			require.NoError(t, j.run())
		}
		for _, check := range checks {
			check()
		}
		agreed += len(checks)
	}
	t.Logf("%d agree, %d fail as they should, %d are refused, and %d show the order of their input", agreed, failed, refused, unsettled)
	assert.Greater(t, agreed, 3*(refused+unsettled))
}

// isSettled reports whether no tie, and no choice among equal values, shows in the answer.
func isSettled(steps plan.Plan, input string) bool {
	if phases, _ := distributed.Phases(steps); len(phases) == 1 {
		return true
	}
	rows := trial.Local(nil, input).Rows
	answer, known := trial.Settled(steps, rows)
	return known && slices.Equal(answer.Rows, trial.Local(steps, input).Rows)
}

func TestPropertyQueriesGiveTheLocalAnswer(t *testing.T) {
	trial.ForAll(t, 10, func(g sample.Gen) error {
		j, trials, outcomes := newJob(t), make([]trial.Unordered, queriesPerJob), make([]*outcome, queriesPerJob)
		for i := range trials {
			u := trial.DrawUnordered(g)
			for u.Want.Failed {
				u = trial.DrawUnordered(g)
			}
			half := len(u.Lines) / 2
			lines := beam.Flatten(j.Scope, j.lines(u.Lines[:half]...), j.lines(u.Lines[half:]...))
			trials[i], outcomes[i] = u, j.apply(u.Steps, lines, u.Options...)
		}
		if err := j.run(); err != nil {
			return err
		}
		for i, u := range trials {
			if got := outcomes[i].answer(); !got.Equal(u.Want) {
				return fmt.Errorf("%s\ngot  %+v", u, got)
			}
		}
		return nil
	})
}
