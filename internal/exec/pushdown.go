package exec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/check"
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
	if q.now.IsZero() {
		q.now = time.Now()
	}
	from, _ := q.Input.(Source)
	if _, prepares := from.Source.(source.Preparer); !prepares || slices.ContainsFunc(q.Pipeline.Steps, takesNoRow) {
		return Pushdown{Scan: source.Scan{Close: func() {}}, Rest: q}, nil
	}
	var o offer
	if !q.CheckRows { // which must see all of every row
		o = newOffer(q.Pipeline.Steps, q.now)
	}
	scan, err := source.Prepare(ctx, from.Source, o.Offer)
	if err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return Pushdown{}, err
	}
	if err := o.allows(scan.Took); err != nil {
		scan.Close()
		return Pushdown{}, fmt.Errorf("the source is faulty: %w", err)
	}

	later := q.Pipeline.Steps[len(o.steps):]
	if scan.Took&source.Count != 0 {
		q.Input, q.Pipeline.Steps = counted{o.steps[len(o.steps)-1].Names, scan.Count}, later
	} else {
		left := slices.DeleteFunc(slices.Clone(o.steps), func(s *check.Step) bool {
			return s.Plan.Keyword() == "sort" && scan.Took&source.Sort != 0 || s.Plan.Keyword() == "offset" && scan.Took&source.Offset != 0
		})
		q.Input, q.Pipeline.Steps = Source{prepared{scan.Read, from.Source}}, append(left, later...)
	}
	return Pushdown{scan, o.Keys, q}, nil
}

func takesNoRow(s *check.Step) bool { return s.Plan.Keyword() == "limit" && countOf(s) == 0 }

// allows refuses the parts that can never give the right answer.
func (o *offer) allows(took source.Parts) error {
	switch {
	case took&source.Count != 0 && !o.Count:
		return errors.New("it took a count that was not offered")
	case took&(source.Offset|source.Limit) != 0 && took&source.Sort == 0 && o.Sort != nil:
		return errors.New("it took an offset or a limit without the sort before it")
	}
	return nil
}

// prepared reads a scan, and has the hints of its source.
type prepared struct {
	source.Func
	of source.Source
}

func (p prepared) Hints() source.Hints { return source.HintsOf(p.of) }

// counted is the Input of the one row that a stats step would make of a count.
type counted struct {
	names []string
	count int
}

func (counted) mayBeRaw() bool { return false }

func (c counted) feed(r *run) error {
	pairs := namedPairs(c.names)
	for i := range c.names {
		pairs[2*i+1] = semantics.Count(c.count)
	}
	r.row.set(madeRow(pairs, len(pairs)*semantics.ValueSize, item{origin: origin{input: statsResult, line: 1}}))
	return r.mainLane().send()
}
