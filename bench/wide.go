package main

import (
	"fmt"
	"slices"
	"strings"
)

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
		for _, f := range slices.Concat(conditions, steps, terminals) {
			if t.wants(f.name) {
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
		t.disagree(f.name, err)
		return
	}
	cells, peers := make([]string, len(columns)), []string{}
	for i, column := range columns {
		if ours[i] < 0 {
			continue
		}
		cells[i] = brief(results[ours[i]].time)
		if place := theirs[set.peerKind(column)]; place >= 0 && !slices.Contains(f.peerless, column.name) {
			cells[i] += ", " + marked(results[place].over(results[ours[i]]))
			if peer := results[place].name + " " + brief(results[place].time); !slices.Contains(peers, peer) {
				peers = append(peers, peer)
			}
		}
	}
	t.row(slices.Concat([]string{f.name}, cells, []string{strings.Join(peers, ", ")})...)
}

func marked(ratio float64) string {
	switch {
	case ratio < 1:
		return fmt.Sprintf("**%.2fx, lost**", ratio)
	case ratio < 10:
		return fmt.Sprintf("%.1fx", ratio)
	}
	return fmt.Sprintf("%.0fx", ratio)
}
