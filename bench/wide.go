package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var allFeatures = slices.Concat(conditions, steps, expressionFeatures(), terminals)

// wideTables takes every feature through every interface, at a small and a large size.
func wideTables(c config) {
	c.least /= 4 // there are many rows
	columns := slices.DeleteFunc(slices.Clone(interfaces), func(i iface) bool { return !c.through.MatchString(i.name) })
	heading := []string{"feature"}
	for _, column := range columns {
		heading = append(heading, column.name)
	}
	for _, size := range slices.Compact([]int{smallSize, c.rows}) {
		t := table{config: c, id: fmt.Sprint("wide/", size), title: fmt.Sprintf("Every feature on %d rows", size), columns: strings.Join(heading, " | ") + " | peers"}
		set := newWideSet(c, size)
		for _, f := range allFeatures {
			if t.measures(f.name, func() { set.file() }) {
				t.wideRow(f, set, columns)
			}
		}
	}
}

// wideRow times a feature's interfaces, and each kind of peer once, in one race.
func (t *table) wideRow(f feature, set wideSet, columns []iface) {
	var sides [][]contender
	enter := func(side []contender) (place int) {
		if len(side) == 0 {
			return -1
		}
		sides = append(sides, side)
		return len(sides) - 1
	}
	ours, theirs := make([]int, len(columns)), map[peerKind]int{}
	for i, column := range columns {
		ours[i] = enter(column.contenders(f, set))
		kind := set.peerKind(column)
		if _, entered := theirs[kind]; ours[i] >= 0 && !entered {
			theirs[kind] = enter(set.peers(kind, f))
		}
	}
	if len(sides) == 0 {
		return
	}
	results, err := t.measure(sides...)
	if err != nil {
		t.fail(f.name, "the answers disagree", err)
		return
	}
	cells, peers := make([]string, len(columns)), []string{}
	for i, column := range columns {
		if ours[i] < 0 {
			continue
		}
		if results[ours[i]].time == 0 {
			t.fail(f.name, "winnow failed", errors.New(column.name))
			return
		}
		cells[i] = brief(results[ours[i]].time)
		place := theirs[set.peerKind(column)]
		if place < 0 || slices.Contains(f.peerless, column.name) {
			continue
		}
		peer := results[place]
		notes := peer.absences()
		if peer.time > 0 {
			cells[i] += ", " + marked(peer.over(results[ours[i]]))
			notes = append(notes, peer.name+" "+brief(peer.time))
		}
		for _, note := range notes {
			if !slices.Contains(peers, note) {
				peers = append(peers, note)
			}
		}
	}
	t.row(slices.Concat([]string{f.name}, cells, []string{strings.Join(peers, ", ")})...)
}

func marked(ratio float64) string {
	if ratio < 1 {
		return "**" + rounded(ratio) + ", lost**"
	}
	return rounded(ratio)
}
