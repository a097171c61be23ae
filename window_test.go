package winnow_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

func ExampleQuery_Lateness() {
	type Login struct {
		User string    `json:"user"`
		Time time.Time `json:"time"`
	}
	noon := time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)
	failures := make(chan Login, 4)
	for _, seconds := range []time.Duration{45, 55, 65, 200} {
		failures <- Login{"ann", noon.Add(seconds * time.Second)}
	}

	alerts := winnow.FromSource(source.WithHints(source.Chan(failures), source.Hints{Endless: true})).
		Lateness(2*time.Second).
		GroupBy("user", "window(time, 1m, 30s) as start").Aggregate(aggregate.Count()).
		Where(winnow.Gt("count", 2))
	for alert, err := range alerts.Iter(context.Background()) {
		fmt.Println(alert["user"], alert["start"], alert["count"], err)
		break
	}
	// Output: ann 2025-03-01 12:00:30 +0000 UTC 3 <nil>
}

func TestAWindowIsTheSameBuiltWrittenAndStored(t *testing.T) {
	from := winnow.FromBytes([]byte(`{"t":"2026-03-01T12:00:45Z","window(px)":1}`))
	built := from.GroupBy("window(px)", "window(t, 1m, 30s)").Aggregate(aggregate.Count())
	stored, err := json.Marshal(plan.Plan(built.Explain()))
	require.NoError(t, err)
	var loaded plan.Plan
	require.NoError(t, json.Unmarshal(stored, &loaded))
	trial.AssertRoundTrips(t, loaded)
	given, err := winnow.Parse(`count by ["window(px)"], window(t, :size, 30s) as "window(t, 1m, 30s)"`, winnow.Params{"size": time.Minute}, winnow.Allow("t", "window(px)"))
	require.NoError(t, err)
	for _, q := range []winnow.Query{built, from.Apply(loaded), from.Apply(given), trial.Apply(t, from, loaded.String()+" | sort window(t, 1m, 30s)")} {
		rows, err := q.Rows(t.Context())
		require.NoError(t, err)
		assert.Equal(t, `[map[count:1 window(px):1 window(t, 1m, 30s):2026-03-01 12:00:00 +0000 UTC] `+
			`map[count:1 window(px):1 window(t, 1m, 30s):2026-03-01 12:00:30 +0000 UTC]]`, fmt.Sprint(rows))
	}
}

func TestMistakesWithWindows(t *testing.T) {
	type event struct {
		Time time.Time
		OK   bool
	}
	live := winnow.FromSource(source.WithHints(source.Chan(make(chan event)), source.Hints{Endless: true}))
	for text, want := range map[string]string{
		`select window(Time, 1m)`:                     "only as a whole key",
		`window(Time, 1m) > now`:                      "only as a whole key",
		`stats max(window(Time, 1m))`:                 "only as a whole key",
		`count by window(Time, 1m) + 1s`:              "only as a whole key",
		`count by window(Time, 1m) > now`:             "only as a whole key",
		`count by window(window(Time, 1m), 1h)`:       "only as a whole key",
		`count by window(Time, 1m), window(Time, 1h)`: "only one key",
		`count by window(Time, 1d, 1s)`:               "at most 10000",
		`count by window(OK, 1m)`:                     "takes a time",
		`count by window(Time, 1m) as w | w > true`:   "w",
		`count by window(Time, 1m) | sort count`:      "would wait for its end",
		`count by bucket(Time, 1m)`:                   "or group by window(",
	} {
		steps, err := winnow.Parse(text)
		if err == nil {
			err = live.Apply(steps).Err()
		}
		assert.ErrorContains(t, err, want, text)
	}
	assert.ErrorContains(t, live.Lateness(-1).Err(), "negative")
	_, err := winnow.From([]event{}).GroupBy("window(Time, 1m)").Groups(t.Context())
	assert.ErrorContains(t, err, "only as a whole key")
}
