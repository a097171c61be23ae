// Package prefilter passes over the lines of raw JSON that lack a literal which a condition needs.
// Such a line is no match, though it may be a bad row, so this is only for runs that skip those.
package prefilter

import (
	"math/bits"
	"strings"

	"github.com/winnow/winnow/internal/expr"
)

// A Filter has the needles of which every row that meets a condition has one. Any goroutine may use it.
type Filter struct {
	needles   []needle
	spellings []string // that could hide one
}

// New returns the filter of a condition, or nil if it has none.
func New(c *expr.Cond) *Filter {
	if c.Needs()&expr.CallersCode != 0 { // which may count the rows that it sees
		return nil
	}
	f := &Filter{needles: needlesOf(c)}
	if f.needles == nil {
		return nil
	}
	for i := range f.needles {
		f.spellings = f.needles[i].appendSpellings(f.spellings)
		f.needles[0].inNumbers = f.needles[0].inNumbers || f.needles[i].inNumbers
	}
	return f
}

// A window of text is marked at once. It starts small, since the next line may well be wanted.
const (
	firstWindow   = 8 * blockSize
	largestWindow = 64 * blockSize
)

// Pass takes text that begins with the line break before a row. It returns how many lines
// can be passed over, and where the line break after them is.
//
// Those lines have no needle in any spelling, and are plain: each begins with {" and ends with }, and so does
// the next begin. No JSON value can go on across such a break. Nor does a plain line have a control
// character, or an array after an object, so even a damaged one has no effect on how later lines are split.
func (f *Filter) Pass(text string) (lines, end int) {
	var marks [largestWindow / blockSize]mark
	for from, size := 1, firstWindow; ; from, size = from+size, min(2*size, largestWindow) {
		size = min(size, len(text)-from-reach) &^ (blockSize - 1)
		if size <= 0 {
			return lines, end
		}
		limit := f.firstOther(text, from, from+size, &marks)
		for _, m := range marks[:markBlocks(text, from, from+size, &f.needles[0].probe, &marks)] {
			for places := m.places; places != 0; places &= places - 1 {
				switch i := int(m.at) + bits.TrailingZeros64(places); {
				case i >= limit:
					return lines, end
				case text[i] == '\n' && isPlainBreak(text, i):
					lines, end = lines+1, i
				case f.stopsAt(text, i):
					return lines, end
				}
			}
		}
		if limit < from+size {
			return lines, end
		}
	}
}

func isPlainBreak(text string, i int) bool {
	return text[i+1] == '{' && text[i+2] == '"' && (text[i-1] == '}' || text[i-1] == '\r' && text[i-2] == '}')
}

// firstOther returns where a spelling, or any needle but the first, begins in a window, or else its end.
func (f *Filter) firstOther(text string, from, to int, marks *[largestWindow / blockSize]mark) int {
	first := to
	for _, spelling := range f.spellings {
		if i := strings.Index(text[from:first+len(spelling)-1], spelling); i >= 0 {
			first = from + i
		}
	}
	for k := 1; k < len(f.needles); k++ {
		n := &f.needles[k]
		for _, m := range marks[:markBlocks(text, from, to, &n.probe, marks)] {
			for places := m.places; places != 0; places &= places - 1 {
				if i := int(m.at) + bits.TrailingZeros64(places); i < first && n.begins(text[i:]) {
					first = i
				}
			}
		}
	}
	return first
}

// stopsAt reports whether a marked place, other than a plain break, means that its line must be scanned.
func (f *Filter) stopsAt(text string, i int) bool {
	first := &f.needles[0]
	switch c, next := text[i], text[i+1]; {
	case c < ' ':
		return c != '\r' || next != '\n'
	case first.begins(text[i:]):
		return true
	case c == '\\':
		return next == 'u' && f.mayBeEscaped(text[i:i+len(`\u0000`)])
	case next == '[':
		return strings.HasSuffix(strings.TrimRight(text[:i+1], " "), "}")
	case first.inNumbers && c-'0' <= 9 && endsNumeral(next):
		return !showsItsDigits(text[:i+1])
	}
	return false
}

func (f *Filter) mayBeEscaped(escape string) bool {
	for i := range f.needles {
		if f.needles[i].mayHave(escape) {
			return true
		}
	}
	return false
}
