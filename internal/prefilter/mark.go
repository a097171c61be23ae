package prefilter

import "github.com/winnow/winnow/internal/jsontext"

const (
	blockSize = 64
	reach     = longestNeedle // how far past a block the text is read
	caseBit   = 0x20
)

// A probe is three bytes of a needle, each with caseBit set: the first, and those at two offsets.
type probe struct {
	middleAt, lastAt    uint32
	first, middle, last byte
	inNumbers           bool
}

func newProbe(text string, inNumbers bool) probe {
	last := uint32(len(text) - 1) //nolint:gosec // a needle is short
	return probe{last / 2, last, text[0] | caseBit, text[last/2] | caseBit, text[last] | caseBit, inNumbers}
}

// A mark has a bit for each place in a block that needs a closer look. Those are at least
//   - where the probe fits,
//   - a control character,
//   - the start of \u, of }[ or of a space and [,
//   - under inNumbers, the last digit of a numeral that has an exponent or is long, before a comma, a space or a closing bracket.
type mark struct{ at, places uint64 }

// markWords is markBlocks for any machine. It takes eight bytes at a time.
func markWords(text string, from, to int, p *probe, marks *[largestWindow / blockSize]mark) (count int) {
	const lows, cases = jsontext.Lows, caseBit * jsontext.Lows
	first, middle, last := uint64(p.first)*lows, uint64(p.middle)*lows, uint64(p.last)*lows
	middleAt, lastAt := int(p.middleAt), int(p.lastAt)
	for at := from; at < to; at += blockSize {
		var places uint64
		for i := at; i < at+blockSize; i += 8 {
			word, next := jsontext.Word(text, i), jsontext.Word(text, i+1)
			unlike := ((word | cases) ^ first) | ((jsontext.Word(text, i+middleAt) | cases) ^ middle) | ((jsontext.Word(text, i+lastAt) | cases) ^ last)
			found := below(unlike, 1) | below(word, ' ') | below(word^'\\'*lows, 1) | below(next^'['*lows, 1)
			if p.inNumbers {
				found |= below(word^'0'*lows, 10) & (below(next, ','+1)&^below(next^'"'*lows, 1) | below((next|cases)^'}'*lows, 1))
			}
			const gathers = 0x02040810204081 // the high bits, into the top byte
			places = places>>8 | (found&jsontext.Highs*gathers)&(0xFF<<56)
		}
		if places != 0 {
			marks[count] = mark{uint64(at), places} //nolint:gosec // it is not negative
			count++
		}
	}
	return count
}

// below sets the high bit of just the bytes that are less than n, which is at most 128. The other bits mean nothing.
func below(word, n uint64) uint64 { return ^((word | jsontext.Highs - n*jsontext.Lows) | word) }
