package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/distributed"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// An Answer is what a query gives, with the order left out.
type Answer struct {
	Rows   []string // sorted
	Bad    int
	Failed bool
}

// Equal takes any two failures to be the same.
func (a Answer) Equal(b Answer) bool {
	return a.Failed == b.Failed && (a.Failed || a.Bad == b.Bad && slices.Equal(a.Rows, b.Rows))
}

// Local returns the answer of the local engine.
func Local(steps plan.Plan, input string, options ...winnow.InputOption) (a Answer) {
	var rows strings.Builder
	a.Failed = winnow.FromBytes([]byte(input), options...).Apply(steps).OnBadRow(func(*winnow.RowError) error {
		a.Bad++
		return nil
	}).WriteJSON(context.Background(), &rows) != nil
	for row := range strings.Lines(rows.String()) {
		a.Rows = append(a.Rows, strings.TrimSuffix(row, "\n"))
	}
	slices.Sort(a.Rows)
	return a
}

// Settled returns the answer over lines that have no order. It is not known if
// it shows one of several equal values or tied groups, which then may be any.
func Settled(steps plan.Plan, lines []string, options ...winnow.InputOption) (a Answer, known bool) {
	lines = slices.Sorted(slices.Values(lines))
	a = Local(steps, strings.Join(lines, "\n"), options...)
	unnested := 0 // how many steps lead up to the latest unnest
	for i, s := range steps {
		if s.Keyword() == "unnest" {
			unnested = i + 1
		}
		if s.Keyword() == "limit" { // ties go by their text, which after an unnest is that of the rows it made
			made := Local(steps[:unnested], strings.Join(lines, "\n"), options...)
			return a, unnested == 0 || slices.Equal(a.Rows, Local(steps[unnested:], strings.Join(made.Rows, "\n"), options...).Rows)
		}
		if s.Keyword() == "stats" || s.Keyword() == "distinct" {
			break
		}
	}
	for _, descending := range []bool{false, true} {
		slices.Reverse(lines)
		if !a.Equal(Local(withGroupsSorted(steps, descending), strings.Join(lines, "\n"), options...)) {
			return a, false
		}
		for first := range lines {
			if !a.Equal(Local(steps, strings.Join(slices.Concat(lines[first:], lines[:first]), "\n"), options...)) {
				return a, false
			}
		}
	}
	return a, true
}

// withGroupsSorted also reorders the groups that one row begins, which no order of lines can.
func withGroupsSorted(steps plan.Plan, descending bool) (sorted plan.Plan) {
	checked, _ := check.Pipeline{}.Add(steps...)
	order := semantics.Order{Descending: descending, NullsFirst: descending}
	for _, s := range checked.Steps {
		sorted = append(sorted, s.Plan)
		if s.Cardinality != plan.MergesRows {
			continue
		}
		for _, name := range s.Names[:len(s.Fields)] {
			for _, form := range []string{"%s", "text(%s)"} {
				key, _ := plan.ParseExpr(fmt.Sprintf(form, winnow.Key(name)))
				sorted = append(sorted, plan.Step{Operation: plan.Sort{Key: key, Order: order}})
			}
		}
		sorted = append(sorted, plan.Step{Operation: plan.Offset{}}) // ends the ordering
	}
	return sorted
}

// Unordered is a query that needs no order of its input, with some input and its answer.
type Unordered struct {
	Steps   plan.Plan
	Lines   []string
	Options []winnow.InputOption
	Want    Answer
}

func (u Unordered) String() string {
	return fmt.Sprintf("%s\n%s\nwant %+v", u.Steps, strings.Join(u.Lines, "\n"), u.Want)
}

// DrawUnordered draws until it has a query that has a Settled answer.
func DrawUnordered(g sample.Gen) (u Unordered) {
	g.NonFinite, g.Params = g.Rand.IntN(4) == 0, true
	if g.NonFinite {
		u.Options = []winnow.InputOption{winnow.Lenient()}
	}
	for _, row := range g.Rows(16) {
		u.Lines = append(u.Lines, strings.TrimSpace(g.JSON(row)))
	}
	for known := false; !known; {
		var stages []string
		query := g.Query()
		for _, step := range query {
			// Few queries would be allowed, or reach a second shuffle, without some help.
			stages = append(stages, step.String())
			switch step.Kind {
			case "sort":
				stages = append(stages, sample.Pick(g, nil, nil, []string{"limit 1"}, []string{"limit 4"})...)
			case "select":
				stages = append(stages, sample.Pick(g, nil, nil, []string{"distinct ."})...)
			}
		}
		stages = append(stages, sample.Pick(g, nil, []string{"limit 3"})...)
		var err error
		if u.Steps, err = winnow.Parse(strings.Join(stages, " | "), winnow.Params(sample.Params(query))); err != nil {
			panic(err) // the generator is wrong
		}
		if _, err = distributed.Phases(u.Steps); err == nil {
			u.Want, known = Settled(u.Steps, u.Lines, u.Options...)
		}
	}
	return u
}
