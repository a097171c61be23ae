package exec

import (
	"math"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/fuzzy"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// search is the search step: a sort whose key is a score, which not every row has.
type search struct {
	fuzzy.Search
	fields  []getter
	weights []plan.Weighted
	locates bool

	// Over an index, a score is worked out once for each combination of strings.
	combinations column.Combinations
	scores       []atomic.Uint64 // 0 until known, noScore, or else noScore+1 more than its bits
}

const noScore = 1

func newSearch(step *check.Step, rows layout, locates bool) *search {
	s := &search{Search: fuzzy.NewSearch(step.Plan.Operation.(plan.Search).Text), fields: newGetters(step.Fields, rows), weights: step.Plan.Operation.(plan.Search).Fields, locates: locates}
	if combinations, ok := combine(s.fields); ok && rows.inBulk {
		s.combinations, s.scores = combinations, make([]atomic.Uint64, combinations.Len)
	}
	return s
}

// A searcher is the working memory of a search on one goroutine.
type searcher struct {
	*search
	texts  []fuzzy.Text // of the row at hand
	places []place      // of texts
	score  float64
	_      padding
}

type place struct{ field, item int }

func (s *search) newKeyer() keyer {
	return &searcher{search: s, texts: private[fuzzy.Text](0), places: private[place](0)}
}

func (s *searcher) appendKey(r *row, keys []byte) (_ []byte, kept bool, _ error) {
	s.texts, s.places = s.texts[:0], s.places[:0]
	for i := range s.fields {
		if v, many := s.fields[i].get(r); v.IsScalar() {
			s.add(v, place{field: i})
		} else if err := s.addItems(r, i, field.Result{Value: v, Many: many}); err != nil {
			return nil, false, err
		}
	}
	if s.score, kept = s.scoreOf(r); kept {
		keys = semantics.Order{Descending: true}.AppendKey(keys, semantics.Float(s.score))
	}
	return keys, kept, r.afford(0, overInRow) // the search may have been cut short
}

func (s *searcher) scoreOf(r *row) (score float64, found bool) {
	if s.scores == nil {
		return s.Score(s.texts, r.scratch.Stop)
	}
	known := &s.scores[s.combinations.Of(r.position())]
	if bits := known.Load(); bits != 0 {
		return math.Float64frombits(bits - noScore - 1), bits != noScore
	}
	if score, found = s.Score(s.texts, r.scratch.Stop); found {
		known.Store(math.Float64bits(score) + noScore + 1)
	} else {
		known.Store(noScore)
	}
	return score, found
}

func (s *searcher) add(v semantics.Value, at place) {
	if v.Kind() == semantics.KindString {
		s.texts, s.places = append(s.texts, fuzzy.Text{String: v.Str(), Weight: s.weights[at.field].Weight}), append(s.places, at)
	}
}

func (s *searcher) addItems(r *row, i int, result field.Result) error {
	at := place{field: i}
	for v := range result.Items {
		if v.Fault() != nil {
			return badField(s.fields[i].Expr, v.Fault())
		}
		s.add(v, at)
		at.item++
		if err := r.afford(len(s.texts)*int(unsafe.Sizeof(fuzzy.Text{})+unsafe.Sizeof(at)), overInRow); err != nil {
			return err
		}
	}
	return nil
}

func (s *searcher) taken(r *row) {
	r.marks = copyOf(r.marks)
	if r.marks.score, r.marks.matches = s.score, nil; !s.locates {
		return
	}
	for i, spans := range s.Spans(s.texts, r.scratch.Stop) {
		if at := s.places[i]; len(spans) > 0 {
			r.marks.matches = append(r.marks.matches, Match{s.fields[at.field].String(), at.item, strings.Clone(s.texts[i].String), spans})
		}
	}
}
