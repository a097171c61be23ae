package column

import "math/bits"

// A Filter is a condition over one word of rows. Of the wanted ones, it returns
// those that meet it, and those in doubt: the rows themselves must show whether
// they do, or why they are bad. Recheck combines as bad does.
//
// A Filter is safe for concurrent use.
type Filter func(word int, wanted uint64) (met, doubted uint64)

// Recheck is the sieve of a condition that no column can decide.
func Recheck(_ int, wanted uint64) (met, doubted uint64) { return 0, wanted }

// Not returns "not s".
func (s Filter) Not() Filter {
	return func(word int, wanted uint64) (uint64, uint64) {
		met, doubted := s(word, wanted)
		return wanted &^ (met | doubted), doubted
	}
}

// And asks each part only about the rows that are still possible.
func And(parts ...Filter) Filter {
	return func(word int, wanted uint64) (_, doubted uint64) {
		for i := 0; i < len(parts) && wanted != 0; i++ {
			met, open := parts[i](word, wanted)
			wanted, doubted = met|open, doubted|open
		}
		return wanted &^ doubted, wanted & doubted
	}
}

// Or asks each part only about the rows that are still open.
func Or(parts ...Filter) Filter {
	negated := make([]Filter, len(parts))
	for i, part := range parts {
		negated[i] = part.Not()
	}
	return And(negated...).Not()
}

// doubting returns s for all but some rows, which are in doubt.
func (s Filter) doubting(rows Bitmap) Filter {
	return func(word int, wanted uint64) (uint64, uint64) {
		met, doubted := s(word, wanted&^rows[word])
		return met, doubted | wanted&rows[word]
	}
}

// Any returns the "or" of a condition over each row's items.
func (it *Items) Any(ofItems Filter) Filter { return it.any(ofItems.doubting(it.Bad), 0) }

// any takes a sieve in which the items begin at a word.
func (s spread) any(ofItems Filter, firstWord int) Filter {
	if len(s.owners) == 0 {
		return Or()
	}
	return func(word int, wanted uint64) (met, doubted uint64) {
		for from, end := int(s.starts[word]), int(s.starts[word+1]); from < end; {
			itemWord := from / WordSize
			to, owners := min(end, (itemWord+1)*WordSize), s.owners[itemWord*WordSize:]
			items := Between(itemWord, from, to)
			if open := wanted &^ met; open != ^uint64(0) {
				items = 0
				for i := from % WordSize; i < to-itemWord*WordSize; i++ {
					items |= open >> (owners[i] % WordSize) & 1 << (i % WordSize)
				}
			}
			itemsMet, itemsDoubted := ofItems(firstWord+itemWord, items)
			met, doubted, from = met|ownersOf(itemsMet, owners), doubted|ownersOf(itemsDoubted, owners), to
		}
		return met, doubted &^ met
	}
}

func ownersOf(items uint64, owners []uint8) (rows uint64) {
	for ; items != 0; items &= items - 1 {
		rows |= 1 << (owners[bits.TrailingZeros64(items)] % WordSize)
	}
	return rows
}
