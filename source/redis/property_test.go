package redis_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source/redis"
	"github.com/winnow/winnow/source/sourcetest"
)

func TestPropertyPushdownKeepsTheAnswersOfKeys(t *testing.T) {
	t.Parallel()
	client, _ := serve(t)
	trial.ForAll(t, 4, func(g sample.Gen) error {
		do(t, client, "flushall")
		do(t, client, "set", "k:", "{}")
		for i, row := range g.Rows(30) {
			switch key := fmt.Sprint("k:", i); g.Rand.IntN(8) {
			case 0, 1:
				do(t, client, "hset", key, "n", i, `a"; b`, "x")
			case 2:
				do(t, client, sample.Pick(g, "set", "lpush"), key, `{"n":`)
			default:
				do(t, client, "set", key, sample.Text(row))
			}
		}
		return sourcetest.Test(t.Context(), redis.Keys(client, "k:*", redis.BatchSize(4+g.Rand.IntN(30))), trial.Queries(g, 30)...)
	})
}

// drawScores returns how to draw a value with its score, and the options that say so.
func drawScores(g sample.Gen) (draw func() (any, float64), options []redis.Option) {
	if g.Rand.IntN(3) > 0 {
		few := g.Rand.IntN(3) == 0
		return func() (any, float64) {
			v := g.Number()
			if few {
				v = sample.Pick[any](g, 1, 2, int64(1<<53), int64(1<<53+1))
			}
			score, _ := semantics.Of(v).Float()
			return v, score
		}, nil
	}
	unit, asEpoch := sample.Pick(g, time.Second, time.Millisecond, time.Nanosecond), g.Rand.IntN(3) == 0
	return func() (any, float64) {
		at := time.Date(2026, 3, 1, 12, 0, g.Rand.IntN(3), sample.Pick[int](g, 0, 1, 100, 250e6, 500e6), time.UTC)
		score := float64(at.UnixNano() / int64(unit))
		if unit == time.Second && g.Rand.IntN(2) == 0 {
			score = float64(at.UnixMicro()) / 1e6
		}
		if asEpoch {
			return at.UnixNano(), score
		}
		return at.In(time.FixedZone("", 3600*g.Rand.IntN(3))).Format(time.RFC3339Nano), score
	}, []redis.Option{redis.TimeScores(unit)}
}

func TestPropertyPushdownKeepsTheAnswersOfASortedSet(t *testing.T) {
	t.Parallel()
	client, _ := serve(t)
	trial.ForAll(t, 12, func(g sample.Gen) error {
		do(t, client, "flushall")
		draw, options := drawScores(g)
		field, named := sample.Pick(g, "n", "n", "x y"), g.Rand.IntN(4) == 0
		if named {
			options = append(options, redis.MemberKeys("k:"))
			do(t, client, "zadd", "set", 1, "expired")
		}
		for i := range 24 {
			v, score := draw()
			row := sample.Text(map[string]any{"a": g.Value(), field: v, "z": i})
			if named {
				do(t, client, "set", fmt.Sprint("k:", i), row)
				row = fmt.Sprint(i)
			}
			do(t, client, "zadd", "set", score, row)
		}
		if g.Rand.IntN(6) == 0 {
			field, options = "", nil
			do(t, client, "zadd", "set", 2, "junk", 3, `{"n":"7"}`)
		}
		return sourcetest.Test(t.Context(), redis.SortedSet(client, "set", field, append(options, redis.BatchSize(sample.Pick(g, 2, 5, 100)))...))
	})
}
