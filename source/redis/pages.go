package redis

import (
	"context"
	"math"
	"slices"
	"strconv"

	goredis "github.com/redis/go-redis/v9"

	"github.com/winnow/winnow/source"
)

// A span is a range of scores.
type span struct{ low, high bound }

type bound struct {
	score     float64
	exclusive bool
}

var allScores = span{bound{score: math.Inf(-1)}, bound{score: math.Inf(1)}}

func (b bound) String() string {
	text := strconv.FormatFloat(b.score, 'g', -1, 64)
	if b.exclusive {
		return "(" + text
	}
	return text
}

// A page is one reply's members, with their scores.
type page []goredis.Z

func nameOf(z goredis.Z) string {
	name, _ := z.Member.(string)
	return name
}

func isAfter(z, other goredis.Z) bool {
	return z.Score > other.Score || z.Score == other.Score && nameOf(z) > nameOf(other)
}

// tiedAtEnd returns how many members have the last one's score.
func (p page) tiedAtEnd() int {
	return len(p) - slices.IndexFunc(p, func(z goredis.Z) bool { return z.Score == p[len(p)-1].Score })
}

func (r *setReader) descends() bool { return r.order != nil && r.order.Descending }

// firstCommand describes the first request. A page asks for one extra member, which overlaps with the next page.
func (r *setReader) firstCommand() source.Command {
	low, high, size := r.scores.low.String(), r.scores.high.String(), r.sizes.size+1
	if r.descends() {
		return source.Command{Text: "ZREVRANGEBYSCORE ? ? ? WITHSCORES LIMIT 0 ?", Args: []any{r.name, high, low, size}}
	}
	return source.Command{Text: "ZRANGEBYSCORE ? ? ? WITHSCORES LIMIT 0 ?", Args: []any{r.name, low, high, size}}
}

func (r *setReader) fetchPage(ctx context.Context, scores span, skip int, reversed bool) (members page, full bool, err error) {
	by := &goredis.ZRangeBy{Min: scores.low.String(), Max: scores.high.String(), Offset: int64(skip), Count: int64(r.sizes.next()) + 1}
	command := goredis.Pipeliner.ZRangeByScoreWithScores
	if reversed {
		command = goredis.Pipeliner.ZRevRangeByScoreWithScores
	}
	reply, err := askOne(ctx, r.session, r.name, func(pipeline goredis.Pipeliner) *goredis.ZSliceCmd { return command(pipeline, ctx, r.name, by) })
	if err != nil {
		return nil, false, r.explain(err)
	}
	return reply.Val(), int64(len(reply.Val())) == by.Count, nil
}

// ascend gives the members of a span, in order. Paging by rank would lose a member whenever an earlier one
// was removed, so a page resumes at the last score. It skips all but one of the ties already given; if that
// one is not in the reply, it has skipped too many, and backs up.
func (r *setReader) ascend(ctx context.Context, scores span, give func(page) error) error {
	var last *goredis.Z
	for skip := 0; ; {
		members, full, err := r.fetchPage(ctx, scores, skip, false)
		if err != nil {
			return err
		}
		if skip > 0 && (len(members) == 0 || isAfter(members[0], *last)) {
			skip = max(skip-r.sizes.limit, 0)
			continue
		}
		fresh := members
		for last != nil && len(fresh) > 0 && !isAfter(fresh[0], *last) {
			fresh = fresh[1:]
		}
		if err := give(fresh); err != nil || !full {
			return err
		}
		end := members[len(members)-1]
		if len(fresh) > 0 {
			last = &end
		}
		if resume := (bound{score: end.Score}); resume != scores.low {
			scores.low, skip = resume, 0
		}
		skip += members.tiedAtEnd() - 1
	}
}

// descend gives the highest scores first, but ties as ascend does, since the engine's sort is stable.
func (r *setReader) descend(ctx context.Context, scores span, give func(page) error) error {
	for {
		members, full, err := r.fetchPage(ctx, scores, 0, true)
		if err != nil {
			return err
		}
		whole := members
		if full { // the next page may have more ties with the last member
			whole = members[:len(members)-members.tiedAtEnd()]
			scores.high = bound{score: members[len(members)-1].Score}
		}
		for start, end := 0, 0; start < len(whole); start = end {
			for end < len(whole) && whole[end].Score == whole[start].Score {
				end++
			}
			slices.Reverse(whole[start:end])
		}
		if err := give(whole); err != nil || !full {
			return err
		}
		if len(whole) == 0 {
			if err := r.ascend(ctx, span{scores.high, scores.high}, give); err != nil {
				return err
			}
			scores.high.exclusive = true
		}
	}
}
