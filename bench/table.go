package main

import (
	"fmt"
	"log"
	"math"
	"strings"
	"time"
)

// A report is what the tables leave for the end of the run.
type report struct {
	bars          []bar
	disagreements int
}

// A bar is a ratio that has a target.
type bar struct {
	table, workload string
	ratio, target   float64
}

// A table prints its heading before its first row.
type table struct {
	config
	id, title string
	columns   string
	charted   bool
	begun     bool
}

// A race is winnow against the fastest of some peers.
type race struct {
	winnow contender
	peers  []contender
	target float64       // for the peer's time over winnow's; 0 if there is none
	grace  time.Duration // that winnow may take on top of the target
	bytes  int64         // of the input, if it is raw
}

const raceColumns = "workload | winnow | fastest peer | its time | ratio | target"

func (t *table) wants(workload string) bool { return t.only.MatchString(t.id + "/" + workload) }

func (t *table) row(cells ...string) {
	if !t.begun {
		fmt.Printf("\n### %s\n\n| %s |\n|%s\n", t.title, t.columns, strings.Repeat("---|", 1+strings.Count(t.columns, "|")))
		t.begun = true
	}
	fmt.Printf("| %s |\n", strings.Join(cells, " | "))
}

// disagree fails the run, but lets the other rows be measured first.
func (t *table) disagree(workload string, err error) {
	t.disagreements++
	t.row(workload, "**the answers disagree**")
	log.Printf("%s/%s: %v", t.id, workload, err)
}

// race builds its race only if the workload is wanted, since that may load data.
func (t *table) race(workload string, build func() race) {
	if !t.wants(workload) {
		return
	}
	r := build()
	if len(r.peers) == 0 {
		t.row(workload, "", "none installed", "", "", "")
		return
	}
	results, err := t.measure([]contender{r.winnow}, r.peers)
	if err != nil {
		t.disagree(workload, err)
		return
	}
	ours, theirs := results[0], results[1]
	var speed, target string
	if r.bytes > 0 {
		speed = fmt.Sprintf(", %.0f MB/s", float64(r.bytes)/1e6/ours.time.Seconds())
	}
	if r.target > 0 {
		if target = fmt.Sprintf("%vx", math.Round(r.target*100)/100); r.grace > 0 {
			target += " after " + r.grace.String()
		}
		target = verdict(target, float64(theirs.time) >= r.target*float64(ours.time-r.grace))
		if t.charted {
			t.bars = append(t.bars, bar{t.title, workload, theirs.over(ours), r.target})
		}
	}
	t.row(workload, brief(ours.time)+speed, theirs.name, brief(theirs.time), fmt.Sprintf("%.2fx", theirs.over(ours)), target)
}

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
