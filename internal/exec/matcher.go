package exec

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
	"github.com/winnow/winnow/source"
)

// A Matcher tests single rows against a condition. It is safe for concurrent use.
type Matcher struct {
	condition
	readsNow bool
	keys     jsontext.Keys
	benches  sync.Pool
}

// A bench is the working memory of one call.
type bench struct {
	row     row
	scanner scan.Scanner
}

// NewMatcher compiles a query of one where step.
func NewMatcher(q Query, given source.Format) (*Matcher, error) {
	format, err := checkFormat(given)
	if err != nil {
		return nil, err
	}
	if format.at != nil || format.SkipPrefix {
		return nil, errors.New("the options At and SkipPrefix are for streams, not single events")
	}
	m, c := new(Matcher), &compiler{halted: new(atomic.Bool)}
	m.condition = c.cond(q.Pipeline.Steps[0].Cond, layout{keys: &m.keys})
	if m.readsNow = c.readsNow; q.CheckRows {
		m.condition = m.within(q.RowType)
	}
	m.benches.New = func() any {
		b := &bench{scanner: scan.NewScanner(format.Options, &m.keys)}
		b.scanner.Shapes = new(scan.Shapes)
		return b
	}
	return m, nil
}

var singleRow = origin{input: &input{}}

// Match tests a decoded row.
func (m *Matcher) Match(row any) (bool, error) {
	v := semantics.Of(row)
	if v.Kind() != semantics.KindObject {
		return false, notAnObject(v).at(singleRow)
	}
	b := m.benches.Get().(*bench)
	b.row.value, b.row.notes = v, nil
	return m.decide(b)
}

// MatchJSON validates and tests a raw row.
func (m *Matcher) MatchJSON(event []byte) (bool, error) {
	b := m.benches.Get().(*bench)
	text, problem := b.scanner.One(jsontext.AsString(event))
	if problem != nil {
		m.benches.Put(b)
		return false, badText(problem).at(singleRow)
	}
	b.row.setRaw(text, b.scanner.Notes())
	return m.decide(b)
}

func (m *Matcher) decide(b *bench) (matched bool, err error) {
	if m.readsNow {
		b.row.now = time.Now()
	}
	outcome := m.holds(&b.row)
	if outcome == semantics.Bad {
		err = b.row.cause.explain().at(singleRow)
	}
	m.benches.Put(b)
	return outcome == semantics.True, err
}
