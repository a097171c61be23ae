// Package diagnose finds the command's hints. It states only what it has seen.
//
// An Observer notes during the run which fields never occur, which are ordered as text but mean something else,
// and which hold numbers where a test takes strings. If nothing matched, further queries over a sample
// look for a value that nearly did.
package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// mostSuspects bounds the passes over the sample.
const mostSuspects = 8

// anyField is one that every row has.
var anyField = plan.Call{Name: "len", Args: []plan.Expr{plan.Path{}}}

// BadRowsAside qualifies a claim about all the rows.
const BadRowsAside = ", the dropped bad rows aside"

// A Sample is the start of the input, which can be read many times.
type Sample interface {
	source.Source
	// Extent returns how many bytes the last Read took, and whether that was all of the input.
	Extent() (size int64, isWhole bool)
}

// Evidence is what a run leaves to look at.
type Evidence struct {
	Observer *Observer
	Sample   func(size int64) Sample
	Size     int64 // of the samples for all the suspects together

	HasBadRows bool
	Warned     bool  // of a field's value, so the user has a fix to try first
	Skipped    error // a bad row that was dropped without a word
}

// NoMatch returns what the input shows about why the steps matched nothing.
func (e Evidence) NoMatch(ctx context.Context, steps plan.Plan) []string {
	explained := e.Observer.explained()
	suspects := slices.DeleteFunc(suspectsOf(steps), func(s suspect) bool { return explained[pathOf(s.test.Field)] })
	if len(suspects) == 0 && e.Skipped == nil {
		return nil
	}
	p := e.prober(ctx, len(suspects))
	switch hasRows := p.matches(plan.Join(plan.And)); {
	case hasRows:
		return p.hintsFor(suspects)
	case e.Skipped != nil:
		return []string{fmt.Sprintf("there are only bad rows%s, such as %v", p.extent(), e.Skipped)}
	}
	return nil
}

func (p prober) hintsFor(suspects []suspect) (hints []string) {
	for _, s := range suspects[:min(len(suspects), mostSuspects)] {
		if hint := p.whyFalse(s); hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints
}

// A prober puts questions to the sample.
type prober struct {
	Evidence
	ctx    context.Context
	sample Sample
}

func (e Evidence) prober(ctx context.Context, suspects int) prober {
	return prober{e, ctx, e.Sample(e.Size / int64(min(max(suspects, 1), mostSuspects)))}
}

// whyFalse says nothing of a test that some row meets, since the mistake is then elsewhere.
func (p prober) whyFalse(s suspect) string {
	_, found, fault := p.first(s.written, anyField)
	switch {
	case found, fault != nil && p.Warned:
		return ""
	case fault != nil:
		return (&winnow.RowError{Field: fault.Field, Err: fault.Err, Fix: fault.Fix}).Error() // a sample has no names to place it by
	}
	extent := p.extent()
	hint := p.nearMiss(s.test)
	if hint == "" {
		return p.otherKind(s.test)
	} else if extent != "" {
		hint += " (no exact match" + extent + ")"
	}
	return hint
}

func (p prober) matches(cond plan.Expr) bool {
	_, found, _ := p.first(cond, anyField)
	return found
}

// first returns the JSON of a field in the first row that meets cond, and the first row before it that cond found bad.
func (p prober) first(cond plan.Expr, f plan.Expr) (value string, found bool, fault *winnow.RowError) {
	var row strings.Builder
	noteFault := func(bad *winnow.RowError) error {
		if fault == nil && bad.Field != "" {
			fault = bad
		}
		return nil
	}
	// An error leaves no row, and so no hint. The end of a sample is one.
	_ = winnow.FromSource(p.sample).OnBadRow(noteFault).Apply(plan.Of(
		plan.Where{Cond: cond},
		plan.Select{Columns: []plan.Column{{Field: f, Name: "v"}}},
	)).Limit(1).WriteJSON(p.ctx, &row)
	return strings.TrimSuffix(strings.TrimPrefix(row.String(), `{"v":`), "}\n"), row.Len() > 0, fault
}

// never claims no more than the last probe saw.
func (p prober) never(what string) string {
	if p.HasBadRows {
		return "never " + what + p.extent() + BadRowsAside
	}
	return "never " + what + p.extent()
}

// extent says how far the last probe got, unless that was to the end.
func (p prober) extent() string {
	switch size, isWhole := p.sample.Extent(); {
	case isWhole:
		return ""
	case size < 1<<10:
		return fmt.Sprintf(" in the first %d bytes", size)
	case size < 1<<20:
		return fmt.Sprintf(" in the first %d KiB", size>>10)
	default:
		return fmt.Sprintf(" in the first %d MiB", size>>20)
	}
}
