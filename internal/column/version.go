package column

// A Version says which rows a table that changes had at one moment. A table that cannot change has a nil one.
//
// Each change gives its row a stamp that is above all before it, so rows with the same stamp are the same.
// The items of a row all have its stamp. Rows may move, but they never pass each other.
type Version struct {
	Stamps Paged[uint64]
	Rows   int
	Latest uint64    // no stamp is above it
	Layout *Identity // the same in two versions if no row has moved between them
}

// An Identity is equal only to itself, when compared by its address.
type Identity struct{ _ byte }

// size is what keeping something for a version may keep alive besides: old stamps, and pages that have been replaced.
func (v *Version) size() int {
	if v == nil {
		return 0
	}
	return 12 * v.Rows
}

// changedFrom returns the rows of v that differ in another version, which may be older or newer.
// It reports false if rows have moved, or if so many differ that it pays to go through them all.
func (v *Version) changedFrom(other *Version) (rows []int, ok bool) {
	if v.Layout != other.Layout {
		return nil, false
	}
	for i, page := range v.Stamps.pages {
		if v.Stamps.sharesPage(&other.Stamps, i) {
			continue
		}
		var before []uint64
		if i < len(other.Stamps.pages) {
			before = other.Stamps.pages[i]
		}
		for j, stamp := range page[:min(len(page), v.Rows-i*pageSize)] {
			if j >= len(before) || before[j] != stamp {
				rows = append(rows, i*pageSize+j)
			}
		}
		if len(rows) > v.Rows/4+1 {
			return nil, false
		}
	}
	return rows, true
}

// placesIn iterates over the rows of v, each with its place in another version, or -1 if it was not found there.
func (v *Version) placesIn(other *Version) func(yield func(row, place int) bool) {
	return func(yield func(row, place int) bool) {
		next := 0
		for row := range v.Rows {
			place := -1
			for stamp := v.Stamps.At(row); place < 0 && stamp <= other.Latest && next < other.Rows; next++ {
				if other.Stamps.At(next) == stamp {
					place = next
				}
			}
			if !yield(row, place) {
				return
			}
		}
	}
}

// slack is how many rows or values may take a slow way before it pays to go through all the rows for them.
func (v *Version) slack() int { return 4 + v.Rows/128 }
