package row

import (
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/fuzzy"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

func TestARowComesBackWithItsOriginAndMarks(t *testing.T) {
	file := &Input{Name: "a.log", IsRaw: true, LinesBefore: 3}
	marks := &Marks{
		Score: 0.25, Prefix: "web | ", Stream: "stderr", Time: semantics.Time(time.Unix(5, 6).UTC()),
		Tags: []semantics.Value{semantics.String("slow")}, TagNumbers: []int32{300},
		Matches: []Match{{Field: "msg", Item: 2, Text: "disk full", Spans: []fuzzy.Span{{Start: 0, End: 4}, {Start: 5, End: 9}}}},
	}
	items := []Item{
		{Value: semantics.Raw(`{"a": 1.50}`), Origin: Origin{file, 7, 200}},
		{Value: semantics.Raw(`{}`), Origin: Origin{file, 8, 1}, Marks: marks},
		{Value: semantics.Raw(`{}`), Origin: Origin{&Input{Name: "redis", Key: "k1"}, 1, 0}},
		{Value: semantics.Raw(`{}`), Origin: Origin{&Input{Name: "redis", Key: "k2"}, 2, 0}},
		Made([]semantics.Value{semantics.String("n"), semantics.Int(1)}, 48, Item{Origin: Origin{StatsResult, 1, 0}}),
	}
	var store Store
	encoder := store.NewEncoder()
	var packed [][]byte
	for _, it := range items {
		packed = append(packed, encoder.Append(nil, &it, nil))
	}
	assert.Len(t, store.inputs, 3, "keys take no memory")
	decoder := store.NewDecoder()
	for i, want := range items {
		var r Row
		require.Nil(t, decoder.Set(&r, packed[i], want.Line))
		assert.Equal(t, want.Origin, r.Origin)
		assert.Equal(t, want.MadeSize, r.MadeSize)
		assert.Equal(t, want.Value.Raw(), r.Value.Raw())
		assert.True(t, semantics.Equal(want.Value, r.Value))
		assert.False(t, r.Lasting, "it points into the bytes")
		if want.Marks == nil {
			assert.Nil(t, r.Marks)
			continue
		}
		clear(packed[i])
		assert.Equal(t, marks.Time.Time(), r.Marks.Time.Time())
		assert.Equal(t, "slow", r.Marks.Tags[0].Str())
		r.Marks.Time, r.Marks.Tags = marks.Time, marks.Tags
		assert.Equal(t, marks, r.Marks)
	}
}

func TestABadRowComesBackWithItsCause(t *testing.T) {
	for _, store := range []*Store{{}, {Aside: new(pack.Aside)}} {
		encoder, it := store.NewEncoder(), Item{Origin: Origin{Input: Unnamed}}
		want := &Bad{Field: "a", Fix: "mend it", Rules: []string{"r", "s"}, Err: fmt.Errorf("reading: %w", io.EOF)}
		first := encoder.Append(nil, &it, want)
		var last []byte
		for range mostCauses {
			last = encoder.Append(nil, &it, want)
		}
		decoder := store.NewDecoder()
		assert.Equal(t, want, decoder.Set(new(Row), first, 1))
		got := decoder.Set(new(Row), last, 1)
		assert.EqualError(t, got, want.Error())
		assert.Equal(t, store.Aside != nil, got.Err == want.Err, "only a run that spills must not keep them all") //nolint:errorlint // the very same one
	}
}
