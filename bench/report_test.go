package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPartReplacesOnlyItsOwnRows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.json")
	run := func(only, cell string) string {
		c := config{wants: selection(only, false, false), report: &report{setup: "machine " + cell}}
		c.open(path)
		rows := table{config: c, id: "t", title: "Table", columns: "workload | cell"}
		for _, workload := range []string{"c", "b", "a"} {
			if rows.measures(workload, func() {}) {
				rows.row(workload, cell)
			}
		}
		return c.fullTables()
	}
	run("t/[ac]", "old")
	page := run("t/a", "new")
	assert.Contains(t, page, "| c | old |\n| b | not measured |\n| a | new |\n")
	assert.Contains(t, page, "1. machine old\n2. machine new\n")
}

func TestAMissingPeerIsNoPass(t *testing.T) {
	ours, slower := result{name: "winnow", time: time.Second}, result{name: "DuckDB 1.5", time: time.Minute}
	assert.Equal(t, verdictMet, race{target: 2}.judge("w", ours, slower).Verdict)

	slower.missing = []string{"DuckDB 2.0"}
	judged := race{target: 2}.judge("w", ours, slower)
	assert.Empty(t, judged.Verdict)
	assert.Zero(t, judged.Ratio)
	assert.Contains(t, line(judged.Cells...), "DuckDB 2.0 is missing")
}

func TestAnswersAreChecked(t *testing.T) {
	says := func(answer string) contender {
		return inProcess(answer, func() string { return answer }, strings.Fields)
	}
	_, err := config{}.measure([]contender{says("1")}, []contender{says("2")})
	require.ErrorContains(t, err, "disagrees")

	fails := inProcess("broken", func() string { panic(failure{os.ErrClosed}) }, strings.Fields)
	results, err := config{runs: 2}.measure([]contender{says("1")}, []contender{fails, {name: "absent"}})
	require.NoError(t, err)
	assert.Equal(t, result{missing: []string{"absent"}, failed: []string{"broken"}}, results[1])
}

func TestSlowRowsMustBeAskedFor(t *testing.T) {
	for _, row := range []string{"sources/scan/file", "wide/1000000/==", "tenfold/one gzip file", "held-out/top"} {
		assert.False(t, selection("", false, false)(row), row)
	}
	assert.True(t, selection("", false, false)("wide/100/=="))
	assert.True(t, selection("sources", false, false)("sources/scan/file"))
	assert.True(t, selection("", true, false)("tenfold/one gzip file"))
	assert.False(t, selection("", true, false)("heavy/one gzip file"))
}
