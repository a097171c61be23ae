package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// A contender is one way to do a workload.
type contender struct {
	name string
	run  func()
	// try is like run, but keeps the result, to be put in a form that all sides share once the clock has stopped.
	try func() (answer func() []string)
}

// inProcess makes a contender of a function and the digest of its result.
func inProcess[T any](name string, work func() T, digest func(T) []string) contender {
	return contender{name, func() { runtime.KeepAlive(work()) }, func() func() []string {
		result := work()
		return func() []string { return digest(result) }
	}}
}

// A runner is a contender and its times so far.
type runner struct {
	contender
	times []time.Duration
}

// A result is the median time of a side's fastest contender.
type result struct {
	name string
	time time.Duration
}

func (r result) over(other result) float64 { return float64(r.time) / float64(other.time) }

// measure checks that all the contenders agree, and times them in turns. A side
// is one or more contenders, of which the fastest counts.
func (c config) measure(sides ...[]contender) ([]result, error) {
	started := time.Now()
	field, err := trials(sides)
	if err != nil {
		return nil, err
	}
	for round := 1; round < c.runs || time.Since(started) < c.least; round++ {
		for i := range field {
			field[i] = withoutStragglers(field[i], round)
			for _, r := range field[i] {
				r.times = append(r.times, sample(r.run))
			}
		}
	}
	results := make([]result, len(field))
	for i, side := range field {
		for _, r := range side {
			if t := median(r.times); results[i].time == 0 || t < results[i].time {
				results[i] = result{r.name, t}
			}
		}
	}
	return results, nil
}

// trials is the first round, in which the answers are compared.
func trials(sides [][]contender) ([][]*runner, error) {
	field := make([][]*runner, len(sides))
	var want []string
	for i, side := range sides {
		for _, c := range side {
			var answer func() []string
			took := timed(func() { answer = c.try() })
			got := answer()
			if want == nil {
				want = got
			}
			if len(got) == 0 || !slices.Equal(got, want) {
				return nil, fmt.Errorf("%s disagrees with %s:\n%.300s\n%.300s", c.name, sides[0][0].name, fmt.Sprint(got), fmt.Sprint(want))
			}
			if took < 50*time.Millisecond { // a short first run is mostly warming up
				took = sample(c.run)
			}
			field[i] = append(field[i], &runner{c, []time.Duration{took}})
		}
	}
	return field, nil
}

// withoutStragglers drops those that cannot be the fastest: after one round by a
// margin of twice the best time, which narrows as their times become certain.
func withoutStragglers(side []*runner, rounds int) []*runner {
	best := side[0].times[0]
	for _, r := range side {
		best = min(best, slices.Min(r.times))
	}
	limit := best + best/time.Duration(min(rounds, 4))
	return slices.DeleteFunc(side, func(r *runner) bool { return slices.Min(r.times) > limit })
}

func timed(run func()) time.Duration {
	started := time.Now()
	run()
	return time.Since(started)
}

// sample times one run, repeating work that is too short to time alone.
func sample(run func()) time.Duration {
	started := time.Now()
	for runs := time.Duration(1); ; runs++ {
		run()
		if took := time.Since(started); took >= 5*time.Millisecond {
			return took / runs
		}
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
