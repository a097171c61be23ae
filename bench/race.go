package main

import (
	"fmt"
	"log"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A contender is one way to do a workload.
type contender struct {
	name   string
	run    func()          // is timed
	answer func() []string // does the work once more, for its result in a form that all sides share
}

// inProcess makes a contender of a function and the digest of its result.
func inProcess[T any](name string, work func() T, digest func(T) []string) contender {
	return contender{name, func() { runtime.KeepAlive(work()) }, func() []string { return digest(work()) }}
}

// A race is winnow against the fastest of some peers.
type race struct {
	workload string
	winnow   contender
	peers    []contender
	target   float64       // for the peer's time over winnow's; 0 if there is none
	grace    time.Duration // that winnow may take on top of the target
	bytes    int64         // of the input, if it is raw
}

func timed(run func(), times int) time.Duration {
	started := time.Now()
	for range times {
		run()
	}
	return time.Since(started) / time.Duration(times)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// run checks every peer's answer, and interleaves winnow with those that may be the fastest.
func (r race) run(leastRuns int) (ours, theirs time.Duration, fastest string) {
	want := r.winnow.answer()
	sides, trials := []contender{r.winnow}, []time.Duration{timed(r.winnow.run, 1)}
	for _, peer := range r.peers {
		var got []string
		trial := timed(func() { got = peer.answer() }, 1)
		if len(want) == 0 || !slices.Equal(want, got) {
			log.Fatalf("%s: %s disagrees with winnow:\n%.300s\n%.300s", r.workload, peer.name, fmt.Sprint(got), fmt.Sprint(want))
		}
		if trial < time.Second {
			trial = timed(peer.run, 1)
		}
		sides, trials = append(sides, peer), append(trials, trial)
	}
	best := slices.Min(trials[1:])
	times := make([][]time.Duration, len(sides))
	started := time.Now()
	for round := 0; round < leastRuns || time.Since(started) < 2*time.Second; round++ {
		for i, side := range sides {
			if i == 0 || trials[i] < best*3/2+time.Millisecond {
				times[i] = append(times[i], timed(side.run, int(1+5*time.Millisecond/trials[i])))
			}
		}
	}
	for i := 1; i < len(sides); i++ {
		if len(times[i]) > 0 && (theirs == 0 || median(times[i]) < theirs) {
			theirs, fastest = median(times[i]), sides[i].name
		}
	}
	return median(times[0]), theirs, fastest
}

// A table prints its heading before its first row.
type table struct {
	config
	id, title string
	columns   string
	begun     bool
}

const raceColumns = "workload | winnow | fastest peer | its time | ratio | target"

func (t *table) wants(workload string) bool { return t.only.MatchString(t.id + "/" + workload) }

func (t *table) row(cells ...string) {
	if !t.begun {
		fmt.Printf("\n### %s\n\n| %s |\n|%s\n", t.title, t.columns, strings.Repeat("---|", len(cells)))
		t.begun = true
	}
	fmt.Printf("| %s |\n", strings.Join(cells, " | "))
}

// race builds its race only if the workload is wanted, since that may load data.
func (t *table) race(workload string, build func() race) {
	if !t.wants(workload) {
		return
	}
	r := build()
	if r.workload = workload; len(r.peers) == 0 {
		t.row(workload, "", "none installed", "", "", "")
		return
	}
	ours, theirs, fastest := r.run(t.runs)
	ratio, speed, target := float64(theirs)/float64(ours), "", ""
	if r.bytes > 0 {
		speed = fmt.Sprintf(", %.0f MB/s", float64(r.bytes)/1e6/ours.Seconds())
	}
	if r.target > 0 {
		if target = fmt.Sprintf("%vx", math.Round(r.target*100)/100); r.grace > 0 {
			target += " after " + r.grace.String()
		}
		target = verdict(target, float64(theirs) >= r.target*float64(ours-r.grace))
	}
	t.row(workload, brief(ours)+speed, fastest, brief(theirs), fmt.Sprintf("%.2fx", ratio), target)
}

func verdict(target string, met bool) string {
	if met {
		return target
	}
	return target + " **missed**"
}

func brief(d time.Duration) string {
	if d < time.Millisecond {
		return fmt.Sprintf("%.0f µs", float64(d)/1e3)
	}
	return fmt.Sprintf("%.1f ms", float64(d)/1e6)
}
