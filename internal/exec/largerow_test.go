package exec_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// largeRows each have millions of values under the key a, in some 8 MiB.
func largeRows() map[string][]byte {
	zeros := "[0" + strings.Repeat(",0", 4<<20) + "]"
	rows := map[string][]byte{}
	for name, value := range map[string]string{
		"numbers": zeros,
		"strings": `["x"` + strings.Repeat(`,"x"`, 2<<20) + "]",
		"objects": `[{"b":0}` + strings.Repeat(`,{"b":0}`, 1<<20) + "]",
		"keys":    "{" + sample.Numbered(`"#":0`, ",", 1<<20) + "}",
		"deep":    "[[[[[[[" + zeros + "]]]]]]]",
	} {
		rows[name] = []byte(`{"a":` + value + `}`)
	}
	return rows
}

// listingQueries each go through all that lies under a.
var listingQueries = []string{
	`search "x" in text(a)`, `search "x" in a`, `number(a) == 1`, `text(a) == "y"`, `a.b == 1`, `len(a) == 1`, `a in [[1], {"b":1}]`,
	`any(json(a), . == 1)`, `tag "x" when a == 1, "y" when a == 2, "z" when a == [3]`, `sort text(a)`, `distinct a`,
	`stats percentile(a, 50)`, `stats count_distinct(.)`, `count by . as row`,
}

func TestOneLargeRowStaysWithinMaxHeldBytes(t *testing.T) {
	if sample.RaceDetector {
		t.Skip("it has one goroutine, and would take minutes")
	}
	for name, row := range largeRows() {
		reading := trial.Allocated(func() { assert.Equal(t, `{"count":1}`, trial.Transcript(t, winnow.FromBytes(row).Workers(1), "count")) })
		for _, text := range listingQueries {
			if name != "numbers" && name != "deep" && strings.HasPrefix(text, "number") {
				continue // each item makes a cause, and drops it
			}
			q := trial.Apply(t, winnow.FromBytes(row).MaxHeldBytes(mebibyte).Workers(1).SkipBadRows(), text)
			// A list may take the bound and a batch, and leaves its shorter arrays behind as it grows.
			assert.Less(t, trial.Allocated(func() {
				if err := q.WriteJSON(ctx, io.Discard); err != nil {
					assert.ErrorIs(t, err, winnow.ErrMaxHeldBytes, "%s: %s", name, text)
				}
			}), reading+64*mebibyte, "%s: %s", name, text)
		}
	}
}

func TestARowWithNoRoomForItsItemsIsNeitherBadNorLost(t *testing.T) {
	row := []byte(`{"s":"1","a":[` + strings.Repeat("0,", 1<<20) + `1]}`)
	for _, workers := range []int{1, 2} {
		q := trial.Apply(t, winnow.FromBytes(row).Workers(workers).SkipBadRows(), `s > 0 or number(a) == 1`)
		_, err := q.MaxHeldBytes(mebibyte).Count(ctx)
		assert.ErrorIs(t, err, winnow.ErrMaxHeldBytes)
		count, err := trial.InBatchesOf(q, 4*mebibyte).Count(ctx) // a worker has less room than the run
		assert.NoError(t, err)
		assert.Equal(t, 1, count)
	}
}

// A countdown cancels a run when it is first read, and counts how often it is read.
type countdown struct {
	reads  *int
	cancel context.CancelFunc
	ended  <-chan struct{}
}

func (c countdown) MarshalJSON() ([]byte, error) {
	*c.reads++
	if *c.reads == 1 {
		c.cancel()
		<-c.ended
	}
	return []byte(`{"b":0}`), nil
}

func TestCancellingEndsTheWorkOnTheItemsOfOneField(t *testing.T) {
	const items = 1 << 20
	for _, text := range []string{
		`a == 1`, `a.b == 1`, `json(a) == 1`, `text(a) == "y"`, `search "x" in a`, `tag "x" when a == 1, "y" when a == 2, "z" when a == 3`,
		`sort a.b`, `distinct a`, `count by a`, `stats count(a)`,
	} {
		cancellable, cancel := context.WithCancel(ctx)
		ended, reads := make(chan struct{}), 0
		context.AfterFunc(cancellable, func() { close(ended) })
		list := make([]countdown, items)
		for i := range list {
			list[i] = countdown{&reads, cancel, ended}
		}
		_, err := trial.Apply(t, winnow.From([]winnow.Row{{"a": list}}).Workers(1), text).Count(cancellable)
		cancel()
		assert.ErrorIs(t, err, context.Canceled, text)
		assert.Less(t, reads, items, text)
	}
}
