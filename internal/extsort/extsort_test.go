package extsort_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/spill"
)

func newSorter(t *testing.T, maxBytes int64) *extsort.Sorter {
	space := &spill.Space{Dir: t.TempDir(), MaxBytes: maxBytes}
	t.Cleanup(space.Close)
	return &extsort.Sorter{Workers: 3, Halted: new(atomic.Bool), Space: space}
}

// batchesOf returns copies of the records of a stream.
func batchesOf(t *testing.T, stream *extsort.Stream) (batches [][]extsort.Record) {
	var b extsort.Batch
	for more, given := true, 0; more; {
		more = stream.Fill(&b)
		require.NoError(t, b.Err)
		require.Equal(t, given, b.Before)
		var records []extsort.Record
		for r := range b.Records {
			records = append(records, extsort.Record{Key: bytes.Clone(r.Key), Payload: bytes.Clone(r.Payload), Number: r.Number})
		}
		batches, given = append(batches, records), given+len(records)
	}
	return batches
}

func TestRecordsComeInOrderAndTiesInTheirs(t *testing.T) {
	for name, c := range map[string]struct{ records, keys, prefix, payload, spillEvery int }{
		"none":                   {0, 1, 0, 1, 0},
		"several stretches":      {50_000, 1 << 30, 3, 8, 0},
		"one key":                {35_000, 1, 0, 2, 0},
		"a long common prefix":   {35_000, 300, 130, 2, 34_000},
		"runs of several levels": {1100, 50, 20, 200, 1},
		"records over a buffer":  {24, 5, 0, 600 << 10, 5},
	} {
		s, dice := newSorter(t, 1<<30), rand.New(rand.NewPCG(1, 2))
		var want []extsort.Record
		for i := range c.records {
			key := binary.BigEndian.AppendUint32(make([]byte, c.prefix), uint32(dice.IntN(c.keys)))
			r := extsort.Record{Key: key, Payload: bytes.Repeat([]byte{byte(i)}, dice.IntN(c.payload)), Number: int64(i)}
			want = append(want, r)
			if i%1000 == 7 {
				var b extsort.Block
				b.Add(r.Key, 7, r.Payload)
				s.Take(b, r.Number-7)
			} else {
				s.Add(r.Key, r.Number, r.Payload)
			}
			if c.spillEvery > 0 && (i+1)%c.spillEvery == 0 {
				require.NoError(t, s.Spill())
				require.Zero(t, s.Size())
			}
		}
		slices.SortStableFunc(want, func(a, b extsort.Record) int { return bytes.Compare(a.Key, b.Key) })
		stream, err := s.Stream()
		require.NoError(t, err)
		assert.Equal(t, c.spillEvery > 0, s.HasSpilled())
		assert.True(t, slices.EqualFunc(want, slices.Concat(batchesOf(t, stream)...), func(a, b extsort.Record) bool {
			return a.Number == b.Number && bytes.Equal(a.Key, b.Key) && bytes.Equal(a.Payload, b.Payload)
		}), name)
		s.Close()
	}
}

func TestRecordsThatBelongTogetherShareABatch(t *testing.T) {
	s := newSorter(t, 1<<30)
	for i := range 70 {
		s.Add([]byte{byte(i % 7)}, 0, make([]byte, 30<<10))
		require.NoError(t, s.Spill())
	}
	stream, err := s.Stream()
	require.NoError(t, err)
	stream.Together = bytes.Equal
	batches := batchesOf(t, stream)
	require.Greater(t, len(batches), 1)
	for _, records := range batches {
		counts := map[byte]int{}
		for _, r := range records {
			counts[r.Key[0]]++
		}
		for key, count := range counts {
			assert.Equal(t, 10, count, key)
		}
	}
}

func TestFewRunsOfLargeRecordsAreReadAtOnce(t *testing.T) {
	liveHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const size = 1 << 20
	s, before := newSorter(t, 1<<30), liveHeap()
	for i := range 15 {
		s.Add([]byte{byte(i)}, 0, make([]byte, size))
		require.NoError(t, s.Spill())
	}
	stream, err := s.Stream()
	require.NoError(t, err)
	assert.Less(t, liveHeap()-before, 6*size)
	assert.True(t, stream.IsShort(), "or each worker would hold several")
}

func TestAFailureIsReported(t *testing.T) {
	fill := func(s *extsort.Sorter) *extsort.Sorter {
		for i := range 300 {
			s.Add([]byte{byte(i)}, 0, make([]byte, 1000))
		}
		return s
	}
	require.ErrorIs(t, fill(newSorter(t, 1000)).Spill(), spill.ErrFull)

	halted := fill(newSorter(t, 1<<30))
	halted.Halted.Store(true)
	_, err := halted.Stream()
	require.ErrorIs(t, err, extsort.ErrHalted)

	lost := fill(newSorter(t, 1<<30))
	require.NoError(t, lost.Spill())
	stream, err := lost.Stream()
	require.NoError(t, err)
	lost.Space.Close()
	var b extsort.Batch
	assert.False(t, stream.Fill(&b))
	assert.ErrorIs(t, b.Err, spill.ErrDisk)
}
