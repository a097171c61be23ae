// Package trial has what the tests of the sources and of the Beam transform share.
package trial

import (
	"context"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/source"
)

// Scaled returns a tenth of n under the race detector, and else n.
func Scaled(n int) int {
	if sample.RaceDetector {
		return n/10 + 1
	}
	return n
}

// ForAll checks a property on so many seeded generators.
func ForAll(t *testing.T, count int, property func(sample.Gen) error) {
	t.Helper()
	parameters := gopter.DefaultTestParametersWithSeed(*sample.Seed)
	parameters.MinSuccessfulTests = int(float64(Scaled(count)) * *sample.Scale)
	result := prop.ForAllNoShrink(func(n uint64) (bool, error) {
		return true, property(sample.Gen{Rand: rand.New(rand.NewPCG(n, 0))})
	}, gen.UInt64()).Check(parameters)
	require.True(t, result.Passed(), "trial %d of seed %d: %v\n%s", result.Succeeded+1, *sample.Seed, result.Error, result.ErrorStack)
}

// Queries draws the text of queries about sample rows.
func Queries(g sample.Gen, n int) (texts []string) {
	for range n {
		texts = append(texts, g.Query().String())
	}
	return texts
}

// Query applies the text of a query to a source.
func Query(t testing.TB, s source.Source, text string) winnow.Query {
	t.Helper()
	steps, err := winnow.Parse(text)
	require.NoError(t, err)
	return winnow.FromSource(s).Apply(steps)
}

// Outcome runs a query, and returns on one line its rows, then its bad rows, then any error.
func Outcome(t testing.TB, s source.Source, text string) string {
	t.Helper()
	var rows, others strings.Builder
	err := Query(t, s, text).OnBadRow(func(bad *winnow.RowError) error {
		others.WriteString("[bad " + bad.Error() + "]\n")
		return nil
	}).WriteJSON(t.Context(), &rows)
	if err != nil {
		others.WriteString("[error " + err.Error() + "]")
	}
	return strings.ReplaceAll(strings.TrimSpace(rows.String()+others.String()), "\n", " ")
}

// HeapGrowth runs q, and returns how many rows it has and the most that the live heap grew by meanwhile.
func HeapGrowth(ctx context.Context, q winnow.Query) (rows int, most int64, _ error) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := live()
	for _, err := range q.Iter(ctx) {
		if err != nil {
			return rows, most, err
		}
		if rows++; rows&(rows-1) == 0 && rows > 1000 || rows%100_000 == 0 {
			most = max(most, live()-before)
		}
	}
	return rows, most, nil
}
