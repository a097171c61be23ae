package optimize

import (
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/plan"
)

// ExposeLate moves each expose step past those that cannot tell, so that it rebuilds only the rows that
// are left after them, and they can use an index or a source. Before a select or stats, it goes altogether.
//
// If chargesRows is set, a step that holds rows is charged for all of each, and so could tell.
func ExposeLate(steps []*check.Step, chargesRows bool) []*check.Step {
	if !slices.ContainsFunc(steps, is[plan.Expose]) {
		return steps
	}
	moved := make([]*check.Step, 0, len(steps))
	var pending *check.Step
	for i, s := range steps {
		if pending != nil && (couldTell(s, chargesRows) || steps[i-1] == pending && wouldMerge(moved, s)) {
			moved, pending = append(moved, pending), nil
		}
		if s.Exposes && !s.EndsMarks {
			pending = s
			continue
		}
		if s.Reshapes() {
			pending = nil
		}
		moved = append(moved, s)
	}
	if pending != nil {
		moved = append(moved, pending)
	}
	return moved
}

func couldTell(s *check.Step, chargesRows bool) bool {
	return s.SeesMoreThanItsPaths() || chargesRows && s.Flow == plan.Blocking && !s.Reshapes()
}

// wouldMerge reports whether a step would become a further key of the ordering that some steps end with.
func wouldMerge(earlier []*check.Step, s *check.Step) bool {
	return isSort(s) && len(earlier) > 0 && isSort(earlier[len(earlier)-1])
}
