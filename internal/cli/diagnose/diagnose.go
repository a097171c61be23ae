// Package diagnose looks at the data to say why a run gave nothing, or an empty column.
//
// It only states what it has seen, and runs after the fact, so any other run pays nothing for it.
package diagnose

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// mostSuspects bounds the passes over the sample.
const mostSuspects = 8

// A Sample is the start of the input, which can be read many times.
type Sample interface {
	source.Source
	// Extent returns how many bytes the last Read took, and whether that was all of the input.
	Extent() (size int64, isWhole bool)
}

// Evidence is what a run leaves to look at.
type Evidence struct {
	Sample func(size int64) Sample
	Size   int64 // of the samples for all the suspects together

	HasBadRows bool
	Skipped    error // a bad row that was dropped without a word
	HasAt      bool  // the rows came from a path
}

// NoMatch returns what the input shows about why the steps matched nothing.
func (e Evidence) NoMatch(ctx context.Context, steps plan.Plan) []string {
	suspects := suspectsOf(steps)
	if len(suspects) == 0 && e.Skipped == nil {
		return nil
	}
	p := e.prober(ctx, len(suspects))
	switch hasRows := p.matches(plan.Join(plan.And)); {
	case hasRows:
		return hintsFor(suspects, p.whyFalse)
	case e.Skipped != nil:
		return []string{fmt.Sprintf("there are only bad rows%s, such as %v", p.extent(), e.Skipped)}
	}
	return nil
}

// EmptyColumns returns a hint for each of the fields that the input lacks.
func (e Evidence) EmptyColumns(ctx context.Context, fields []string) []string {
	var suspects []plan.Cond
	for _, key := range fields {
		suspects = append(suspects, testsOf(plan.Cond{Op: plan.Exists, Key: key}, "")...)
	}
	p := e.prober(ctx, len(suspects))
	return hintsFor(suspects, func(test plan.Cond) string {
		hint, isMistake := p.absent(test.Key)
		if !isMistake {
			return "" // it may just be rare
		}
		return hint
	})
}

func hintsFor(suspects []plan.Cond, explain func(plan.Cond) string) (hints []string) {
	for _, test := range suspects[:min(len(suspects), mostSuspects)] {
		if hint := explain(test); hint != "" && !slices.Contains(hints, hint) {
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
func (p prober) whyFalse(test plan.Cond) string {
	if hint, _ := p.absent(test.Key); hint != "" || p.matches(test) {
		return hint
	}
	extent := p.extent()
	hint := p.nearMiss(test)
	if hint == "" {
		return p.otherKind(test)
	} else if extent != "" {
		hint += " (no exact match" + extent + ")"
	}
	return hint
}

func (p prober) matches(cond plan.Cond) bool {
	_, found := p.first(cond, "len(.)")
	return found
}

// first returns the JSON of a field in the first row that meets cond.
func (p prober) first(cond plan.Cond, key string) (value string, found bool) {
	var row strings.Builder
	// An error leaves no row, and so no hint. The end of a sample is one.
	_ = winnow.FromSource(p.sample).SkipBadRows().Apply(plan.Plan{
		{Kind: plan.Where, Cond: cond},
		{Kind: plan.Select, Columns: []plan.Column{{Key: key, Name: "v"}}},
	}).Limit(1).WriteJSON(p.ctx, &row)
	return strings.TrimSuffix(strings.TrimPrefix(row.String(), `{"v":`), "}\n"), row.Len() > 0
}

// absent says that a field never occurs, if that is so. It is surely a mistake if all the input was seen, or a like field.
func (p prober) absent(key string) (hint string, isMistake bool) {
	path := pathOf(key)
	if p.occurs(path) {
		return "", false
	}
	_, isWhole := p.sample.Extent()
	hint = fmt.Sprintf("the field %s %s", path, p.never("occurs"))
	if meant := p.meant(path); meant != "" {
		return hint + "; did you mean " + meant + "?", true
	}
	return hint, isWhole
}

// occurs counts a field that cannot be read too.
func (p prober) occurs(path string) bool {
	_, err := winnow.FromSource(p.sample).Where(winnow.Exists(path)).Select("len(.)").OnBadRow(func(bad *winnow.RowError) error {
		if bad.Field != "" {
			return bad
		}
		return nil
	}).First(p.ctx)
	bad, isBad := errors.AsType[*winnow.RowError](err)
	return err == nil || isBad && bad.Field != ""
}

// never claims no more than the last probe saw.
func (p prober) never(what string) string {
	if p.HasBadRows {
		return "never " + what + p.extent() + ", the dropped bad rows aside"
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
