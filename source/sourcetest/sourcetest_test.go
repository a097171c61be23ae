package sourcetest_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/sourcetest"
)

type list []winnow.Row

var rows = list{{"n": 2, "id": 1}, {"n": "7", "id": 2}, {"n": 1, "id": 3}, {"id": 4}, {"n": 2, "id": 5}}

func (l list) Read(_ context.Context, sink source.Sink) (err error) {
	for i := 0; i < len(l) && err == nil; i++ {
		err = sink.Row(l[i])
	}
	return err
}

func (l list) without(drop func(semantics.Value) bool) source.Scan {
	return source.Scan{Took: source.Filter, Read: slices.DeleteFunc(slices.Clone(l), func(row winnow.Row) bool { return drop(semantics.Of(row["n"])) }).Read}
}

type pushing struct {
	list
	prepare func(source.Offer) source.Scan
}

func (p pushing) Prepare(_ context.Context, offer source.Offer) (source.Scan, error) {
	return p.prepare(offer), nil
}

func TestWrongPushdownIsFound(t *testing.T) {
	for fault, prepare := range map[string]func(source.Offer) source.Scan{
		"a filter that hides a bad row": func(o source.Offer) (scan source.Scan) {
			if len(o.Filter) > 0 && o.Filter[0].Field == "n" && o.Filter[0].Op.Orders() && !o.Filter[0].Not && o.Filter[0].Values[0].Kind() == semantics.KindNumber {
				return rows.without(func(v semantics.Value) bool { return v.Kind() == semantics.KindString })
			}
			return scan
		},
		"a negation that drops nulls": func(o source.Offer) (scan source.Scan) {
			if len(o.Filter) > 0 && o.Filter[0].Field == "n" && o.Filter[0].Op == plan.Eq && o.Filter[0].Not {
				return rows.without(semantics.Value.IsNull)
			}
			return scan
		},
		"a sort that reverses ties": func(o source.Offer) (scan source.Scan) {
			if o.Filter == nil && slices.Equal(o.Sort, []source.SortKey{{Field: "n", Order: semantics.Order{Descending: true}}}) {
				return source.Scan{Took: source.Sort, Read: list{rows[1], rows[4], rows[0], rows[2], rows[3]}.Read}
			}
			return scan
		},
		"a limit before the filter": func(o source.Offer) (scan source.Scan) {
			if o.Limit > 0 && o.Sort == nil && o.Offset == 0 {
				return source.Scan{Took: source.Limit, Read: rows[:min(o.Limit, len(rows))].Read}
			}
			return scan
		},
		"a count without the filter": func(o source.Offer) (scan source.Scan) {
			if o.Count {
				return source.Scan{Took: source.Count, Count: len(rows)}
			}
			return scan
		},
	} {
		assert.ErrorContains(t, sourcetest.Test(t.Context(), pushing{rows, prepare}), "pushdown changes the answer to: ", fault)
	}
}

func TestOtherFaultsAreFound(t *testing.T) {
	assert.NoError(t, sourcetest.Test(t.Context(), rows, "n > 1"))
	assert.ErrorContains(t, sourcetest.Test(t.Context(), rows, "n >"), "expected a value")
	runs := 0
	for want, s := range map[string]source.Source{
		"is nil":  nil,
		"no rows": list{},
		"two plain scans differ": source.Func(func(_ context.Context, sink source.Sink) error {
			runs++
			return sink.Row(winnow.Row{"run": runs})
		}),
		"goes on after an error": source.Func(func(_ context.Context, sink source.Sink) error {
			_ = sink.Row(rows[0])
			return sink.Row(rows[1])
		}),
		"does not return the error": source.Func(func(_ context.Context, sink source.Sink) error {
			_ = sink.Row(rows[0])
			return nil
		}),
	} {
		assert.ErrorContains(t, sourcetest.Test(t.Context(), s), want)
	}
}
