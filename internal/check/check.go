// Package check refuses a plan that can never work, and resolves one that can
// into parsed fields and bound tests, ready for the executor.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Pipeline is a list of checked steps. It never changes, so it may be shared.
type Pipeline struct {
	Steps []*Step
	// Columns names the keys of the rows that come out, once a step has reshaped them.
	Columns []string
	// IsText counts the patterns of rules towards those of the query, as befits a stranger's text.
	IsText bool

	score, tags markState
	selected    *Step          // the latest select, unless there is a stats after it
	weights     map[string]int // of the columns
	rowWeight   int
	claimed     *atomic.Int64 // how much of the array behind Steps is in use
	spent       budget

	allowed    *field.AllowList // applies to the field at hand
	reshapedBy *field.AllowList // of the latest untrusted select or stats
	onlyText   *field.AllowList // of all the steps, if they are from one untrusted text
}

// A Step is a plan.Step, resolved.
type Step struct {
	Plan       plan.Step
	Cond       *Cond
	Rules      []*Cond        // of Plan.Rules
	Fields     []*field.Field // of the sort key, or of Plan.Columns or Plan.Fields
	Aggregates []Aggregate
	Names      []string // of the columns that select or stats makes
	After      *Step    // of those two, the select that made their rows, if one did
	// Guarded is set if the step has untrusted text that must not read the rows that earlier steps drop.
	Guarded bool
}

// Reshapes reports whether the step makes new rows.
func (s *Step) Reshapes() bool { return s.Plan.Kind == plan.Select || s.Plan.Kind == plan.Stats }

// Reads returns the fields of the step, those of a condition aside.
func (s *Step) Reads() []*field.Field {
	fields := slices.Clip(s.Fields)
	for _, a := range s.Aggregates {
		if a.Of != nil {
			fields = append(fields, a.Of)
		}
	}
	return fields
}

// Conds returns the step's condition, or those of its rules.
func (s *Step) Conds() []*Cond {
	if s.Cond != nil {
		return []*Cond{s.Cond}
	}
	return s.Rules
}

// An Aggregate is an aggregate.Spec with its field, which count() does not have.
type Aggregate struct {
	aggregate.Spec
	Of *field.Field
}

// Add returns the pipeline with more steps, which must not change
// afterwards. With an error, it has those before the one that is wrong.
func (p Pipeline) Add(steps ...plan.Step) (Pipeline, error) {
	// The first pipeline to claim the room after its steps takes it, so a chain of calls costs linear time.
	if have, want := len(p.Steps), len(p.Steps)+len(steps); want > cap(p.Steps) || p.claimed == nil || !p.claimed.CompareAndSwap(int64(have), int64(want)) {
		p.Steps, p.claimed = append(make([]*Step, 0, 2*want+2), p.Steps...), new(atomic.Int64)
		p.claimed.Store(int64(want))
	}
	for _, step := range steps {
		checked := &Step{Plan: step}
		p.allow(step.Allowed)
		err := p.resolve(checked)
		p.allow(nil)
		if err != nil {
			if step.Kind != plan.Where && step.Kind != plan.Tag { // these name their own test or rule
				err = at(step, err)
			}
			return p, err
		}
		p.guardStep(checked)
		p.Steps = append(p.Steps, checked)
	}
	return p, nil
}

// at puts the text of the part of a query that is wrong before its error.
func at(part fmt.Stringer, err error) error {
	if _, located := errors.AsType[*syntax.Error](err); located || errors.Is(err, errTooLong) || errors.Is(err, errNotAllowed) {
		return err
	}
	return fmt.Errorf("%s: %w", syntax.Brief(strings.TrimSpace(part.String()), 80), err)
}

func (p *Pipeline) resolve(s *Step) (err error) {
	if s.Plan.Kind != plan.Where {
		p.spent.conditionPatterns = 0
	}
	if err := p.spent.write(min(len(p.Steps), 1)); err != nil {
		return err
	}
	switch s.Plan.Kind {
	case plan.Where:
		s.Cond, err = p.cond(s.Plan.Cond, 0, true)
		return err
	case plan.Sort:
		f, err := p.field(s.Plan.Key, true)
		s.Fields = []*field.Field{f}
		return err
	case plan.Limit, plan.Offset:
		if s.Plan.Count < 0 {
			return errors.New("the count cannot be negative")
		}
		return nil
	case plan.Select, plan.Distinct, plan.Stats:
		return p.resolveColumns(s)
	case plan.Search:
		return p.resolveSearch(s)
	case plan.Tag:
		return p.resolveTag(s)
	}
	return errors.New("unknown kind of step")
}

