package column

import "math/bits"

// Combinations gives each tuple of values from some columns a dense number, so that grouping needs no hashing.
type Combinations struct {
	Len     int
	columns []*Column
}

// Combine reports false if a column is nil or multi-valued, or if there are over half as many tuples as rows.
func Combine(columns []*Column) (Combinations, bool) {
	n := 1
	for _, c := range columns {
		if c == nil || !c.IsScalar() || len(c.Values) > c.Cells()/2/n {
			return Combinations{}, false
		}
		n *= max(len(c.Values), 1)
	}
	return Combinations{n, columns}, true
}

// Of returns the number of a row's combination.
func (cs *Combinations) Of(row int) (number int) {
	for _, c := range cs.columns {
		number = number*len(c.Values) + int(c.codes.At(row))
	}
	return number
}

// Codes has a number for each of the rows that one word of a bitmap stands for.
type Codes = [WordSize]uint32

// OfWord is Of for the rows of a word. It may use buffer for the result, which must not be changed.
func (cs *Combinations) OfWord(word int, buffer *Codes) *Codes {
	if len(cs.columns) == 1 {
		return cs.columns[0].codes.word(word)
	}
	*buffer = Codes{}
	for _, c := range cs.columns {
		values := uint32(len(c.Values))
		for i, code := range c.codes.word(word) {
			buffer[i] = buffer[i]*values + code
		}
	}
	return buffer
}

// Count returns how many of some rows, between two words, have each combination. It also lists the first row with each, in order.
func (cs *Combinations) Count(rows Bitmap, from, to int) (counts []int32, firsts []int) {
	counts = make([]int32, cs.Len)
	var buffer Codes
	for word := from; word < to; word++ {
		left := rows[word]
		if left == 0 {
			continue
		}
		for combinations := cs.OfWord(word, &buffer); left != 0; left &= left - 1 {
			i := bits.TrailingZeros64(left) % WordSize
			count := &counts[combinations[i]]
			if *count == 0 {
				firsts = append(firsts, word*WordSize+i)
			}
			*count++
		}
	}
	return counts, firsts
}
