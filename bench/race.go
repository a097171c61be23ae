package main

import (
	"fmt"
	"log"
	"math"
	"runtime"
	"slices"
	"time"
)

// A contender is one way to do a workload. One that is not installed has only its name.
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

// A failure is what a contender panics with when its process fails.
type failure struct{ error }

// A runner is a contender and its times so far.
type runner struct {
	contender
	times []time.Duration
}

// A result is the median time of a side's fastest contender. The time is 0 if none could do the work.
type result struct {
	name            string
	time            time.Duration
	missing, failed []string
}

func (r result) over(other result) float64 { return float64(r.time) / float64(other.time) }

// absences names the contenders that took no part.
func (r result) absences() (notes []string) {
	for _, name := range r.missing {
		notes = append(notes, name+" is missing")
	}
	for _, name := range r.failed {
		notes = append(notes, "a run of "+name+" failed")
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}

// survives reports whether a contender's step ends without a failure, which it notes.
func (r *result) survives(name string, step func()) (ok bool) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			log.Printf("%s: %v", name, cause.error)
			r.failed = append(r.failed, name)
		default:
			panic(cause)
		}
	}()
	step()
	return true
}

// measure checks that all the contenders agree, and times them in turns. A side
// is one or more contenders, of which the fastest counts.
func (c config) measure(sides ...[]contender) ([]result, error) {
	started, results := time.Now(), make([]result, len(sides))
	field, err := trials(sides, results)
	if err != nil {
		return nil, err
	}
	for round := 1; round < c.runs || time.Since(started) < c.least; round++ {
		for i := range field {
			field[i] = slices.DeleteFunc(withoutStragglers(field[i], round), func(r *runner) bool {
				return !results[i].survives(r.name, func() { r.times = append(r.times, sample(r.run)) })
			})
		}
	}
	for i, side := range field {
		for _, r := range side {
			if t := median(r.times); results[i].time == 0 || t < results[i].time {
				results[i].name, results[i].time = r.name, t
			}
		}
	}
	return results, nil
}

// trials is the first round, in which the answers are compared.
func trials(sides [][]contender, results []result) ([][]*runner, error) {
	field := make([][]*runner, len(sides))
	var want []string
	for i, side := range sides {
		for _, c := range side {
			if c.run == nil {
				results[i].missing = append(results[i].missing, c.name)
				continue
			}
			var answer func() []string
			var took time.Duration
			if !results[i].survives(c.name, func() { took = timed(func() { answer = c.try() }) }) {
				continue
			}
			got := answer()
			if want == nil {
				want = got
			}
			if len(got) == 0 || !slices.Equal(got, want) {
				return nil, fmt.Errorf("%s disagrees with %s:\n%.300s\n%.300s", c.name, sides[0][0].name, fmt.Sprint(got), fmt.Sprint(want))
			}
			// A short first run is mostly warming up.
			if took >= 50*time.Millisecond || results[i].survives(c.name, func() { took = sample(c.run) }) {
				field[i] = append(field[i], &runner{c, []time.Duration{took}})
			}
		}
	}
	return field, nil
}

// withoutStragglers drops those that cannot be the fastest: after one round by a
// margin of twice the best time, which narrows as their times become certain.
func withoutStragglers(side []*runner, rounds int) []*runner {
	best := time.Duration(math.MaxInt64 / 2)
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
