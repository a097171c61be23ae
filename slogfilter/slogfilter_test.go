package slogfilter_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/slogtest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/slogfilter"
)

var ctx = context.Background()

// A counter counts the records that reach it.
type counter struct{ atomic.Int32 }

func (*counter) Enabled(context.Context, slog.Level) bool { return true }
func (c *counter) WithAttrs([]slog.Attr) slog.Handler     { return c }
func (c *counter) WithGroup(string) slog.Handler          { return c }

func (c *counter) Handle(context.Context, slog.Record) error {
	c.Add(1)
	return nil
}

type lazy func() slog.Value

func (f lazy) LogValue() slog.Value { return f() }

func filtered(t *testing.T, next slog.Handler, text string) *slogfilter.Handler {
	t.Helper()
	cond, err := winnow.ParseCond(text)
	require.NoError(t, err)
	h, err := slogfilter.New(next, cond)
	require.NoError(t, err)
	return h
}

func passes(t *testing.T, text string, args ...any) bool {
	t.Helper()
	var passed counter
	slog.New(filtered(t, &passed, text)).Info("hello", args...)
	return passed.Load() == 1
}

func TestItMeetsTheRulesOfAHandler(t *testing.T) {
	var line bytes.Buffer
	var seen winnow.Row
	slogtest.Run(t, func(t *testing.T) slog.Handler {
		line.Reset()
		h, err := slogfilter.New(slog.NewJSONHandler(&line, nil), winnow.Func(func(r winnow.Row) bool {
			seen = r
			return true
		}))
		require.NoError(t, err)
		return h
	}, func(t *testing.T) (written map[string]any) {
		require.NoError(t, json.Unmarshal(line.Bytes(), &written))
		shown, err := json.Marshal(seen)
		require.NoError(t, err)
		assert.JSONEq(t, line.String(), string(shown), "the condition sees what is written")
		return written
	})
}

func drawAttrs(g sample.Gen, depth int) (attrs []slog.Attr) {
	for range g.Rand.IntN(4) {
		v := slog.AnyValue(sample.Pick[any](g, 1, 2, 1.5, uint64(2), uint64(math.MaxUint64), "x", "1", true, nil,
			errors.New("x"), []int{1, 2}, map[string]any{"b": 1}, &struct {
				B int `json:"b"`
			}{2}))
		if depth > 0 && g.Rand.IntN(2) == 0 {
			v = slog.GroupValue(append(drawAttrs(g, depth-1), slog.Int(sample.Pick(g, "a", "b", "z"), 1))...)
		}
		attrs = append(attrs, slog.Any(sample.Pick(g, "a", "a", "b", "b", "a.b", "z", ""), sample.Pick[any](g, v, v, lazy(func() slog.Value { return v }))))
	}
	return attrs
}

func drawCond(g sample.Gen, depth int) string {
	if depth > 0 && g.Rand.IntN(3) > 0 {
		return fmt.Sprintf("%s(%s %s %s)", sample.Pick(g, "", "not "), drawCond(g, depth-1), sample.Pick(g, "and", "or"), drawCond(g, depth-1))
	}
	test := sample.Pick(g, `# == 1`, `# > 1`, `# == "x"`, `exists(#)`, `len(#) > 1`, `any(#, b == 1)`, `# == .b`,
		`severity(level) >= "warn"`, `level == "INFO"`, `level > 1`, `msg contains "e"`, `time > now - 1h`)
	return strings.ReplaceAll(test, "#", sample.Pick(g, "a", "b", "a.b", "a.a", "b.a.b", "a.b.a.b.z", `["a.b"]`, "a[0]", `[""]`))
}

func TestPropertyARecordPassesUnlessItsLineFailsTheCondition(t *testing.T) {
	trial.ForAll(t, 3000, func(g sample.Gen) error {
		text, passed, line := drawCond(g, 2), new(counter), new(bytes.Buffer)
		h := slog.Handler(slog.NewMultiHandler(filtered(t, passed, text), slog.NewJSONHandler(line, &slog.HandlerOptions{Level: slog.Level(-99)})))
		for range g.Rand.IntN(3) {
			h = sample.Pick(g, h.WithAttrs(drawAttrs(g, 2)), h.WithGroup(sample.Pick(g, "a", "b", "z")))
		}
		level := sample.Pick(g, slog.LevelDebug, slog.LevelInfo, slog.LevelWarn+1, -50, 50)
		slog.New(h).LogAttrs(ctx, level, sample.Pick(g, "begun", "told"), append(drawAttrs(g, 2), slog.Int("last", 1))...)
		matched, err := trial.Compile(t, text).MatchJSON(line.Bytes())
		if want := matched || err != nil; want != (passed.Load() == 1) {
			return fmt.Errorf("%s must give %t for %s", text, want, line)
		}
		return nil
	})
}

