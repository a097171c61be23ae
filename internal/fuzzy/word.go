package fuzzy

import (
	"math"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/internal/jsontext"
)

// A word is one word of a search, folded.
type word struct {
	letters []rune
	mask    uint64 // has bit letter%64 set for each letter, to rule out most others quickly
}

func newWord(folded string) word {
	w := word{letters: []rune(folded)}
	for _, letter := range w.letters {
		w.mask |= 1 << (letter & 63)
	}
	return w
}

// A tier is a way for a word to lie in a string. Each has a fifth of the scores from 0 to 1.
type tier int

const (
	scattered tier = iota
	substring
	wordStart
	wholeWord
	wholeValue
)

// A fit is the best place for a word in a string.
type fit struct {
	Span
	tier  tier
	cost  int // within a tier, a lower cost is better
	score float64
}

const (
	midPartCost = 2 // of starting anywhere but at a part
	jumpCost    = 2 // the most that skipping ahead to a part costs
)

func (w *word) fit(s string, stop *atomic.Bool) (f fit, ok bool) {
	first, end := nextLetter(s, 0, w.letters[0])
	for i := 1; i < len(w.letters) && end > 0; i++ {
		_, end = nextLetter(s, end, w.letters[i])
	}
	if end == 0 {
		return f, false
	}
	length := w.unbroken(s, first, &f, stop)
	if f.tier == scattered {
		best := w.align(s, false, stop)
		f.cost, f.End = best.cost, best.end
		length = len(w.letters)
	}
	// Between equal costs, the word that covers more of its string wins, and then the earlier one.
	fraction := float64(length) / float64(len(s)+f.Start)
	f.score = (float64(f.tier) + 1/(float64(f.cost)+2-fraction)) / float64(wholeValue+1)
	return f, true
}

// nextLetter returns where a folded letter next stands from i on. If nowhere, end is 0.
func nextLetter(s string, i int, letter rune) (start, end int) {
	const caseBits = ('a' - 'A') * jsontext.Lows
	wanted := uint64(byte(letter))*jsontext.Lows | caseBits
	for i < len(s) {
		// Eight bytes at a time, pass the ASCII that differs from the letter in more than case.
		if i+8 <= len(s) {
			eight := jsontext.Word(s, i)
			differs := (eight | caseBits) ^ wanted
			passed := jsontext.First(((differs-jsontext.Lows)&^differs | eight) & jsontext.Highs)
			i += passed
			if passed == 8 {
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		if casefold.Rune(r) == letter {
			return i - size, i
		}
	}
	return 0, 0
}

// unbroken finds where the letters of w stand next to each other in s. It sets best to the
// best such place, the first if several tie, and returns its length.
func (w *word) unbroken(s string, from int, best *fit, stop *atomic.Bool) int {
	for start, next := nextLetter(s, from, w.letters[0]); next > 0 && best.tier < wholeWord && !stop.Load(); start, next = nextLetter(s, next, w.letters[0]) {
		f := fit{Span: Span{start, endOf(w.letters[1:], s, next)}, tier: substring}
		if f.End == 0 {
			continue
		}
		switch edge := edgeAt(s, start); {
		case f.End-start == len(s):
			f.tier = wholeValue
		case edge == wordEdge && edgeAt(s, f.End) == wordEdge:
			f.tier = wholeWord
		case edge == wordEdge:
			f.tier = wordStart
		case edge == noEdge:
			f.cost = midPartCost
		}
		if f.tier > best.tier || f.tier == best.tier && f.cost < best.cost {
			*best = f
		}
	}
	return best.End - best.Start
}

// endOf returns the end of letters if they stand at s[i], and else 0.
func endOf(letters []rune, s string, i int) int {
	for _, letter := range letters {
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		if size == 0 || casefold.Rune(r) != letter {
			return 0
		}
	}
	return i
}

// An edge is what lies between two characters.
type edge int

const (
	noEdge   edge = iota
	partEdge      // inside a word, as in getUser, HTTPServer and base64
	wordEdge
)

func edgeAt(s string, i int) edge {
	if i == 0 || i == len(s) {
		return wordEdge
	}
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, size := utf8.DecodeRuneInString(s[i:])
	switch a, b := classOf(before), classOf(after); {
	case a == separator || b == separator:
		return wordEdge
	case a == lower && b == upper || (a == digit) != (b == digit):
		return partEdge
	case a == upper && b == upper:
		if next, _ := utf8.DecodeRuneInString(s[i+size:]); unicode.IsLower(next) {
			return partEdge
		}
	}
	return noEdge
}

type class uint8

const (
	separator class = iota
	lower
	upper
	digit
	caseless
)

func classOf(r rune) class {
	switch {
	case uint32(r-'a') < 26 || unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Mark):
		return caseless
	}
	return separator
}

// An alignment is a placing of the first letters of a word in a string.
type alignment struct {
	cost, end int
	trail     *trail // nil unless asked for
}

type trail struct {
	Span
	before *trail
}

// align returns the first of the cheapest ways to scatter w over s, where each
// character skipped between two letters costs 1.
func (w *word) align(s string, traced bool, stop *atomic.Bool) alignment {
	// For each prefix of the word, keep the best alignment to continue from: by jumping to the start of a
	// part, and by skipping characters. The cost of the second has the characters passed so far
	// subtracted, so that it need not be updated for each one.
	type prefix struct{ jump, skip alignment }
	prefixes := make([]prefix, 0, 8)
	passed := 0
	for i, r := range s {
		passed++
		letter := casefold.Rune(r)
		if w.mask>>(letter&63)&1 == 0 {
			continue
		}
		if stop.Load() {
			return alignment{}
		}
		for k := min(len(prefixes), len(w.letters)-1); k >= 0; k-- {
			if w.letters[k] != letter {
				continue
			}
			here, jump := alignment{cost: midPartCost}, alignment{}
			if k > 0 {
				here, jump = prefixes[k-1].skip, prefixes[k-1].jump
				here.cost += passed - 1
				jump.cost += jumpCost
			}
			if jump.cost < here.cost && edgeAt(s, i) != noEdge {
				here = jump
			}
			_, size := utf8.DecodeRuneInString(s[i:])
			here.end = i + size
			if traced {
				here.trail = &trail{Span{i, here.end}, here.trail}
			}
			if k == len(prefixes) {
				prefixes = append(prefixes, prefix{alignment{cost: math.MaxInt}, alignment{cost: math.MaxInt}})
			}
			if here.cost < prefixes[k].jump.cost {
				prefixes[k].jump = here
			}
			here.cost -= passed
			if here.cost <= prefixes[k].skip.cost {
				prefixes[k].skip = here
			}
		}
	}
	return prefixes[len(w.letters)-1].jump
}
