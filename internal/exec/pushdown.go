package exec

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A Pushdown is a query as a source has left it.
type Pushdown struct {
	source.Scan
	Keys []string // of the offer
	Rest Query    // what the engine still does
}

// PushDown offers the start of q to its source. The caller must Close the result.
func PushDown(ctx context.Context, q Query) (Pushdown, error) {
	if q.Now.IsZero() {
		q.Now = time.Now()
	}
	q.ExposeLate()
	from := q.Source()
	var request *optimize.Pushdown
	if _, prepares := from.(source.Preparer); prepares {
		request = optimize.NewPushdown(q.Pipeline.Steps, q.CheckRows, q.Now)
	}
	if request == nil {
		return Pushdown{Scan: source.Scan{Close: func() {}}, Rest: q}, nil
	}
	scan, err := source.Prepare(ctx, from, request.Offer)
	if err != nil {
		return Pushdown{}, cmp.Or(ctx.Err(), err)
	}
	rest, countNames, err := request.Rest(scan.Took)
	if err != nil {
		scan.Close()
		return Pushdown{}, fmt.Errorf("the source is faulty: %w", err)
	}
	q.Pipeline.Steps = rest
	q.Input = input.Source{Source: prepared{scan.Read, from}}
	if countNames != nil {
		q.Input = counted{countNames, scan.Count}
	}
	return Pushdown{scan, request.Keys, q}, nil
}

// prepared reads a scan, and has the hints of its source.
type prepared struct {
	source.Func
	of source.Source
}

func (p prepared) Hints() source.Hints { return source.HintsOf(p.of) }

// counted is the input of the one row that a stats step would make of a count.
type counted struct {
	names []string
	count int
}

func (counted) MayBeRaw() bool { return false }

func (c counted) Feed(r *pipeline.Run) error {
	pairs := row.Pairs(c.names)
	for i := range c.names {
		pairs[2*i+1] = semantics.Count(c.count)
	}
	r.Row.Set(row.Made(pairs, len(pairs)*semantics.ValueSize, row.Item{Origin: row.Origin{Input: row.StatsResult, Line: 1}}))
	return r.Caller().Send()
}
