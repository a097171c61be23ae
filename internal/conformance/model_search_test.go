package conformance_test

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/sample"
)

func (m model) search(step sample.Step, rows iter.Seq[modelRow]) iter.Seq[modelRow] {
	return func(yield func(modelRow) bool) {
		var kept []modelRow
		for row := range rows {
			bad := slices.IndexFunc(step.Fields, func(w sample.Weighted) bool { return m.anyBad(m.on(row).items(w.Field, row.value)) })
			if bad >= 0 {
				yield(row.badAt(&step.Fields[bad].Field))
			} else if score, ok := m.on(row).score(step, row.value); ok {
				kept = append(kept, row.marked("$score", score))
			}
		}
		slices.SortStableFunc(kept, func(a, b modelRow) int { return cmp.Compare(b.marks["$score"].(float64), a.marks["$score"].(float64)) })
		slices.Values(kept)(yield)
	}
}

func (m model) score(step sample.Step, row any) (total float64, found bool) {
	type place struct {
		score     float64
		item, end int
	}
	var words []string
	last := place{item: -1}
	for _, word := range strings.Fields(step.Text) {
		if slices.ContainsFunc(words, func(other string) bool { return strings.EqualFold(word, other) }) {
			continue
		}
		words = append(words, word)
		best, item := place{}, 0
		for _, w := range step.Fields {
			for _, v := range m.items(w.Field, row) {
				text, _ := v.(string)
				if score, end := m.fit([]rune(word), []rune(sample.EscapeStrays(text))); float64(score*w.Weight) > best.score {
					best = place{float64(score * w.Weight), item, end}
				}
				item++
			}
		}
		if best.score == 0 {
			return 0, false
		}
		if best.item == last.item && best.end < last.end {
			best.score = float64(best.score * 0.95)
		}
		total, last = total+best.score, best
	}
	return total / float64(max(len(words), 1)), true
}

// fit tries every place for the letters of a word. The score is 0 if there is none.
func (m model) fit(word, text []rune) (score float64, end int) {
	bytesUpTo := func(n int) int { return len(sample.RestoreStrays(string(text[:n])).(string)) }
	tier, cost, start, length := -1, 0, 0, len(word)
	consider := func(t, c, from, to int) {
		if cmp.Or(t-tier, cost-c, end-to) > 0 {
			if tier, cost, end = t, c, to; t > 0 {
				start, length = bytesUpTo(from), bytesUpTo(to)-bytesUpTo(from)
			}
		}
	}
	for from := range text {
		atWord, atPart := m.edge(text, from)
		to := from + len(word)
		if to > len(text) || !strings.EqualFold(string(word), string(text[from:to])) {
			continue
		}
		switch endsWord, _ := m.edge(text, to); {
		case len(word) == len(text):
			consider(4, 0, from, to)
		case atWord && endsWord:
			consider(3, 0, from, to)
		case atWord:
			consider(2, 0, from, to)
		case atPart:
			consider(1, 0, from, to)
		default:
			consider(1, 2, from, to)
		}
	}
	for at, c := range m.scatterings(word, text) {
		if c < math.MaxInt32 {
			consider(0, c, 0, at+1)
		}
	}
	if tier < 0 {
		return 0, 0
	}
	return (float64(tier) + 1/(float64(cost)+2-float64(length)/float64(bytesUpTo(len(text))+start))) / 5, end
}

// scatterings returns the least cost of a word whose last letter is at each place.
func (m model) scatterings(word, text []rune) (costs []int) {
	var before []int
	if len(word) > 1 {
		before = m.scatterings(word[:len(word)-1], text)
	}
	for at, r := range text {
		_, atPart := m.edge(text, at)
		cost := math.MaxInt32
		switch {
		case !strings.EqualFold(string(r), string(word[len(word)-1])):
		case len(word) == 1 && atPart:
			cost = 0
		case len(word) == 1:
			cost = 2
		default:
			for from, sofar := range before[:at] {
				skipped := at - from - 1
				if atPart {
					skipped = min(skipped, 2)
				}
				if sofar < math.MaxInt32 {
					cost = min(cost, sofar+skipped)
				}
			}
		}
		costs = append(costs, cost)
	}
	return costs
}

// edge reports whether a word, and whether a part of one, begins or ends before text[i].
func (model) edge(text []rune, i int) (ofWord, ofPart bool) {
	inWord := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	if i == 0 || i == len(text) || !inWord(text[i-1]) || !inWord(text[i]) {
		return true, true
	}
	endsAcronym := unicode.IsUpper(text[i-1]) && i+1 < len(text) && unicode.IsLower(text[i+1])
	return false, (unicode.IsLower(text[i-1]) || endsAcronym) && unicode.IsUpper(text[i]) || unicode.IsDigit(text[i-1]) != unicode.IsDigit(text[i])
}
