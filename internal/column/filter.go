package column

import "math/bits"

// A Filter evaluates a condition for a batch of 64 rows: one word of a bitmap. Of the wanted rows, it returns
// those that meet the condition, and those that the caller must recheck against the row itself, as in a
// PostgreSQL bitmap scan. Under not, and and or, a recheck behaves as unknown. It is safe for concurrent use.
type Filter func(word int, wanted uint64) (met, recheck uint64)

// Recheck is the Filter of a condition that no column can decide.
func Recheck(_ int, wanted uint64) (met, recheck uint64) { return 0, wanted }

// Not returns the negation of s.
func (s Filter) Not() Filter {
	return func(word int, wanted uint64) (uint64, uint64) {
		met, recheck := s(word, wanted)
		return wanted &^ (met | recheck), recheck
	}
}

// And returns the conjunction of filters. Each sees only the rows that the earlier ones have not ruled out.
func And(filters ...Filter) Filter {
	return func(word int, wanted uint64) (_, recheck uint64) {
		for i := 0; i < len(filters) && wanted != 0; i++ {
			met, open := filters[i](word, wanted)
			wanted = met | open
			recheck |= open
		}
		return wanted &^ recheck, wanted & recheck
	}
}

// Or returns the disjunction of filters. Each sees only the rows that the earlier ones have not accepted.
func Or(filters ...Filter) Filter {
	negated := make([]Filter, len(filters))
	for i, filter := range filters {
		negated[i] = filter.Not()
	}
	return And(negated...).Not()
}

// withRecheck returns s, except that the given rows are always rechecked. Their bitmap may end early.
func (s Filter) withRecheck(rows Bitmap) Filter {
	if len(rows) == 0 {
		return s
	}
	return func(word int, wanted uint64) (uint64, uint64) {
		if word >= len(rows) {
			return s(word, wanted)
		}
		met, recheck := s(word, wanted&^rows[word])
		return met, recheck | wanted&rows[word]
	}
}

// Any returns a filter that a row meets if any of its items meets ofItems.
func (it *Items) Any(ofItems Filter) Filter {
	return it.any(ofItems.withRecheck(it.Bad)).withRecheck(it.stale.rows)
}

// any lifts a filter of items to their rows.
func (s ownerMap) any(ofItems Filter) Filter {
	if len(s.owners) == 0 {
		return Or()
	}
	return func(word int, wanted uint64) (met, recheck uint64) {
		if word+1 >= len(s.starts) {
			return 0, 0
		}
		for from, end := int(s.starts[word]), int(s.starts[word+1]); from < end; {
			itemWord := from / WordSize
			to := min(end, (itemWord+1)*WordSize)
			owners := s.owners[itemWord*WordSize:]
			items := Between(itemWord, from, to)
			if open := wanted &^ met; open != ^uint64(0) {
				items = 0
				for i := from % WordSize; i < to-itemWord*WordSize; i++ {
					items |= open >> (owners[i] % WordSize) & 1 << (i % WordSize)
				}
			}
			itemsMet, itemsRecheck := ofItems(itemWord, items)
			met |= ownersOf(itemsMet, owners)
			recheck |= ownersOf(itemsRecheck, owners)
			from = to
		}
		return met, recheck &^ met
	}
}

func ownersOf(items uint64, owners []uint8) (rows uint64) {
	for ; items != 0; items &= items - 1 {
		rows |= 1 << (owners[bits.TrailingZeros64(items)] % WordSize)
	}
	return rows
}