func (p *Pipeline) field(key string, atRow bool) (*field.Field, error) {
	f, err := p.parse(key, atRow)
	if err != nil {
		return nil, err
	}
	return p.admit(f, atRow)
}

func (p *Pipeline) parse(key string, atRow bool) (*field.Field, error) {
	f, err := field.Parse(key)
	if err == nil {
		err = p.spent.write(f.LeastLength())
	}
	if err != nil || !atRow {
		return f, err
	}
	return p.marked(f), nil
}

// admit refuses a field that is hidden, or that starts at the row and fits none of the known columns.
func (p *Pipeline) admit(f *field.Field, atRow bool) (*field.Field, error) {
	f, err := p.restrict(f)
	if err != nil || !atRow || p.weight(f) > 0 {
		return f, err
	}
	return nil, fmt.Errorf("no column can give %s, which an earlier step selected away: the columns here are %s", syntax.Brief(f.Path.String(), 80), syntax.Brief(fmt.Sprintf("%q", p.Columns), 200))
}

// Keys resolves the fields by which rows are grouped.
func (p Pipeline) Keys(columns []plan.Column) ([]*field.Field, error) { return p.keys(columns) }

func (p *Pipeline) keys(columns []plan.Column) ([]*field.Field, error) {
	fields := make([]*field.Field, len(columns))
	for i, c := range columns {
		var err error
		p.spent.length += 1 + len(c.Name)
		if fields[i], err = p.field(c.Key, true); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (p *Pipeline) resolveColumns(s *Step) (err error) {
	switch kind := s.Plan.Kind; {
	case kind == plan.Stats && len(s.Plan.Aggregates) == 0:
		return errors.New("it needs an aggregate")
	case kind != plan.Stats && len(s.Plan.Columns) == 0:
		return errors.New("it needs a field")
	}
	if s.Fields, err = p.keys(s.Plan.Columns); err != nil {
		return err
	}
	s.Names = make([]string, 0, len(s.Plan.Columns)+len(s.Plan.Aggregates))
	for i, c := range s.Plan.Columns {
		name, ok := s.Fields[i].Name()
		switch {
		case s.Plan.Kind == plan.Distinct && c.Name != "":
			return errors.New("it makes no columns, so it takes no names")
		case c.Name != "":
			name = c.Name
		case !ok && s.Plan.Kind != plan.Distinct:
			return fmt.Errorf("the column %.80s needs a name: write %.80[1]s as NAME", s.Fields[i])
		}
		s.Names = append(s.Names, name)
	}
	if s.Plan.Kind == plan.Distinct {
		return nil
	}
	for _, spec := range s.Plan.Aggregates {
		a, err := p.aggregate(spec)
		if err != nil {
			return err
		}
		s.Aggregates, s.Names = append(s.Aggregates, a), append(s.Names, a.name())
	}
	return p.reshape(s)
}

func (p *Pipeline) reshape(s *Step) error {
	weights, total := make(map[string]int, len(s.Names)), 0
	p.spent.columns += len(s.Names)
	for i, name := range s.Names {
		if weights[name] > 0 {
			return fmt.Errorf(`two columns are named %.80q: rename one with "as"`, name)
		}
		if weights[name] = 1; i < len(s.Fields) {
			weights[name] = p.weight(s.Fields[i])
		}
		if total += weights[name]; total > p.spent.columns+maxCopies {
			return fmt.Errorf("each row would hold over %d more copies of values than the query has columns", maxCopies)
		}
	}
	p.Columns, p.weights, p.rowWeight = s.Names, weights, total
	p.reshapedBy = cmp.Or(s.Plan.Allowed, p.reshapedBy)
	p.score, p.tags = min(p.score, carried), min(p.tags, carried)
	s.After, p.selected = p.selected, s
	if s.Plan.Kind == plan.Stats {
		p.score, p.tags, p.selected = unmarked, unmarked, nil
	}
	return nil
}

func (p *Pipeline) aggregate(spec aggregate.Spec) (a Aggregate, err error) {
	a.Spec = spec
	if err = cmp.Or(spec.Validate(), p.spent.write(len(spec.Func)+len(spec.Name))); err == nil && spec.Field != "" {
		a.Of, err = p.field(spec.Field, true)
	}
	return a, err
}

func (a Aggregate) name() string {
	if a.Name != "" {
		return a.Name
	}
	name := string(a.Func)
	if a.Func == aggregate.FuncPercentile {
		name = "p" + syntax.FormatNumber(semantics.Float(a.Percent))
	}
	if a.Of != nil {
		if of, ok := a.Of.Name(); ok {
			name += "_" + of
		}
	}
	return name
}
