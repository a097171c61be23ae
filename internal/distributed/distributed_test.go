package distributed_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/distributed"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

func parse(t *testing.T, text string) plan.Plan {
	steps, err := winnow.Parse(text)
	require.NoError(t, err)
	return steps
}

// A cluster stands in for a runner. It deals out the input, flushes and merges at random.
type cluster struct {
	*rand.Rand
	answer   trial.Answer
	rejected []*distributed.Rejected
	parts    [][]byte // all that were shuffled
}

func runCluster(t *testing.T, random *rand.Rand, steps plan.Plan, input []string, options ...winnow.InputOption) *cluster {
	phases, err := distributed.Phases(steps)
	require.NoError(t, err)
	f, err := format.New(options)
	require.NoError(t, err)
	c := &cluster{Rand: random}
	for i, phase := range phases {
		shuffle := c.work(phase, f, input, i == 0)
		input = nil
		if phase.HasOneKey() {
			shuffle[distributed.OnlyKey] = append(shuffle[distributed.OnlyKey], nil)
		}
		for _, key := range slices.Sorted(maps.Keys(shuffle)) {
			input = append(input, string(c.merge(t, phase, shuffle[key]).Rows()))
		}
	}
	slices.Sort(c.answer.Rows)
	c.answer.Bad = len(c.rejected)
	return c
}

func (c *cluster) work(phase distributed.Phase, f format.Format, input []string, isText bool) map[string][][]byte {
	shuffle, workers := map[string][][]byte{}, make([]*distributed.Worker, 1+c.IntN(3))
	for i := range workers {
		w := phase.NewWorker(f, time.Now())
		w.OnRow = func(row string) { c.answer.Rows = append(c.answer.Rows, row) }
		w.OnBad = func(r *distributed.Rejected) { c.rejected = append(c.rejected, r) }
		w.OnPart = func(key, part []byte) {
			shuffle[string(key)], c.parts = append(shuffle[string(key)], part), append(c.parts, part)
		}
		workers[i] = w
		defer w.Flush()
	}
	for _, i := range c.Perm(len(input)) {
		w := workers[c.IntN(len(workers))]
		if isText && w.TakeText(input[i]) != nil || !isText && w.TakeRows([]byte(input[i])) != nil {
			c.answer.Failed = true
		}
		if c.IntN(6) == 0 {
			w.Flush()
		}
	}
	return shuffle
}

func (c *cluster) merge(t *testing.T, phase distributed.Phase, parts [][]byte) distributed.Merger {
	merged := phase.NewMerger()
	for len(parts) > 0 {
		n := 1 + c.IntN(len(parts))
		part := parts[0]
		if n > 1 {
			part = c.merge(t, phase, parts[:n]).Bytes()
		}
		require.NoError(t, merged.Merge(part))
		parts = parts[n:]
	}
	return merged
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 0)) }

func TestPropertyPhasesGiveTheLocalAnswer(t *testing.T) {
	trial.ForAll(t, 600, func(g sample.Gen) error {
		u := trial.DrawUnordered(g)
		if got := runCluster(t, g.Rand, u.Steps, u.Lines, u.Options...).answer; !got.Equal(u.Want) {
			return fmt.Errorf("%s\ngot  %+v", u, got)
		}
		return nil
	})
}

func TestPhasesOverChosenRows(t *testing.T) {
	long := strings.Repeat("x", 300)
	for _, c := range []struct {
		reason, query, input, want string
		bad                        int
	}{
		{"no input still has a count", `count`, ``, `{"count":0}`, 0},
		{"even after other shuffles", `count by k | sort count | limit 1 | count`, ``, `{"count":0}`, 0},
		{"limit 0 reads nothing", `limit 0 | count`, `junk {}`, `{"count":0}`, 0},
		{"1 is 1.0, and null is not missing", `count by k | count by count as n`, `{"k":1} {"k":1.0} {"k":"1"} {"k":null} {}`,
			`{"n":1,"count":3} {"n":2,"count":1}`, 0},
		{"a numeral keeps its text", `stats max(b) by k`, `{"k":1.50,"b":1E3}`, `{"k":1.50,"max_b":1E3}`, 0},
		{"a group with no answer is bad", `stats max(t) by k | count`, `{"k":1,"t":5} {"k":1,"t":"2026-03-01"} {"k":2,"t":5}`, `{"count":1}`, 1},
		{"a list knows its array after a shuffle", `select a.k, a.n | distinct . | stats sum(a.n) by a.k | count`, `{"a":[{"k":1,"n":1},{"k":2,"n":2}]}`, `{"count":0}`, 1},
		{"decimals add up", `stats sum(a)`, `{"a":10.10} {"a":20.2} {"a":1e-30} {"a":-1e-30}`, `{"sum_a":30.3}`, 0},
		{"long keys stay apart", `count by k | count by count as n`, `{"k":"` + long + `a"} {"k":"` + long + `b"} {"k":"` + long + `a"}`,
			`{"n":1,"count":1} {"n":2,"count":1}`, 0},
		{"sums are exact", `stats sum(a), sum(b)`, `{"a":1e100,"b":9223372036854775807} {"a":0.5,"b":9223372036854775807} {"a":-1e100,"b":1}`,
			`{"sum_a":0.5,"sum_b":18446744073709551615}`, 0},
		{"a time stays a time", `count by datetime(t) | t == "2026-03-01T01:00:00+01:00"`, `{"t":"2026-03-01"}`, `{"t":"2026-03-01T00:00:00Z","count":1}`, 0},
		{"tied rows go by their text", `sort n | limit 2`, `{"n":1,"s":"c"} {"n":1,"s":"a"} {"n":1,"s":"b"}`, `{"n":1,"s":"a"} {"n":1,"s":"b"}`, 0},
		{"and so do tied groups", `count by k | sort count | offset 1 | limit 1`, `{"k":"c"} {"k":"a"} {"k":"b"}`, `{"k":"b","count":1}`, 0},
		{"an earlier sort breaks ties", `sort s desc | n > 0 | sort n | limit 1`, `{"n":1,"s":"a"} {"n":1,"s":"b"}`, `{"n":1,"s":"b"}`, 0},
		{"a bad row counts only if its turn comes", `sort n | a > 0 | limit 1`, `{"n":1,"a":"1"} {"n":2,"a":1} {"n":3,"a":"1"}`, `{"n":2,"a":1}`, 1},
		{"a row of stats can be bad", `count by k | k > 0`, `{"k":"1"} {"k":"1"} {"k":1}`, `{"k":1,"count":1}`, 1},
		{"distinct of every column", `select a, b.c | distinct b.c, a`, `{"a":1,"x":1} {"a":1} {"a":1,"b":{"c":null}}`, `{"a":1,"b.c":null} {"a":1}`, 0},
	} {
		for seed := range uint64(20) {
			got := runCluster(t, rand.New(rand.NewPCG(seed, 0)), parse(t, c.query), strings.Fields(c.input)).answer
			require.Equal(t, trial.Answer{Rows: strings.Fields(c.want), Bad: c.bad}, got, c.reason)
		}
	}
}

