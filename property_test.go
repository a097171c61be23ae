package winnow_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/plan"
)

// A trial is what a property is checked on. One that fails is shrunk.
type trial struct {
	query sample.Query
	rows  []any

	times, nonFinite bool   // what the rows may hold
	seed             uint64 // of every other choice, such as spellings and cuts
}

// gen returns a generator that makes the same choices each time.
func (tr trial) gen() sample.Gen {
	return sample.Gen{Rand: rand.New(rand.NewPCG(tr.seed, 0)), Times: tr.times, NonFinite: tr.nonFinite}
}

func (tr trial) String() string {
	lines := []string{"query: " + tr.query.String()}
	for i, row := range tr.rows {
		lines = append(lines, fmt.Sprintf("row %d: %s", i+1, sample.Text(row)))
	}
	return strings.Join(lines, "\n")
}

// shrinks returns the valid trials that lack one row, member, step or part of a step. A last step stays.
func (tr trial) shrinks() (smaller []trial) {
	with := func(query sample.Query, rows []any) {
		if _, err := winnow.Parse(query.String()); err == nil && (len(query) > 0 || len(tr.query) == 0) {
			smaller = append(smaller, trial{query, rows, tr.times, tr.nonFinite, tr.seed})
		}
	}
	for _, query := range shrinkEach(tr.query, shrinkStep) {
		with(query, tr.rows)
	}
	for _, rows := range shrinkEach(tr.rows, shrinkValue) {
		with(tr.query, rows)
	}
	return smaller
}

// shrinkEach returns the lists that lack one element, and then those in which one is shrunk.
func shrinkEach[T any](list []T, shrink func(T) []T) (smaller [][]T) {
	for i := range list {
		smaller = append(smaller, slices.Concat(list[:i], list[i+1:]))
	}
	for i := 0; i < len(list) && shrink != nil; i++ {
		for _, element := range shrink(list[i]) {
			smaller = append(smaller, slices.Concat(list[:i], []T{element}, list[i+1:]))
		}
	}
	return smaller
}

func shrinkStep(step sample.Step) (smaller []sample.Step) {
	add := func() *sample.Step {
		smaller = append(smaller, step)
		return &smaller[len(smaller)-1]
	}
	for _, inner := range step.Cond.Conds {
		add().Cond = inner
	}
	for _, keys := range shrinkEach(step.Keys, nil) {
		add().Keys = keys
	}
	for _, columns := range shrinkEach(step.Columns, nil) {
		add().Columns = columns
	}
	for _, aggregates := range shrinkEach(step.Aggregates, nil) {
		add().Aggregates = aggregates
	}
	for _, fields := range shrinkEach(step.Fields, nil) {
		add().Fields = fields
	}
	for _, rules := range shrinkEach(step.Rules, nil) {
		add().Rules = rules
	}
	return smaller
}

func shrinkValue(v any) (smaller []any) {
	switch v := v.(type) {
	case []any:
		for _, array := range shrinkEach(v, shrinkValue) {
			smaller = append(smaller, append([]any{}, array...))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			without := maps.Clone(v)
			delete(without, key)
			smaller = append(smaller, without)
			for _, member := range shrinkValue(v[key]) {
				object := maps.Clone(v)
				object[key] = member
				smaller = append(smaller, object)
			}
		}
	}
	return smaller
}

// parsed returns the plan of a query that is known to be valid.
func parsed(query sample.Query) plan.Plan {
	steps, err := winnow.Parse(query.String())
	if err != nil {
		panic(err)
	}
	return steps
}

// forAll checks a property on so many trials, whose query and rows come from draw.
func forAll(t *testing.T, count int, draw func(sample.Gen) (sample.Query, []any), property func(trial) error) {
	t.Helper()
	trials := func(p *gopter.GenParameters) *gopter.GenResult {
		tr := trial{times: p.Rng.Intn(6) == 0, nonFinite: p.Rng.Intn(3) == 0, seed: p.NextUint64()}
		tr.query, tr.rows = draw(tr.gen())
		tr.seed++
		return gopter.NewGenResult(tr, func(v any) gopter.Shrink {
			smaller := v.(trial).shrinks()
			return func() (next any, ok bool) {
				if len(smaller) > 0 {
					next, smaller = smaller[0], smaller[1:]
				}
				return next, next != nil
			}
		})
	}
	parameters := gopter.DefaultTestParametersWithSeed(*sample.Seed)
	parameters.MinSuccessfulTests = int(float64(count) * *sample.Scale)
	if sample.RaceDetector {
		parameters.MinSuccessfulTests /= 5
	}
	result := prop.ForAll(func(tr trial) (bool, error) { return true, property(tr) }, trials).Check(parameters)
	if !result.Passed() {
		for _, arg := range result.Args {
			t.Log("\n" + arg.ArgFormatted)
		}
		t.Fatalf("trial %d of seed %d: %v\n%s", result.Succeeded+1, *sample.Seed, result.Error, result.ErrorStack)
	}
}