func TestTimesAndDurationsKeepTheirKinds(t *testing.T) {
	at := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	assert.True(t, passes(t, `duration(took) > 1s and at == datetime("2026-03-01")`, "took", 2*time.Second, "at", at))
	assert.False(t, passes(t, `duration(took) > 1s`, "took", time.Millisecond))
	assert.False(t, passes(t, `at > now`, "at", at))
}

func TestAnAttributeDoesNotHideTheLevelOrTheMessage(t *testing.T) {
	assert.False(t, passes(t, `level == "ERROR" or msg == "other"`, "level", "ERROR", "msg", "other"))
	assert.True(t, passes(t, `game.level == 3`, slog.Group("game", "level", 3)))
}

func TestARecordThatCannotBeJudgedIsPassedOn(t *testing.T) {
	var endless lazy
	endless = func() slog.Value { return slog.GroupValue(slog.Any("a", endless), slog.Any("", endless)) }
	for name, value := range map[string]any{"bad": "text", "no JSON form": t.Fail, "panics": (*fs.PathError)(nil), "endless": endless} {
		assert.True(t, passes(t, "a + 1 > 2", "a", value), name)
	}
	assert.False(t, passes(t, "a + 1 > 2", "a", 1))
}

func TestOnlyWhatTheConditionReadsIsResolved(t *testing.T) {
	calls := 0
	counted := lazy(func() slog.Value {
		calls++
		return slog.IntValue(calls)
	})
	assert.False(t, passes(t, "user.id == 7", "body", counted, slog.Group("user", "id", 1, "cart", counted)))
	assert.Zero(t, calls)

	var lines strings.Builder
	logger := slog.New(filtered(t, slog.NewTextHandler(&lines, nil), "g.n == 1")).With(slog.Group("g", "n", counted))
	logger.Info("one")
	logger.Info("two")
	assert.Equal(t, []int{2, 1}, []int{strings.Count(lines.String(), "g.n=1"), calls}, "With resolves once")
}

func TestEnabledIsFalseWhenTheLevelDecides(t *testing.T) {
	h := filtered(t, slog.NewTextHandler(new(bytes.Buffer), nil), `level != "WARN" and user == "ada"`)
	assert.Equal(t, []bool{false, true, false}, []bool{h.Enabled(ctx, slog.LevelDebug), h.Enabled(ctx, slog.LevelInfo), h.Enabled(ctx, slog.LevelWarn)})
}

func TestSetReachesEveryHandlerWhileTheyRun(t *testing.T) {
	var passed counter
	h := filtered(t, &passed, "g.n == 1")
	logger := slog.New(h).WithGroup("g").With("n", 1)
	var logging sync.WaitGroup
	for range 4 {
		logging.Go(func() {
			for i := range 50 {
				assert.NoError(t, h.Set(winnow.Ge("g.n", -i)))
				logger.Info("hello")
			}
		})
	}
	logging.Wait()
	require.NoError(t, h.Set(winnow.Eq("g.n", 2)))
	require.Error(t, h.Set(winnow.Matches("msg", "(")))
	logger.Info("hello")
	assert.EqualValues(t, 200, passed.Load())
}

func TestAMistakeIsAnError(t *testing.T) {
	_, err := slogfilter.New(nil, winnow.Eq("a", 1))
	require.ErrorContains(t, err, "handler is nil")
	_, err = slogfilter.New(new(counter), winnow.Cond{})
	require.Error(t, err)
	assert.ErrorContains(t, new(slogfilter.Handler).Set(winnow.Eq("a", 1)), "did not come from New")
}

func TestADroppedRecordAllocatesNothing(t *testing.T) {
	if sample.RaceDetector {
		t.Skip("it empties pools")
	}
	var passed counter
	const text = `severity(level) >= "warn" or user == "bob" or msg contains "x" or http.status >= 500 or duration(http.took) > 1s or http.err contains "EOF" or time > now + 1h`
	logger := slog.New(filtered(t, &passed, text)).With("user", "ada").WithGroup("http")
	failure := errors.New("refused")
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		logger.LogAttrs(ctx, slog.LevelInfo+1, "done", slog.Int("status", 404), slog.Duration("took", time.Millisecond), slog.Any("err", failure))
	}))
	assert.Zero(t, passed.Load())
}
