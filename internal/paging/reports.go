package paging

import (
	"hash/maphash"

	"github.com/winnow/winnow/source"
)

// reports has the runs of one pager report each bad row once between them.
type reports struct {
	byPlace bool // the input may change between runs, so a count would not show which rows are new
	seed    maphash.Seed
	made    map[uint64]int // at each place
}

func newReports(byPlace bool) *reports {
	return &reports{byPlace: byPlace, seed: maphash.MakeSeed(), made: map[uint64]int{}}
}

// onlyNew returns the handler for another run.
func (r *reports) onlyNew(handle func(*source.RowError) error) func(*source.RowError) error {
	met := map[uint64]int{}
	return func(bad *source.RowError) error {
		place := r.placeOf(bad)
		met[place]++
		if met[place] <= r.made[place] {
			return nil
		}
		err := handle(bad)
		if err == nil {
			r.made[place] = met[place]
		}
		return err
	}
}

// placeOf returns 0 for the rows that are only counted, which bounds the memory.
func (r *reports) placeOf(bad *source.RowError) uint64 {
	const mostPlaces = 1 << 16
	if !r.byPlace {
		return 0
	}
	type place struct {
		source, key    string
		line, position int
	}
	hash := maphash.Comparable(r.seed, place{bad.Source, bad.Key, bad.Line, bad.Position})
	if r.made[hash] == 0 && len(r.made) >= mostPlaces {
		return 0
	}
	return hash
}