func TestPhasesRefuseWhatDependsOnOrder(t *testing.T) {
	for query, want := range map[string]string{
		`limit 3`:                                  "limit 3: a collection has no order, so no row is first",
		`offset 3 | count`:                         "offset 3: a collection has no order",
		`count by k | limit 3`:                     "put a sort before it, after any stats",
		`count by k | sort count`:                  "sort count: a collection has no order, so the sort would be lost",
		`sort a | count by k | sort k | limit 1`:   "sort a: ",
		`sort a | select k | distinct k | limit 2`: "move it after the distinct",
		`sort a | offset 1 | a > 1 | limit 1`:      "put a limit right after the offset",
		`distinct a`:                               "distinct a: it keeps the first of several rows",
		`select a, b | distinct a`:                 "name every column",
		`select a | distinct len(a)`:               "name every column",
		`select a, b as "a.b" | distinct a, a.b`:   "name every column",
		`count by k | distinct . | distinct k`:     "name every column",
		`search "x" in a | distinct . | $score>0`:  "may differ in $score or $tags",
	} {
		_, err := distributed.Phases(parse(t, query))
		assert.ErrorContains(t, err, want, query)
	}
	call := plan.Logical{Op: plan.Not, Conds: []plan.Expr{plan.Predicate{Func: func(map[string]any) bool { return true }}}}
	for _, step := range plan.Of(plan.Where{Cond: call}, plan.Tag{Rules: []plan.Rule{{Tag: "t", When: call}}}) {
		_, err := distributed.Phases(plan.Plan{step})
		assert.ErrorContains(t, err, "is Go code")
	}
}

func TestARejectedRowHasItsTextAndPlace(t *testing.T) {
	describe := func(query, input string) (all []string) {
		for _, r := range runCluster(t, seeded(), parse(t, query), []string{input}).rejected {
			all = append(all, fmt.Sprintf("%d:%d %s %.1s", r.Offset, r.Column, r.Text, r.Cause.Field))
		}
		return all
	}
	assert.Equal(t, []string{`3:1 junk `, `8:4 {"a":"1"} a`, `22:5 [{},1,2] `, `22:7  `}, describe(`select a | a > 0`, "{}\njunk\n{} {\"a\":\"1\"}\n\n[{},1,2]"))
	assert.Equal(t, []string{`0:0 {"a":"1","count":1} a`}, describe(`count by a | a > 0`, `{"a":"1"}`))
	assert.Equal(t, []string{`0:0 {"n":2,"a":"1"} a`}, describe(`sort n | limit 2 | a > 0`, `{"n":2,"a":"1"} {"n":1}`))
}

func TestDamagedPartsAreErrors(t *testing.T) {
	for _, query := range []string{`stats sum(a) by k`, `sort a | limit 1`, `distinct .`, `count by window(datetime(a, "s"), 2s, 1s)`} {
		steps := parse(t, query)
		phases, err := distributed.Phases(steps)
		require.NoError(t, err)
		whole := slices.MaxFunc(runCluster(t, seeded(), steps, []string{`{"k":"key","a":0.5}`}).parts, func(a, b []byte) int { return len(a) - len(b) })
		require.NotEmpty(t, whole)
		for cut := 1; cut < len(whole); cut++ {
			part := phases[0].NewMerger()
			if err = part.Merge(whole[:cut]); err == nil {
				err = phases[1].NewWorker(format.Format{}, time.Now()).TakeRows(part.Rows())
			}
			assert.ErrorContains(t, err, "damaged", "%s, cut at %d", query, cut)
		}
	}
}

func TestAWorkerDoesNotHoldGroupsWithoutBound(t *testing.T) {
	phases, err := distributed.Phases(parse(t, `count by k`))
	require.NoError(t, err)
	f, err := format.New(nil)
	require.NoError(t, err)
	w, parts, padding := phases[0].NewWorker(f, time.Now()), 0, strings.Repeat("x", 1<<20)
	w.OnPart = func(_, _ []byte) { parts++ }
	const rows = 80
	for i := range rows {
		require.NoError(t, w.TakeText(fmt.Sprintf(`{"k":"%d%s"}`, i, padding)))
	}
	assert.Positive(t, parts)
	w.Flush()
	assert.Equal(t, rows, parts)
}
