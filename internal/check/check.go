// Package check refuses a plan that can never work, and binds one that can: it resolves each
// path against the columns, the marks and Allow, and each test against its operands.
//
// It knows a step only by its properties and its inputs, so every kind of step gets the same checks.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/expr"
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
	// IsChanged is set once a step has made new rows, or changed their fields.
	IsChanged bool
	// IsText counts the patterns of rules towards those of the query, as befits a stranger's text.
	IsText bool
	// HasView is set once a step has hidden some paths.
	HasView bool

	score, tags markState
	isMerged    bool             // the rows are groups, which come from no one place
	madeBy      *Step            // the latest step to make or change the rows, unless there is a stats after it
	fields      map[string]known // the columns, and other keys that a step has written
	spellings   *spelledColumns  // of the latest stats, unless there is a select after it
	rowWeight   int
	claimed     *atomic.Int64 // how much of the array behind Steps is in use
	spent       budget
	rulePaths   map[string]*expr.Expr // that the rules of the step at hand share, if it has many
	inStats     bool                  // the expression at hand is a column of stats, outside its aggregates

	allowed     *field.AllowList // applies to the field at hand
	isUntrusted bool             // that field is in untrusted text, even if it may read anything there
	hostAllowed *field.AllowList // of that text, whatever the text has made since
	widened     widening         // of the latest untrusted text that has written a field
	reshapedBy  *field.AllowList // of the latest untrusted select or stats
	taggedBy    *field.AllowList // of the latest tag step
	onlyText    *field.AllowList // of all the steps, if they are from one untrusted text

	view        *field.AllowList // of the latest expose step, until a step makes new rows
	visible     *field.AllowList // what the view has of the row or item at hand, or nil for all of it
	readsTheWay bool             // the step at hand enters items of which the view has only a part
	dropsRows   bool             // some step so far may
}

// Add returns the pipeline with more steps, which must not change
// afterwards. With an error, it has those before the one that is wrong.
func (p Pipeline) Add(steps ...plan.Step) (Pipeline, error) {
	p.claim(len(steps))
	for _, step := range steps {
		checked, derived, err := p.step(step)
		p.visible, p.readsTheWay = p.view, false
		p.allow(nil)
		p.rulePaths = nil
		if err != nil {
			return p, err
		}
		p.guardStep(checked)
		p.dropsRows = p.dropsRows || checked.Cardinality != plan.KeepsRows
		p.Steps = append(p.Steps, checked)
		if derived != nil {
			p.Steps = append(slices.Clip(p.Steps), derived)
			p.claimed = nil
		}
	}
	return p, nil
}

// claim makes room for more steps. Queries branch, so only the first pipeline to claim the
// room after its steps may use it. The others copy, and a chain of calls still costs linear time.
func (p *Pipeline) claim(more int) {
	have, want := len(p.Steps), len(p.Steps)+more
	if want > cap(p.Steps) || p.claimed == nil || !p.claimed.CompareAndSwap(int64(have), int64(want)) {
		p.Steps = append(make([]*Step, 0, 2*want+2), p.Steps...)
		p.claimed = new(atomic.Int64)
		p.claimed.Store(int64(want))
	}
}

// WithKeys returns the pipeline with a last step that only groups, to be checked and not run.
func (p Pipeline) WithKeys(keys []plan.Column) (Pipeline, error) {
	step := plan.Step{Operation: plan.Stats{By: keys}}
	s := &Step{Plan: step, Properties: step.Properties()}
	s.Output = plan.SameFields
	for _, in := range step.Inputs() {
		if err := p.bindField(s, in); err != nil {
			return p, err
		}
	}
	p.Steps = append(slices.Clip(p.Steps), s)
	return p, nil
}

