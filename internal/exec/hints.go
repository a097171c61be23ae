package exec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/source"
)

// Hints returns those of the query's source, if it has one.
func (q Query) Hints() source.Hints {
	from, _ := q.Input.(Source)
	return source.HintsOf(from.Source)
}

// Ends refuses a query with a step that would wait for the end of an endless source.
func (q Query) Ends() error {
	if _, isSource := q.Input.(Source); !isSource {
		return nil
	}
	for _, s := range q.Pipeline.Steps {
		switch {
		case s.Plan.Keyword() == "limit":
			return nil
		case waitsForTheEnd(s):
			if q.Hints().Endless {
				return fmt.Errorf("%s: the source is endless, and this step would wait for its end; put a limit before it", syntax.Brief(s.Plan.String(), 80))
			}
			return nil
		}
	}
	return nil
}

func waitsForTheEnd(s *check.Step) bool { return orders(s) || s.Plan.Keyword() == "stats" }

// expected returns roughly how many rows come out, or 0, to a caller that waits for them all.
func (q Query) expected() (rows int, err error) {
	hints := q.Hints()
	if hints.Endless && !slices.ContainsFunc(q.Pipeline.Steps, func(s *check.Step) bool { return s.Plan.Keyword() == "limit" }) {
		return 0, errors.New("the source is endless, so its rows cannot all be gathered; add a limit, or take them as they come with Iter or WriteJSON")
	}
	if slices.ContainsFunc(q.Pipeline.Steps, func(s *check.Step) bool {
		return s.Plan.Keyword() != "sort" && s.Plan.Keyword() != "select" && s.Plan.Keyword() != "tag"
	}) {
		return 0, nil
	}
	const mostTrusted = 1 << 20
	return min(max(hints.Size, 0), mostTrusted), nil
}
