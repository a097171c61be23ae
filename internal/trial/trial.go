// Package trial has the helpers that the tests of several packages share. Unlike
// package sample, it calls the engine.
package trial

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/testhook"
	"github.com/winnow/winnow/plan"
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
	run(t, Scaled(count), prop.ForAllNoShrink(func(n uint64) (bool, error) {
		return true, property(sample.Gen{Rand: rand.New(rand.NewPCG(n, 0))})
	}, gen.UInt64()))
}

// ForAllDrawn checks a property on so many trials, whose query and rows come from draw. It shrinks one that fails.
func ForAllDrawn(t *testing.T, count int, draw func(sample.Gen) (sample.Query, []any), property func(Trial) error) {
	t.Helper()
	trials := func(p *gopter.GenParameters) *gopter.GenResult {
		tr := Trial{Times: p.Rng.Intn(6) == 0, NonFinite: p.Rng.Intn(3) == 0, Seed: p.NextUint64()}
		tr.Query, tr.Rows = draw(tr.Gen())
		tr.Seed++
		return gopter.NewGenResult(tr, func(v any) gopter.Shrink {
			smaller := v.(Trial).shrinks()
			return func() (next any, ok bool) {
				if len(smaller) > 0 {
					next, smaller = smaller[0], smaller[1:]
				}
				return next, next != nil
			}
		})
	}
	if sample.RaceDetector {
		count /= 5
	}
	run(t, count, prop.ForAll(func(tr Trial) (bool, error) { return true, property(tr) }, trials))
}

// run checks a property with the seed and scale that the flags give.
func run(t *testing.T, count int, property gopter.Prop) {
	t.Helper()
	parameters := gopter.DefaultTestParametersWithSeed(*sample.Seed)
	parameters.MinSuccessfulTests = int(float64(count) * *sample.Scale)
	result := property.Check(parameters)
	if !result.Passed() {
		for _, arg := range result.Args {
			t.Log("\n" + arg.ArgFormatted)
		}
		t.Fatalf("trial %d of seed %d: %v\n%s", result.Succeeded+1, *sample.Seed, result.Error, result.ErrorStack)
	}
}

// A Trial is a query and the rows to check a property on.
type Trial struct {
	Query sample.Query
	Rows  []any

	Times, NonFinite bool   // what the rows may hold
	Seed             uint64 // of every other choice, such as spellings and cuts
}

// Gen returns a generator that makes the same choices each time.
func (tr Trial) Gen() sample.Gen {
	return sample.Gen{Rand: rand.New(rand.NewPCG(tr.Seed, 0)), Times: tr.Times, NonFinite: tr.NonFinite, Params: true}
}

func (tr Trial) String() string {
	lines := []string{"query: " + tr.Query.String()}
	if params := sample.Params(tr.Query); len(params) > 0 {
		lines = append(lines, "params: "+sample.Text(params))
	}
	for i, row := range tr.Rows {
		lines = append(lines, fmt.Sprintf("row %d: %s", i+1, sample.Text(row)))
	}
	return strings.Join(lines, "\n")
}

// shrinks returns the valid trials that lack one row, member, step or part of a step. A last step stays.
func (tr Trial) shrinks() (smaller []Trial) {
	with := func(query sample.Query, rows []any) {
		if _, err := Parse(query); err == nil && (len(query) > 0 || len(tr.Query) == 0) {
			smaller = append(smaller, Trial{query, rows, tr.Times, tr.NonFinite, tr.Seed})
		}
	}
	for _, query := range tr.Query.Shrinks() {
		with(query, tr.Rows)
	}
	for _, rows := range sample.ShrinkRows(tr.Rows) {
		with(tr.Query, rows)
	}
	return smaller
}

// DrawQuery draws any query, and a few rows for it.
func DrawQuery(g sample.Gen) (sample.Query, []any) { return g.Query(), g.Rows(16) }

// DrawSorts draws a chain of sorts of one key each, and rows for it.
func DrawSorts(g sample.Gen) (query sample.Query, rows []any) {
	for range 1 + g.Rand.IntN(3) {
		query = append(query, sample.Sort(g.SortKey())...)
	}
	return query, g.Rows(30)
}

// InBatchesOf makes q cut even a small input into batches of so many rows or bytes.
func InBatchesOf(q winnow.Query, size int) winnow.Query {
	return testhook.InBatchesOf(q, size).(winnow.Query)
}

// Apply adds the steps of a text to q.
func Apply(t testing.TB, q winnow.Query, text string) winnow.Query {
	t.Helper()
	steps, err := winnow.Parse(text)
	require.NoError(t, err)
	return q.Apply(steps)
}

// Query applies the text of a query to a source.
func Query(t testing.TB, s source.Source, text string) winnow.Query {
	t.Helper()
	return Apply(t, winnow.FromSource(s), text)
}

