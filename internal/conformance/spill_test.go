package conformance_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// drawSpilling draws a query with a step that can spill, among any others.
func drawSpilling(g sample.Gen) (sample.Query, []any) {
	holders := []string{"sort", "sort", "stats", "stats", "stats", "distinct", "search", "limit"}
	others := []string{"tag", "set", "drop", "unnest", "lookup", "select", "where", "limit", "tail"}
	var kinds []string
	for _, from := range [][]string{others, holders, append(holders, others...)} {
		if len(from) == len(holders) || g.Rand.IntN(2) == 0 {
			kinds = append(kinds, sample.Pick(g, from...))
		}
	}
	return g.QueryOf(kinds...), append(g.Rows(16), g.Rows(16)...)
}

// fewBytes is a bound from one that spills each row to one that holds a dozen.
func fewBytes(g sample.Gen) int { return 1 + g.Rand.IntN(4096>>g.Rand.IntN(8)) }

func TestPropertyOneAnswerThroughTheDisk(t *testing.T) {
	dir := t.TempDir()
	// A pager keeps its rows in memory.
	ends := slices.DeleteFunc(slices.Clone(terminals), func(end terminal) bool { return end.name == "Paginate" })
	trial.ForAllDrawn(t, 120, drawSpilling, func(tr trial.Trial) error {
		return agreesWhenSet(tr, ends, func(q winnow.Query, g sample.Gen) winnow.Query { return q.MaxHeldBytes(fewBytes(g)).SpillTo(dir) })
	})
}

func TestManyOfThoseTrialsReachTheDisk(t *testing.T) {
	const trials = 200
	dir, spilled := t.TempDir(), 0
	for seed := range uint64(trials) {
		g := trial.Trial{Seed: seed}.Gen()
		query, rows := drawSpilling(g)
		_, err := winnow.From(rows).Apply(trial.Parsed(query)).MaxHeldBytes(fewBytes(g)).SpillTo(dir).MaxSpillBytes(1).SkipBadRows().Rows(ctx)
		if errors.Is(err, winnow.ErrMaxSpillBytes) {
			spilled++
		}
	}
	assert.Greater(t, spilled, trials*40/100)
}
