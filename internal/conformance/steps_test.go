package conformance_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/distributed"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// stepExamples has a query of one step for each kind. It reads the field v if it can, and holds as much as it can.
var stepExamples = map[string]string{
	"CONDITION": `v != "x"`,
	"select":    "select v",
	"distinct":  "distinct v",
	"sort":      "sort v",
	"limit":     "limit 100000",
	"offset":    "offset 1",
	"tail":      "tail 100000",
	"search":    `search "value" in v`,
	"tag":       `tag "t" when v != "x"`,
	"count":     "count by v",
	"stats":     "stats first(v) by n",
	"head":      "head 100000",
	"set":       "set w = upper(v)",
	"keep":      "keep v, n",
	"expose":    "expose v, n",
	"drop":      "drop v.x",
	"unnest":    "unnest v",
	"lookup":    "lookup :t on v == n as w",
}

var stepParams = winnow.Params{"t": []winnow.Row{{"n": "value"}}}

func forEachStep(t *testing.T, test func(t *testing.T, text string, step plan.Step)) {
	for _, usage := range plan.Usages() {
		keyword, _, _ := strings.Cut(usage, " ")
		t.Run(keyword, func(t *testing.T) {
			require.Contains(t, stepExamples, keyword, "each kind of step needs an example")
			steps, err := winnow.Parse(stepExamples[keyword], stepParams)
			require.NoError(t, err)
			test(t, stepExamples[keyword], steps[0])
		})
	}
}

// distinctRows returns lines of about 1 KiB each.
func distinctRows(n int) (lines []byte) {
	for i := range n {
		lines = fmt.Appendf(lines, `{"n":%d,"v":"value %[1]d %s"}`+"\n", i, strings.Repeat("x", 1000))
	}
	return lines
}

func TestEveryStepIsStoredAndPrinted(t *testing.T) {
	forEachStep(t, func(t *testing.T, _ string, step plan.Step) { trial.AssertRoundTrips(t, plan.Plan{step}, stepParams) })
}

func TestEveryStepIsHeldToAllow(t *testing.T) {
	forEachStep(t, func(t *testing.T, text string, _ plan.Step) {
		_, err := winnow.Parse(text, winnow.Allow("n"), stepParams)
		if regexp.MustCompile(`\bv\b`).MatchString(text) {
			assert.Regexp(t, `the field v(\.x)? is not allowed`, err)
		} else {
			assert.NoError(t, err)
		}
	})
}

func TestEveryStepFailsAtMaxHeldBytesOrHoldsLittle(t *testing.T) {
	const bound = 1 << 20
	lines := distinctRows(16_000)
	forEachStep(t, func(t *testing.T, _ string, step plan.Step) {
		before, most := trial.LiveHeap(), 0
		// All that the step holds is live when its last row comes out.
		atLastRow := winnow.Func(func(row winnow.Row) bool {
			if strings.HasPrefix(fmt.Sprint(row["v"]), "value 15999 ") {
				most = trial.LiveHeap()
			}
			return true
		})
		_, err := winnow.FromJSON(bytes.NewReader(lines)).Apply(plan.Plan{step}).Where(atLastRow).Workers(1).MaxHeldBytes(bound).Count(t.Context())
		if err != nil || step.Properties().Flow == plan.Blocking {
			assert.ErrorIs(t, err, winnow.ErrMaxHeldBytes)
		} else {
			assert.NotZero(t, most)
			assert.Less(t, most-before, 4*bound)
		}
	})
}

func TestEveryStepDoesWhatItsPropertiesSay(t *testing.T) {
	const n = 5
	lines := distinctRows(n)
	forEachStep(t, func(t *testing.T, _ string, step plan.Step) {
		read, readAtFirstRow := 0, 0
		rows := source.Func(func(_ context.Context, sink source.Sink) error {
			for line := range bytes.Lines(lines) {
				read++
				if err := sink.JSON("", bytes.NewReader(line)); err != nil {
					return err
				}
			}
			return nil
		})
		var results []winnow.Row
		for row, err := range winnow.FromSource(rows).Apply(plan.Plan{step}).Iter(t.Context()) {
			require.NoError(t, err)
			readAtFirstRow = cmp.Or(readAtFirstRow, read)
			results = append(results, row)
		}
		p := step.Properties()
		assert.Equal(t, p.Flow == plan.Blocking, readAtFirstRow == n, "whether it blocks")
		assert.True(t, p.Cardinality != plan.KeepsRows || len(results) == n, "whether it keeps every row")
		assert.Equal(t, p.Output == plan.NewFields, results[0]["n"] == nil || results[0]["v"] == nil, "whether it makes new fields")

		reversed := slices.Collect(bytes.Lines(lines))
		slices.Reverse(reversed)
		forwards, backwards := trial.Local(plan.Plan{step}, string(lines)), trial.Local(plan.Plan{step}, string(bytes.Join(reversed, nil)))
		assert.True(t, p.Ordering == plan.NeedsOrder || forwards.Equal(backwards), "whether it needs an order")

		endless := winnow.FromSource(source.WithHints(rows, source.Hints{Endless: true})).Apply(plan.Plan{step}).Err()
		assert.Equal(t, p.Flow == plan.Blocking, endless != nil, "whether an endless source refuses it")
		if _, err := distributed.Phases(plan.Plan{step}); p.Ordering == plan.NeedsOrder {
			assert.ErrorContains(t, err, "a collection has no order")
		}
	})
}

func TestEveryFunctionAndAggregateIsDrawn(t *testing.T) {
	var drawn strings.Builder
	for seed := range uint64(2000) {
		drawn.WriteString(sample.Gen{Rand: rand.New(rand.NewPCG(seed, 0))}.Query().String())
	}
	for _, f := range function.All {
		if f.Name != function.Window { // it is no function of one row, and package window has its model
			assert.True(t, strings.Contains(drawn.String(), f.Name+"("), "internal/sample never draws %s", f.Name)
		}
	}
	for _, d := range aggregate.Descriptors() {
		assert.True(t, strings.Contains(drawn.String(), string(d.Func)+"("), "internal/sample never draws %s", d.Func)
	}
}
