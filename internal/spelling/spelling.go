// Package spelling finds the name that a misspelled one was meant to be.
package spelling

import (
	"slices"
	"strings"
)

// Closest returns the name that one of the spellings was most likely meant to be.
func Closest(spellings, names []string) (best string, ok bool) {
	least := 3
	for _, spelling := range slices.Backward(spellings) {
		for _, name := range names {
			if d := Distance(spelling, name); d < least && d <= max(1, len(name)/3) {
				best, least, ok = name, d, true
			}
		}
	}
	return best, ok
}

// Distance counts the letters to add, drop, change or swap, ignoring case. Past 2 it is just some larger number.
func Distance(a, b string) int { return edits(strings.ToLower(a), strings.ToLower(b), 2) }

func edits(a, b string, most int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a) + len(b)
	case most == 0:
		return 1
	}
	least := min(edits(a[1:], b, most-1), edits(a, b[1:], most-1), edits(a[1:], b[1:], most-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		least = min(least, edits(a[2:], b[2:], most-1))
	}
	return 1 + least
}
