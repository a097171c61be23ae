package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"time"
)

// A table prints its heading before its first row.
type table struct {
	config
	id, title string
	columns   string
	begun     bool
}

// A race is winnow against the fastest of some peers.
type race struct {
	winnow contender
	peers  []contender
	spares []contender   // that race if every peer fails
	target float64       // for the peer's time over winnow's; 0 if there is none
	grace  time.Duration // that winnow may take on top of the target
	bytes  int64         // of the input, if it is raw
	peaks  peaks         // if the commands' memory is measured
	bound  int64         // that they were given for it
}

const raceColumns = "workload | winnow | fastest peer | its time | ratio | target"

// measures gives a workload its place in the table, and readies it if it is wanted. It reports whether to go on and time it.
func (t *table) measures(workload string, ready func()) bool {
	t.list(t, workload)
	if !t.wants(t.id + "/" + workload) {
		return false
	}
	ready()
	return !t.prepare
}

func heading(columns string) string {
	return fmt.Sprintf("| %s |\n|%s\n", columns, strings.Repeat("---|", 1+strings.Count(columns, "|")))
}

func line(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// row records cells, of which the first is the workload.
func (t *table) row(cells ...string) { t.add(record{Cells: cells}) }

func (t *table) add(r record) {
	if !t.begun {
		fmt.Printf("\n### %s\n\n%s", t.title, heading(t.columns))
		t.begun = true
	}
	fmt.Print(line(r.Cells...))
	t.put(t.id+"/"+r.Cells[0], r)
}

// lacks records that a workload needs a program which is not installed.
func (t *table) lacks(workload, program string) {
	if t.measures(workload, func() {}) {
		t.row(workload, "**"+program+" is missing**")
	}
}

// fail fails the run, but lets the other rows be measured first.
func (t *table) fail(workload, what string, err error) {
	t.failures++
	t.add(record{Cells: []string{workload, "**" + what + "**"}, Verdict: verdictMissed})
	log.Printf("%s/%s: %v", t.id, workload, err)
}

// race builds its race only if the workload is wanted, since that may load data.
func (t *table) race(workload string, build func() race) {
	var r race
	if !t.measures(workload, func() { r = build() }) {
		return
	}
	results, err := t.measure([]contender{r.winnow}, r.peers)
	if err == nil && results[1].time == 0 && r.spares != nil {
		results, err = t.measure([]contender{r.winnow}, r.spares)
	}
	switch {
	case err != nil:
		t.fail(workload, "the answers disagree", err)
	case results[0].time == 0:
		t.fail(workload, "winnow failed", errors.New("no result"))
	default:
		t.add(r.judge(workload, results[0], results[1]))
	}
}

// judge gives no verdict while a peer is missing, since that one might be the fastest.
func (r race) judge(workload string, ours, theirs result) record {
	judged, ourTime := record{Target: r.target}, brief(ours.time)
	if r.bytes > 0 {
		ourTime += fmt.Sprintf(", %.0f MB/s", float64(r.bytes)/1e6/ours.time.Seconds())
	}
	if r.peaks != nil {
		judged.Peak = float64(r.peaks[ours.name]) / float64(r.bound)
		ourTime += verdict(r.peaks.beside(ours.name, r.bound), judged.Peak <= highestPeak)
	}
	var theirTime, ratio, target string
	peers := theirs.absences()
	if theirs.time > 0 {
		peers = slices.Insert(peers, 0, theirs.name)
		theirTime, ratio = brief(theirs.time)+r.peaks.beside(theirs.name, r.bound), fmt.Sprintf("%.2fx", theirs.over(ours))
	}
	isComplete := theirs.time > 0 && len(theirs.missing) == 0
	if isComplete {
		judged.Ratio = theirs.over(ours)
	}
	if r.target > 0 {
		if target = times(r.target); r.grace > 0 {
			target += " after " + r.grace.String()
		}
		switch {
		case !isComplete:
			target += " **not judged**"
		case float64(theirs.time) >= r.target*float64(ours.time-r.grace):
			judged.Verdict = verdictMet
		default:
			judged.Verdict, target = verdictMissed, verdict(target, false)
		}
	}
	judged.Cells = []string{workload, ourTime, strings.Join(peers, "; "), theirTime, ratio, target}
	return judged
}

func times(ratio float64) string { return fmt.Sprintf("%vx", math.Round(ratio*100)/100) }

func verdict(target string, met bool) string {
	if met {
		return target
	}
	return target + " **missed**"
}

func brief(d time.Duration) string {
	switch {
	case d < 10*time.Microsecond:
		return fmt.Sprintf("%.1f µs", float64(d)/1e3)
	case d < time.Millisecond:
		return fmt.Sprintf("%.0f µs", float64(d)/1e3)
	}
	return fmt.Sprintf("%.1f ms", float64(d)/1e6)
}
