package redis

import (
	"context"
	"errors"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"github.com/winnow/winnow/source"
)

// SortedSet returns a row for each member of a sorted set, which is a JSON
// object, in the order of the scores. Ties go by the members' bytes.
//
// Naming a scoreField promises that every member is a valid row in which that
// field equals the score. Redis then does ranges and sorts of the field, limits
// and counts. A member that is fetched and breaks the promise is a bad row. With
// "" for the field, the engine does all of the query.
func SortedSet(client goredis.UniversalClient, key, scoreField string, options ...Option) source.Source {
	return &sortedSet{newSettings(client, key, options), scoreField}
}

type sortedSet struct {
	settings
	scoreField string
}

func (s *sortedSet) Read(ctx context.Context, sink source.Sink) error {
	return source.ReadPlain(ctx, s, sink)
}

func (s *sortedSet) Prepare(ctx context.Context, offer source.Offer) (scan source.Scan, err error) {
	if err := s.check(); err != nil {
		return scan, err
	}
	r := &setReader{sortedSet: s, scores: allScores, values: fetcher{client: s.client}}
	if s.scoreField != "" {
		if r.mirror, err = newMirror(s.scoreField, &s.settings); err != nil {
			return scan, s.explain(err)
		}
	} else if s.timeUnit != nil {
		return scan, s.explain(errors.New("the option TimeScores needs a score field"))
	}
	if r.mirror != nil && (offer.Filter != nil || offer.Sort != nil || offer.Count) {
		if scan, err = r.take(ctx, offer); err != nil || scan.Took&source.Count != 0 {
			return scan, err
		}
	}
	if offer.Sort != nil && r.order == nil {
		offer.Limit = 0
	} else if offer.Limit > 0 {
		scan.Took |= source.Limit
	}
	r.sizes = s.batchesFor(offer)
	scan.Read, scan.Commands = r.read, []source.Command{r.firstCommand()}
	if s.keyPrefix != nil {
		scan.Commands = append(scan.Commands, fetchCommand)
	}
	return scan, nil
}

// take returns what the scores can do of an offer. That is nothing if the first
// member breaks the promise, as all do when an option is missing or wrong.
func (r *setReader) take(ctx context.Context, offer source.Offer) (scan source.Scan, _ error) {
	first, err := await(ctx, r.client, func() ([]goredis.Z, error) { return r.client.ZRangeWithScores(ctx, r.name, 0, 0).Result() })
	if err != nil {
		return scan, r.explain(err)
	}
	kept := true
	if err := r.eachMember(ctx, first, func(m member) error {
		kept = r.mirror.check(&m)
		r.mirror.learn(m.value)
		return nil
	}); err != nil || !kept {
		return scan, err
	}

	var rest []source.Cond
	if r.scores, rest = r.mirror.narrow(offer.Filter); r.scores != allScores {
		scan.Took |= source.Filter
	}
	keys := slices.DeleteFunc(slices.Clone(offer.Sort), r.mirror.sorts)
	// A key that a member names may have expired, and a row may be bad for a sort by another field.
	if offer.Count && rest == nil && r.keyPrefix == nil && len(keys) == 0 {
		return r.count(ctx, r.scores, scan.Took)
	}
	if len(offer.Sort) == 1 && len(keys) == 0 && !slices.ContainsFunc(rest, r.mirror.mayBeBad) {
		scan.Took, r.order = scan.Took|source.Sort, &offer.Sort[0].Order
	}
	return scan, nil
}

func (s *sortedSet) count(ctx context.Context, scores span, took source.Parts) (source.Scan, error) {
	low, high := scores.low.String(), scores.high.String()
	count, err := await(ctx, s.client, func() (int64, error) { return s.client.ZCount(ctx, s.name, low, high).Result() })
	command := source.Command{Text: "ZCOUNT ? ? ?", Args: []any{s.name, low, high}}
	return source.Scan{Took: took | source.Count, Count: int(count), Commands: []source.Command{command}}, s.explain(err)
}
