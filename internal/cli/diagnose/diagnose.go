// Package diagnose looks at the data to say why a run gave nothing.
//
// It only states what it has seen, and runs after the fact, so a run that gives rows pays nothing for it.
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

// NoMatch returns what the sample shows about why the steps matched nothing.
func NoMatch(ctx context.Context, sample Sample, steps plan.Plan) (hints []string) {
	p := prober{ctx, sample}
	suspects := suspectsOf(steps)
	if len(suspects) == 0 {
		return nil
	}
	if _, hasRows := p.first(plan.Join(plan.And), "len(.)"); !hasRows {
		return nil
	}
	for _, test := range suspects[:min(len(suspects), mostSuspects)] {
		hint := p.absent(test.Key)
		if hint == "" {
			hint = p.nearMiss(test)
		}
		if hint == "" {
			hint = p.otherKind(test)
		}
		if hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints
}

// A prober puts questions to the sample.
type prober struct {
	ctx    context.Context
	sample Sample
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

// absent says that a field never occurs, if that is so.
func (p prober) absent(key string) string {
	path := pathOf(key)
	if p.occurs(path) {
		return ""
	}
	hint := fmt.Sprintf("the field %s never occurs%s", path, p.extent())
	if meant := p.meant(path); meant != "" {
		hint += "; did you mean " + meant + "?"
	}
	return hint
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

// extent qualifies a "never" from the last probe.
func (p prober) extent() string {
	if size, isWhole := p.sample.Extent(); !isWhole {
		return fmt.Sprintf(" in the first %.3g MiB", float64(size)/(1<<20))
	}
	return ""
}
