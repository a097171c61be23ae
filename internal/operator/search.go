package operator

import (
	"math"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/fuzzy"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() { define(plan.Search{}, definition{compile: compileOrdering, newKeyer: newSearchKeyer}) }

// search is a sort whose key is a score, which not every row has.
type search struct {
	fuzzy.Search
	fields  []eval.Getter
	weights []plan.Weighted
	locates bool

	// Over an index, a score is worked out once for each combination of strings.
	combinations column.Combinations
	scores       []atomic.Uint64 // 0 until known, noScore, or else noScore+1 more than its bits
}

const noScore = 1

func newSearchKeyer(c *Compiler, n *optimize.Node, scope eval.Scope) func() Keyer {
	step := n.Plan.Operation.(plan.Search)
	s := &search{Search: fuzzy.NewSearch(step.Text), fields: eval.NewGetters(n.Fields, scope), weights: step.Fields, locates: c.Locates}
	if readsColumns(scope) {
		if combinations, ok := eval.Combine(s.fields); ok {
			s.combinations = combinations
			s.scores = make([]atomic.Uint64, combinations.Len)
		}
	}
	return func() Keyer {
		return &searcher{search: s, texts: mem.Padded[fuzzy.Text](0), places: mem.Padded[place](0)}
	}
}

// A searcher is the working memory of a search on one goroutine.
type searcher struct {
	*search
	texts  []fuzzy.Text // of the row at hand
	places []place      // of texts
	score  float64

	_ mem.Padding
}

type place struct{ field, item int }

func (s *searcher) AppendKey(r *row.Row, keys []byte) (_ []byte, kept bool, _ error) {
	s.texts, s.places = s.texts[:0], s.places[:0]
	for i := range s.fields {
		if v, many := s.fields[i].Get(r); v.IsScalar() {
			s.add(v, place{field: i})
		} else if err := s.addItems(r, i, field.Result{Value: v, Many: many}); err != nil {
			return nil, false, err
		}
	}
	s.score, kept = s.scoreOf(r)
	if kept {
		keys = semantics.Order{Descending: true}.AppendKey(keys, semantics.Float(s.score))
	}
	return keys, kept, r.Afford(0, row.OverInRow) // the search may have been cut short
}

func (s *searcher) scoreOf(r *row.Row) (score float64, found bool) {
	if s.scores == nil {
		return s.Score(s.texts, r.Arena.Stop)
	}
	known := &s.scores[s.combinations.Of(r.Position())]
	if bits := known.Load(); bits != 0 {
		return math.Float64frombits(bits - noScore - 1), bits != noScore
	}
	score, found = s.Score(s.texts, r.Arena.Stop)
	if found {
		known.Store(math.Float64bits(score) + noScore + 1)
	} else {
		known.Store(noScore)
	}
	return score, found
}

func (s *searcher) add(v semantics.Value, at place) {
	if v.Kind() == semantics.KindString {
		s.texts = append(s.texts, fuzzy.Text{String: v.Str(), Weight: s.weights[at.field].Weight})
		s.places = append(s.places, at)
	}
}

func (s *searcher) addItems(r *row.Row, i int, result field.Result) error {
	at := place{field: i}
	for v := range result.Items {
		if v.Fault() != nil {
			return row.BadField(s.fields[i].Expr, v.Fault())
		}
		s.add(v, at)
		at.item++
		if err := r.Afford(len(s.texts)*(mem.SizeOf[fuzzy.Text]()+mem.SizeOf[place]()), row.OverInRow); err != nil {
			return err
		}
	}
	return nil
}

func (s *searcher) Taken(r *row.Row) {
	r.Marks = r.Marks.Copy()
	r.Marks.Score, r.Marks.Matches = s.score, nil
	if !s.locates {
		return
	}
	for i, spans := range s.Spans(s.texts, r.Arena.Stop) {
		if at := s.places[i]; len(spans) > 0 {
			match := row.Match{Field: s.fields[at.field].Expr.String(), Item: at.item, Text: strings.Clone(s.texts[i].String), Spans: spans}
			r.Marks.Matches = append(r.Marks.Matches, match)
		}
	}
}
