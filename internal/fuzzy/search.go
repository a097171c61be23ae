// Package fuzzy scores strings by how well they hold the words of a search, and says where the words lie.
package fuzzy

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/casefold"
)

// A Search scores strings by how well they hold the words of a text. It is safe for concurrent use.
type Search struct{ words []word }

// NewSearch splits text at white space. A word that is repeated counts once.
func NewSearch(text string) Search {
	var s Search
	seen := map[string]bool{}
	for folded := range strings.FieldsSeq(string(casefold.Append(nil, text))) {
		if !seen[folded] {
			seen[folded] = true
			s.words = append(s.words, newWord(folded))
		}
	}
	return s
}

// A Text is a string to be searched.
type Text struct {
	String string
	Weight float64
}

// A Span is a stretch of a string, in bytes.
type Span struct{ Start, End int }

// outOfOrder scales down the score of a word that is found before the word that was typed ahead of it.
const outOfOrder = 0.95

// Score reports whether every word is a subsequence of some text, ignoring
// case. The score is the mean over the words of each one's best weighted fit.
// Once stop is set, the outcome means nothing.
func (s Search) Score(texts []Text, stop *atomic.Bool) (score float64, found bool) {
	lastText, lastEnd := -1, 0
	for i := range s.words {
		text, best := s.words[i].bestFit(texts, stop)
		if text < 0 {
			return 0, false
		}
		if text == lastText && best.End < lastEnd {
			best.score = float64(best.score * outOfOrder) // the conversion forbids fused arithmetic
		}
		score += best.score
		lastText, lastEnd = text, best.End
	}
	return score / float64(max(len(s.words), 1)), true
}

// Spans returns, for each text, the letters that Score counted, in order and with neighbours joined.
func (s Search) Spans(texts []Text, stop *atomic.Bool) [][]Span {
	spans := make([][]Span, len(texts))
	for i := range s.words {
		w := &s.words[i]
		switch text, best := w.bestFit(texts, stop); {
		case text < 0:
		case best.tier == scattered:
			for at := w.align(texts[text].String, true, stop).trail; at != nil; at = at.before {
				spans[text] = append(spans[text], at.Span)
			}
		default:
			spans[text] = append(spans[text], best.Span)
		}
	}
	for i := range spans {
		spans[i] = joined(spans[i])
	}
	return spans
}

func joined(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	whole := spans[:0]
	for _, s := range spans {
		if last := len(whole) - 1; last >= 0 && s.Start <= whole[last].End {
			whole[last].End = max(whole[last].End, s.End)
		} else {
			whole = append(whole, s)
		}
	}
	return whole
}

// bestFit returns the first text in which w fits best, or -1 if it is in none.
func (w *word) bestFit(texts []Text, stop *atomic.Bool) (text int, best fit) {
	text = -1
	for i := 0; i < len(texts) && !stop.Load(); i++ {
		if f, ok := w.fit(texts[i].String, stop); ok {
			f.score = float64(f.score * texts[i].Weight)
			if text < 0 || f.score > best.score {
				text, best = i, f
			}
		}
	}
	return text, best
}