func (p *Pipeline) step(step plan.Step) (s, derived *Step, err error) {
	if !step.HasOperation() {
		return nil, nil, step.Validate()
	}
	inputs, hasConds := step.Inputs(), false
	for _, in := range inputs {
		if in.Role == plan.Filter || in.Role == plan.TagRule {
			hasConds = true
		} else if err := checkField(in.Expr); err != nil {
			return nil, nil, err
		}
	}
	s = &Step{Plan: step, Properties: step.Properties()}
	err = p.bind(s, inputs)
	if err == nil && needsSelect(inputs) {
		derived, err = p.deriveSelect(s, inputs)
	}
	if err != nil && !hasConds && s.Output != plan.AddsTags { // a condition names its own test or rule
		return nil, nil, in(step, err)
	}
	if s.Cardinality == plan.MergesRows {
		p.spellColumns(inputs)
	}
	return s, derived, err
}

// in puts the text of the part of a query that is wrong before its error.
func in(part fmt.Stringer, err error) error {
	if errors.Is(err, errTooLong) || errors.Is(err, errNotAllowed) {
		return err
	}
	return fmt.Errorf("%s: %w", syntax.Brief(strings.TrimSpace(part.String()), 80), err)
}

func (p *Pipeline) bind(s *Step, inputs []plan.Input) error {
	p.allow(s.Plan.Allowed)
	if len(inputs) == 0 || inputs[0].Role != plan.Filter { // consecutive filters are one condition
		p.spent.conditionPatterns = 0
	}
	if err := cmp.Or(p.spent.write(min(len(p.Steps), 1)), s.Plan.Validate(), p.admitMarks(s)); err != nil {
		return err
	}
	if s.Output == plan.AddsTags && len(inputs) > 1 { // there may be many thousands
		p.rulePaths = map[string]*expr.Expr{}
		s.Rules, s.Tags = slices.Grow(s.Rules, len(inputs)), slices.Grow(s.Tags, len(inputs))
	}
	var aggregates map[string]bool
	if needsSelect(inputs) {
		aggregates = map[string]bool{}
	}
	for i := range inputs {
		if err := p.bindInput(s, inputs[i:], aggregates); err != nil {
			return err
		}
	}
	s.readsTheWay = p.readsTheWay
	p.addMarks(s)
	switch s.Output {
	case plan.NewFields:
		return p.reshape(s)
	case plan.ChangesFields:
		return p.change(s)
	}
	return nil
}

// bindInput binds the first of some inputs.
func (p *Pipeline) bindInput(s *Step, inputs []plan.Input, aggregates map[string]bool) (err error) {
	in := inputs[0]
	switch in.Role {
	case plan.Filter:
		s.Cond, err = p.stepCond(s, in.Expr)
		return err
	case plan.TagRule:
		return p.bindRule(s, in)
	case plan.Aggregated:
		return p.bindAggregated(s, in, aggregates)
	case plan.Constant:
		return p.spent.writeOperand(semantics.Of(in.Expr.(plan.Literal).Value), syntax.MaxDepth)
	case plan.Opened:
		return p.bindOpened(s, in.Expr.(plan.Path))
	case plan.Kept, plan.Dropped:
		return p.bindRemoved(s, in)
	case plan.Exposed:
		return p.bindExposed(s, in.Expr.(plan.Path))
	case plan.Target:
		return p.bindTarget(s, in.Expr.(plan.Path))
	case plan.TableKey:
		return p.bindTable(s, in.Expr.(plan.Path), inputs[1].Expr.(plan.Param))
	case plan.Table:
		return nil
	}
	return p.bindField(s, in)
}

func (p *Pipeline) bindField(s *Step, in plan.Input) error {
	p.spent.length += min(len(s.Fields), 1) + len(in.Name)
	bind := p.field
	if in.Role == plan.Assigned || in.Role == plan.Selected && in.Name != "" {
		bind = p.value
	} else if in.Role == plan.GroupKey && s.Reshapes() {
		bind = func(written plan.Expr, _ place) (*expr.Expr, error) { return p.key(s, written) }
	}
	f, err := bind(in.Expr, place{})
	if err != nil {
		return err
	}
	if kind, known := f.Gives(); in.Role == plan.Searched && known && kind != semantics.KindString {
		return fmt.Errorf("it reads strings, and %.80s gives %s", f, expr.WithArticle(kind))
	}
	if err := refuseWrittenArray(in.Expr); err != nil {
		return err
	}
	s.add(f, in.Role)
	if s.Reshapes() {
		return s.addColumn(in.Name, f)
	}
	return nil
}
