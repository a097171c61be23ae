package redis

import (
	"cmp"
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
	scoreFieldName string
}

func (s *sortedSet) Read(ctx context.Context, sink source.Sink) error {
	return source.ReadPlain(ctx, s, sink)
}

func (s *sortedSet) Prepare(ctx context.Context, offer source.Offer) (source.Scan, error) {
	session, err := s.open()
	if err != nil {
		return source.Scan{}, s.explain(err)
	}
	scan, err := s.prepare(ctx, session, offer)
	if err != nil {
		session.close()
		return source.Scan{}, err
	}
	scan.Close = session.close
	return scan, nil
}

func (s *sortedSet) prepare(ctx context.Context, session *session, offer source.Offer) (scan source.Scan, err error) {
	r := &setReader{sortedSet: s, scores: allScores, fetcher: fetcher{session: session}}
	if s.scoreFieldName != "" {
		r.scoreField, err = newScoreField(s.scoreFieldName, &s.settings)
		if err != nil {
			return scan, s.explain(err)
		}
	} else if s.timeUnit != nil {
		return scan, s.explain(errors.New("the option TimeScores needs a score field"))
	}
	if err := session.checkWhole(ctx, s.name); err != nil {
		return scan, s.explain(err)
	}
	if r.scoreField != nil && (offer.Filter != nil || offer.Sort != nil || offer.Count) {
		scan, err = r.take(ctx, offer)
		if err != nil || scan.Took&source.Count != 0 {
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

// take returns the parts of a pushdown request that the scores can do. It takes nothing if the first or last
// member's field does not match its score, which is how a wrong option or a mix of units shows.
func (r *setReader) take(ctx context.Context, offer source.Offer) (scan source.Scan, _ error) {
	ends, err := r.ends(ctx)
	if err != nil || !r.scoreField.learn(ends) {
		return scan, err
	}

	var rest []source.Cond
	r.scores, rest = r.scoreField.narrow(offer.Filter)
	if r.scores != allScores {
		scan.Took |= source.Filter
	}
	keys := slices.DeleteFunc(slices.Clone(offer.Sort), r.scoreField.sorts)
	// A key that a member names may have expired, and a row may be bad for a sort by another field.
	if offer.Count && rest == nil && r.keyPrefix == nil && len(keys) == 0 {
		return r.count(ctx, scan.Took)
	}
	if len(offer.Sort) == 1 && len(keys) == 0 && !slices.ContainsFunc(rest, r.scoreField.mayBeBad) {
		scan.Took |= source.Sort
		r.order = &offer.Sort[0].Order
	}
	return scan, nil
}

// ends returns the first and last members, or if the keys of both have expired, the first that has a row.
func (r *setReader) ends(ctx context.Context) (found []member, _ error) {
	replies, err := r.session.ask(ctx, request{[]string{r.name, r.name}, func(pipeline goredis.Pipeliner, i int) {
		pipeline.ZRangeWithScores(ctx, r.name, int64(-i), int64(-i))
	}})
	if err != nil {
		return nil, r.explain(err)
	}
	first, last := replies[0].(*goredis.ZSliceCmd), replies[1].(*goredis.ZSliceCmd)
	if err := cmp.Or(first.Err(), last.Err()); err != nil {
		return nil, r.explain(err)
	}
	err = r.eachMember(ctx, append(first.Val(), last.Val()...), func(m member) error {
		found = append(found, m)
		return nil
	})
	if err != nil || r.checkSomeRow() == nil {
		return found, err
	}
	m, err := r.firstWithRow(ctx)
	return []member{m}, err
}

func (r *setReader) firstWithRow(ctx context.Context) (first member, _ error) {
	enough := errors.New("there is a row")
	r.sizes = r.batchesFor(source.Offer{Limit: 1})
	err := r.ascend(ctx, allScores, func(members page) error {
		return r.eachMember(ctx, members, func(m member) error {
			first = m
			return enough
		})
	})
	if errors.Is(err, enough) {
		return first, nil
	}
	return first, cmp.Or(err, r.checkSomeRow())
}

func (r *setReader) count(ctx context.Context, took source.Parts) (source.Scan, error) {
	low, high := r.scores.low.String(), r.scores.high.String()
	reply, err := askOne(ctx, r.session, r.name, func(pipeline goredis.Pipeliner) *goredis.IntCmd { return pipeline.ZCount(ctx, r.name, low, high) })
	if err != nil {
		return source.Scan{}, r.explain(err)
	}
	command := source.Command{Text: "ZCOUNT ? ? ?", Args: []any{r.name, low, high}}
	return source.Scan{Took: took | source.Count, Count: int(reply.Val()), Commands: []source.Command{command}}, nil
}
