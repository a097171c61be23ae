package exec

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A Matcher takes single rows through one where or tag step. It is safe for concurrent use.
type Matcher struct {
	condition
	rules    *ruleSet // nil for a where step
	readsNow bool
	keys     jsontext.Keys
	benches  sync.Pool
}

// A bench is the working memory of one call.
type bench struct {
	row     row
	scanner scan.Scanner
	tagger  *tagger
}

// NewMatcher compiles a query of one where or tag step.
func NewMatcher(q Query, given source.Format) (*Matcher, error) {
	format, err := checkFormat(given)
	if err != nil {
		return nil, err
	}
	if format.at != nil || format.SkipPrefix {
		return nil, errors.New("the options At and SkipPrefix are for streams, not single events")
	}
	m, c := &Matcher{condition: anyRow}, &compiler{halted: new(atomic.Bool)}
	if step, rows := q.Pipeline.Steps[0], (layout{keys: &m.keys}); step.Cond != nil {
		m.condition = c.cond(step.Cond, rows)
	} else {
		m.rules = c.rules(step, rows, new(tagList))
	}
	if m.readsNow = c.readsNow; q.CheckRows {
		m.condition = m.within(q.RowType)
	}
	m.benches.New = func() any {
		b := &bench{scanner: scan.NewScanner(format.Options, &m.keys)}
		if b.scanner.Shapes, b.row.scratch.Stop = new(scan.Shapes), c.halted; m.rules != nil {
			b.tagger = m.rules.newTagger()
		}
		return b
	}
	return m, nil
}

var singleRow = origin{input: &input{}}

// Match tests a decoded row, and returns its tags if there are rules.
func (m *Matcher) Match(row any) (matched bool, tags []string, err error) {
	v := semantics.Of(row)
	if v.Kind() != semantics.KindObject {
		return false, nil, notAnObject(v).at(singleRow)
	}
	b := m.benches.Get().(*bench)
	b.row.value, b.row.notes = v, nil
	return m.decide(b)
}

// MatchJSON is Match for a raw row, which it validates.
func (m *Matcher) MatchJSON(event []byte) (matched bool, tags []string, err error) {
	b := m.benches.Get().(*bench)
	text, problem := b.scanner.One(jsontext.AsString(event))
	if problem != nil {
		m.benches.Put(b)
		return false, nil, badText(problem).at(singleRow)
	}
	b.row.setRaw(text, b.scanner.Offsets())
	return m.decide(b)
}

func (m *Matcher) decide(b *bench) (matched bool, tags []string, err error) {
	if m.readsNow {
		b.row.now = time.Now()
	}
	outcome := m.holds(&b.row)
	if outcome == predicate.Bad {
		err = b.row.cause.explain().at(singleRow)
	} else if b.tagger != nil {
		met, bad := b.tagger.apply(&b.row)
		if tags = m.rules.names(met); bad != nil {
			err = bad.at(singleRow)
		}
	}
	m.benches.Put(b)
	return outcome == predicate.True, tags, err
}