// Queries draws the text of queries about sample rows.
func Queries(g sample.Gen, n int) (texts []string) {
	for range n {
		texts = append(texts, g.Query().String())
	}
	return texts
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

// An Output is what a run wrote, how many rows it skipped, and whether it failed.
type Output struct {
	Lines  string
	Bad    int
	Failed bool
}

// Written runs a query into JSON Lines.
func Written(q winnow.Query) (o Output) {
	var lines strings.Builder
	err := q.OnBadRow(func(*winnow.RowError) error { o.Bad++; return nil }).WriteJSON(context.Background(), &lines)
	o.Lines, o.Failed = lines.String(), err != nil
	return o
}

// A Result is all that a run gave. It places a bad row by one number, line or position.
type Result struct {
	Rows    []winnow.Row
	Bad     []string
	Failure string
}

// Run runs a query into rows.
func Run(q winnow.Query) (r Result) {
	rows, err := q.OnBadRow(func(e *winnow.RowError) error {
		r.Bad = append(r.Bad, fmt.Sprintln(e.Source, e.Line+e.Position, e.Field, e.Err, e.Fix))
		return nil
	}).Rows(context.Background())
	r.Rows = rows
	if err != nil {
		r.Failure = err.Error()
	}
	return r
}

// Parse reads the text of a query, with its parameters.
func Parse(query sample.Query, options ...winnow.ParseOption) (plan.Plan, error) {
	return winnow.Parse(query.String(), append(options, winnow.Params(sample.Params(query)))...)
}

// ParseCond reads the text of a condition, with its parameters.
func ParseCond(cond sample.Cond) (winnow.Cond, error) {
	return winnow.ParseCond(cond.String(), winnow.Params(sample.Params(cond)))
}

// ReadsClock reports whether two runs of a query may rightly differ.
func ReadsClock(query string) bool {
	return strings.Contains(query, "now") || strings.Contains(query, "age(")
}

// Parsed returns the plan of a query that is known to be valid.
func Parsed(query sample.Query) plan.Plan {
	steps, err := Parse(query)
	if err != nil {
		panic(err)
	}
	return steps
}

// FromMaps gives From a []Row if the rows are all objects.
func FromMaps(rows []any) winnow.Query {
	objects := make([]winnow.Row, len(rows))
	for i, row := range rows {
		var ok bool
		objects[i], ok = row.(winnow.Row)
		if !ok {
			return winnow.From(rows)
		}
	}
	return winnow.From(objects)
}

// Transcript returns a run's rows, then its bad rows, then its error.
func Transcript(t *testing.T, q winnow.Query, text string) string {
	t.Helper()
	var rows, bad strings.Builder
	err := Apply(t, q, text).OnBadRow(func(e *winnow.RowError) error {
		fmt.Fprintln(&bad, "bad", e)
		return nil
	}).WriteJSON(t.Context(), &rows)
	if err != nil {
		fmt.Fprintln(&bad, "failed", err)
	}
	return strings.TrimSuffix(rows.String()+bad.String(), "\n")
}

// AllPages returns the rows of all the pages from here on.
func AllPages(pages *winnow.Pager) (all []winnow.Row, _ error) {
	for {
		rows, err := pages.Next(context.Background())
		all = append(all, rows...)
		if len(rows) == 0 {
			return all, err
		}
	}
}

// Compile returns the filter of a condition.
func Compile(t testing.TB, text string) *winnow.Filter {
	cond, err := winnow.ParseCond(text)
	require.NoError(t, err)
	filter, err := winnow.Compile(cond)
	require.NoError(t, err)
	return filter
}

// AssertRoundTrips checks that a plan comes back the same from its text and from its stored form. Each
// copy has its own memory for the values of parameters, so a plan with those is compared as it is stored.
func AssertRoundTrips(t *testing.T, p plan.Plan, params ...winnow.ParseOption) {
	t.Helper()
	reparsed, err := winnow.Parse(p.String(), params...)
	require.NoError(t, err)
	stored, err := json.Marshal(p)
	require.NoError(t, err)
	var loaded plan.Plan
	require.NoError(t, json.Unmarshal(stored, &loaded), "%s", stored)
	for _, same := range []plan.Plan{reparsed, loaded} {
		if _, err := plan.Parse(p.String()); err == nil {
			assert.Equal(t, p, same)
		}
		again, err := json.Marshal(same)
		require.NoError(t, err)
		assert.Equal(t, string(stored), string(again))
	}
}

// Allocated returns how many bytes f allocates. Unlike time, that repeats from run to run.
func Allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// LiveHeap collects garbage, and returns how many bytes remain.
func LiveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// HeapGrowth runs q, and returns how many rows it has and the most that the live heap grew by meanwhile.
func HeapGrowth(ctx context.Context, q winnow.Query) (rows int, most int64, _ error) {
	before := LiveHeap()
	for _, err := range q.Iter(ctx) {
		if err != nil {
			return rows, most, err
		}
		rows++
		if rows&(rows-1) == 0 && rows > 1000 || rows%100_000 == 0 {
			most = max(most, int64(LiveHeap()-before))
		}
	}
	return rows, most, nil
}

// A Layout is one way to write rows down.
type Layout struct {
	start, gap, end string
	indent          string             // of rows that span lines
	Option          winnow.InputOption // that reads it, or nil
}

// Layouts has the ways that real files lay their rows out.
var Layouts = map[string]Layout{
	"lines":               {gap: "\n"},
	"prefixed lines":      {gap: "\nweb-1 | ", Option: winnow.SkipPrefix()},
	"lines among junk":    {gap: "\njunk\n"},
	"objects on one line": {},
	"indented objects":    {gap: "\n", indent: " "},
	"array on one line":   {start: "[", gap: ",", end: "]"},
	"array of lines":      {start: "[\n", gap: ",\n", end: "\n]\n"},
	"indented array":      {start: "[\n ", gap: ",\n ", end: "\n]\n", indent: " "},
	"envelope":            {start: `{"n":1,"rows":[`, gap: ",", end: `],"next":null}`, Option: winnow.At("rows")},
}

// Write lays rows out.
func (l Layout) Write(rows []string) string {
	rows = slices.Clone(rows)
	if l.indent != "" {
		for i, row := range rows {
			var indented bytes.Buffer
			if json.Indent(&indented, []byte(row), l.gap[strings.Index(l.gap, "\n")+1:], l.indent) == nil {
				rows[i] = indented.String()
			}
		}
	}
	return l.start + strings.Join(rows, l.gap) + l.end
}
