package exec

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A Matcher takes single rows through one where or tag step. It is safe for concurrent use.
type Matcher struct {
	cond     eval.Condition
	direct   *eval.Direct // nil unless it can stand for cond
	rules    *eval.Rules  // nil for a where step
	readsNow bool
	keys     jsontext.Keys
	tags     eval.TagList
	halted   atomic.Bool // never set
	states   sync.Pool
}

// A matchState is the working memory of one call.
type matchState struct {
	row     row.Row
	scanner scan.Scanner
	tagger  *eval.Tagger
}

// NewMatcher compiles a query of one where or tag step.
func NewMatcher(q Query, given source.Format) (*Matcher, error) {
	f, err := format.Check(given)
	if err != nil {
		return nil, err
	}
	if f.IsForStreams() {
		return nil, errors.New("the options At, SkipPrefix, KeepText, Logfmt, CRI and Docker are for streams, not single events")
	}
	m := &Matcher{cond: eval.Always}
	var c eval.Compiler
	if step, scope := q.Pipeline.Steps[0], (eval.Scope{Halted: &m.halted, Keys: &m.keys}); step.Cond != nil {
		m.cond, m.direct = c.Compile(step.Cond, scope), eval.NewDirect(step.Cond)
	} else {
		m.rules = c.Rules(step, scope, &m.tags)
	}
	m.readsNow = q.Pipeline.Steps[0].Needs()&expr.Now != 0
	if q.CheckRows {
		m.cond, m.direct = m.cond.Within(q.RowType), nil
	}
	m.states.New = func() any {
		s := &matchState{row: row.New(math.MaxInt64, &m.halted, time.Time{}), scanner: scan.NewScanner(f.Options, &m.keys)}
		s.row.Arena.Largest = f.MaxRowBytes
		s.scanner.Shapes = new(scan.Shapes)
		if m.rules != nil {
			s.tagger = m.rules.NewTagger()
		}
		return s
	}
	return m, nil
}

var singleRow = row.Origin{Input: row.Unnamed}

// Match tests a decoded row, and returns its tags if there are rules.
func (m *Matcher) Match(event any) (matched bool, tags []string, err error) {
	object, isMap := event.(map[string]any)
	v := semantics.Map(object) // which, unlike Of, takes no call
	if !isMap {
		v = semantics.Of(event)
	}
	if v.Kind() != semantics.KindObject {
		return false, nil, row.NotAnObject(v).At(singleRow)
	}
	if m.direct != nil {
		if outcome := m.direct.Holds(v); outcome != predicate.Bad {
			return outcome == predicate.True, nil, nil
		}
	}
	s := m.states.Get().(*matchState)
	s.row.Value, s.row.Offsets = v, nil
	return m.decide(s)
}

// MatchJSON is Match for a raw row, which it validates.
func (m *Matcher) MatchJSON(event []byte) (matched bool, tags []string, err error) {
	s := m.states.Get().(*matchState)
	text, problem := s.scanner.One(jsontext.AsString(event))
	if problem != nil {
		m.states.Put(s)
		return false, nil, row.BadText(problem).At(singleRow)
	}
	s.row.SetRaw(text, s.scanner.Offsets())
	return m.decide(s)
}

func (m *Matcher) decide(s *matchState) (matched bool, tags []string, err error) {
	if m.readsNow {
		s.row.Now = time.Now()
	}
	outcome := m.cond.Holds(&s.row)
	if outcome == predicate.Bad {
		err = s.row.Cause.Explain().At(singleRow)
	} else if s.tagger != nil {
		met, bad := s.tagger.Apply(&s.row)
		tags = m.rules.Names(met)
		if bad != nil {
			err = bad.At(singleRow)
		}
	}
	m.states.Put(s)
	return outcome == predicate.True, tags, err
}
