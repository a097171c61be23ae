package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	shortestScale, longestScale = 10, 60
	// longestGap is how many empty buckets in a row get a line each.
	longestGap = 12
)

// bars is a table with a bar for the number in its last column.
type bars struct {
	table
	buckets  Buckets
	zone     *time.Location
	screen   int
	largest  float64
	previous []cell // the last row's cells, up to its bucket
}

func (b *bars) add(lines string) error {
	var notANumber error
	err := b.each(lines, func(cells []cell) {
		last := len(cells) - 1
		if value := cells[last]; !value.isEmpty() && !value.isNumber() {
			notANumber = fmt.Errorf("a bar needs a number, and the last column, %s, holds %.80s", b.names[last], value)
		}
		b.largest = max(b.largest, math.Abs(lengthOf(cells[last])))
	})
	if err := cmp.Or(err, notANumber); err != nil {
		return err
	}
	return b.table.add(lines)
}

// lengthOf returns the value that a bar shows, or 0 if the cell is not a finite number.
func lengthOf(value cell) float64 {
	f, err := strconv.ParseFloat(string(value), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0
	}
	return f
}

func (b *bars) end() error {
	scale := b.screen - 1
	for _, s := range b.shapes {
		scale -= s.width + gutter
	}
	scale = min(max(scale, shortestScale), longestScale)
	row := func(cells []cell) {
		b.gapBefore(cells[:b.buckets.Column+1])
		b.placeAll(cells)
		if length := lengthOf(cells[len(cells)-1]); length != 0 {
			b.put(scalarColor, bar(length/b.largest*float64(scale)))
		}
		b.endLine()
	}
	return b.held.drain(func(lines string) error { return b.print(lines, row) })
}

// bar draws to an eighth of a character, and never rounds to nothing. A negative one is shaded.
func bar(length float64) string {
	if math.Signbit(length) {
		return strings.Repeat("░", max(1, int(math.Round(-length))))
	}
	eighths := max(1, int(math.Round(8*length)))
	return strings.Repeat("█", eighths/8) + [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// gapBefore shows the buckets that had no row, since silence may be the incident.
func (b *bars) gapBefore(keys []cell) {
	previous, axis := b.previous, b.buckets.Column
	b.previous = nil
	for _, key := range keys {
		b.previous = append(b.previous, cell(strings.Clone(string(key))))
	}
	if previous == nil || b.buckets.PerSeries && !slices.EqualFunc(previous[:axis], keys[:axis], cell.equals) {
		return
	}
	switch absent, label := b.buckets.between(previous[axis], keys[axis], b.zone); {
	case absent > 0 && b.buckets.HasHoles:
		b.put(faintColor, fmt.Sprintf("(%d not shown)", absent))
		b.endLine()
	case absent > longestGap:
		b.put(faintColor, fmt.Sprintf("(%d empty buckets)", absent))
		b.endLine()
	default:
		for i := range absent {
			for column := range axis {
				b.place(column, noColor, "")
			}
			b.place(axis, faintColor, label(i+1))
			b.endLine()
		}
	}
}
