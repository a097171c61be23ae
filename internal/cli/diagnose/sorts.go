package diagnose

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/winnow/winnow/plan"
)

// SecondSort returns a hint if one sort step of a query follows another, or "". It takes the text too,
// since "sort a | sort b" and "sort a, b" give the same steps.
func SecondSort(query string, names plan.Names, steps plan.Plan) string {
	followsSort := func(i int) bool {
		return 0 < i && i < len(steps) && isSort(steps[i]) && steps[i].Continues(steps[i-1])
	}
	first := slices.IndexFunc(steps, isSort)
	if first < 0 || !slices.ContainsFunc(steps[first+1:], isSort) {
		return "" // which spares the usual query the pattern
	}
	from, before := 0, 0
	for _, bar := range regexp.MustCompile(`(?i)\|\s*sort\b`).FindAllStringIndex(query, -1) {
		part, err := names.Parse(query[from:bar[0]])
		if err != nil {
			continue // the bar is in a string, or is half of ||
		}
		from, before = bar[0]+len("|"), before+len(part)
		if !followsSort(before) {
			continue
		}
		first = before - 1
		for followsSort(first) {
			first--
		}
		return fmt.Sprintf("consecutive sorts are one ordering, so %[1]s stays primary and %[2]s only breaks ties; to sort by %[2]s first, write it first",
			steps[first].Inputs()[0].Expr, steps[before].Inputs()[0].Expr)
	}
	return ""
}

func isSort(step plan.Step) bool {
	_, ok := step.Operation.(plan.Sort)
	return ok
}
