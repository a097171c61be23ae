package scan

import "github.com/winnow/winnow/internal/jsontext"

// Shapes is the fast path of the scanner. Rows from one program repeat their
// keys and punctuation, and differ in their scalars. So Shapes remembers the
// gaps between the scalars of valid rows, and which gaps have followed which.
// Another row is valid if it is a run of such gaps with valid scalars between
// them, and each gap takes one comparison.
//
// It is not safe for concurrent use, and serves one set of Keys and limits.
type Shapes struct {
	first *gap
	learner
}

// A gap is the text from the end of one scalar to the start of the next, such
// as `"},"level":"`. A string's quotes belong to the gaps around it.
// What each step reads fills one cache line.
type gap struct {
	head       [4]uint64 // the first 32 bytes of text
	other      *gap      // the gap to try if this one does not fit
	next       *gap      // the first gap to try after the hole
	unused     uint32    // a bit for each byte of head that text does not reach
	size       uint8     // of text, or 33 if that is longer than head
	then       hole
	hasRecords bool // it has bounds or lines
	*gapDetail
}

type gapDetail struct {
	text   string
	mask   [2]uint64 // the bits that text reaches of the first two words of head
	bounds []bound
	lines  int32

	// For a keyHole: the keys that must not fill it, and their Initials.
	wanted   *jsontext.Keys
	initials uint64
}

// A hole is the kind of scalar that comes after a gap.
type hole uint8

const (
	endOfRow hole = iota
	stringHole
	bareHole // a numeral, true, false or null
	keyHole  // a key that the query does not read, in an object where it reads others
)

// A bound is the start or end of a wanted value: its index in Offsets.Bounds, and its offset from the gap's start.
type bound struct{ index, offset int }

// replay validates the row at the start of s, and returns its length. It
// returns 0 at the first mismatch, which leaves the decision to the Validator.
// A window, if there is one, takes all the steps that it can.
func (sh *Shapes) replay(s string, offsets *jsontext.Offsets, lenient bool, w *window) int {
	for g, i := sh.first, 0; g != nil; {
		if hasVectors && w != nil {
			g, i = w.advance(g, s, i, offsets)
			if g == nil {
				return i
			}
		}
		var low, high uint64
		if i+16 <= len(s) {
			low, high = jsontext.Word(s, i), jsontext.Word(s, i+8)
		} else {
			low, high = lastWords(s, i)
		}
		for (low^g.head[0])&g.mask[0]|(high^g.head[1])&g.mask[1] != 0 {
			g = g.other
			if g == nil {
				return 0
			}
		}
		end := i + len(g.text)
		if len(g.text) > 16 && (end > len(s) || !g.tailIsAt(s, i)) {
			g = g.other
			continue
		}

		if g.then == stringHole {
			for ; end+8 <= len(s); end += 8 {
				if flags := jsontext.Special(jsontext.Word(s, end)); flags != 0 {
					end += jsontext.First(flags)
					break
				}
			}
			if uint(end) >= uint(len(s)) || s[end] != '"' {
				stop, hasEscapes, problem := jsontext.ScanString(s, end, lenient)
				if problem != jsontext.OK {
					return 0
				}
				end = stop
				offsets.Escaped = offsets.Escaped || hasEscapes
			}
		} else if g.then == bareHole {
			end = skipBare(s, end, lenient)
			if end == 0 {
				g = g.other // `"a":` is also the start of `"a":"`
				continue
			}
		} else if g.then == keyHole {
			stop, hasEscapes, problem := jsontext.ScanString(s, end, lenient)
			if problem != jsontext.OK || hasEscapes || g.wanted.Find(s[end:stop]) != nil {
				return 0
			}
			end = stop
		}

		for _, m := range g.bounds {
			offsets.Set(m.index, i+m.offset)
		}
		offsets.Lines += int(g.lines)
		if g.then == endOfRow {
			return end
		}
		g, i = g.next, end
	}
	return 0
}

// lastWords returns the fewer than 16 bytes from i on, padded with zeros, which match no gap.
func lastWords(s string, i int) (low, high uint64) {
	if len(s) < 16 {
		return 0, 0
	}
	low, high = jsontext.Word(s, len(s)-16), jsontext.Word(s, len(s)-8)
	shift := uint(i+16-len(s)) * 8
	return low>>shift | high<<(64-shift) | high>>(shift-64), high >> shift
}

// tailIsAt compares the text after the head, backwards, so that its last word may overlap the head.
func (g *gap) tailIsAt(s string, i int) bool {
	k := len(g.text) - 8
	for k > 8 && jsontext.Word(s, i+k) == jsontext.Word(g.text, k) {
		k -= 8
	}
	return k <= 8
}

// skipBare returns the end of the scalar at s[i] that is not a string, or 0.
func skipBare(s string, i int, lenient bool) int {
	if i+27 <= len(s) {
		// Short numerals need no loop, and so no branch on their length.
		i := i
		if s[i] == '-' {
			i++
		}
		word := jsontext.Word(s, i)
		digits := jsontext.First(jsontext.NonDigit(word))
		if digits == 8 {
			digits += jsontext.First(jsontext.NonDigit(jsontext.Word(s, i+8)))
		}
		if end := i + digits; digits == 1 || digits > 1 && byte(word) != '0' {
			if s[end] == '.' {
				digits = jsontext.First(jsontext.NonDigit(jsontext.Word(s, end+1)))
				if digits > 0 {
					end += 1 + digits
				}
				if digits == 8 && end+17 <= len(s) { // a float64 in full has up to 17
					digits = jsontext.First(jsontext.NonDigit(jsontext.Word(s, end)))
					if digits == 8 {
						digits += jsontext.First(jsontext.NonDigit(jsontext.Word(s, end+8)))
					}
					end += digits
				}
			}
			if c := s[end]; c == ',' || c == '}' || c == ']' {
				return end
			}
		}
	}
	if i < len(s) {
		if end, problem := jsontext.ScanBare(s, i, lenient); problem == jsontext.OK {
			return end
		}
	}
	return 0
}
