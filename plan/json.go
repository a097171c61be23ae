package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// formatVersion numbers the stored form. Every later release must read every earlier one.
const formatVersion = 1

type storedPlan struct {
	Version int    `json:"version"`
	Steps   []Step `json:"steps"`
}

type storedStep struct {
	Kind Kind `json:"kind"`
	storedCond
	Direction  string       `json:"direction,omitempty"`
	Nulls      string       `json:"nulls,omitempty"`
	Count      *int         `json:"count,omitempty"`
	Aggregates []string     `json:"aggregates,omitempty"`
	Text       *string      `json:"text,omitempty"`
	Keys       []string     `json:"keys,omitempty"`
	Rules      []storedRule `json:"rules,omitzero"`
}

type storedRule struct {
	Tag string `json:"tag"`
	storedCond
}

type storedCond struct {
	Key        string          `json:"key,omitempty"`
	Op         Op              `json:"op,omitempty"`
	Value      json.RawMessage `json:"value,omitempty"`
	Expr       string          `json:"expr,omitempty"` // as in a query: a value that JSON cannot hold
	IgnoreCase bool            `json:"ignorecase,omitempty"`
	Conds      []storedCond    `json:"conds,omitempty"`
	Predicate  bool            `json:"predicate,omitempty"`
}

// marshal leaves < and > as they are, for an encoder that wants them so.
func marshal[T any](stored T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(stored)
	return bytes.TrimSpace(text.Bytes()), err
}

// checkSize refuses, before any work on it, what no query within the limit on length is stored as.
func checkSize(data []byte) error {
	const mostBytes, mostCommas = 32 * syntax.MaxLength, 2 * syntax.MaxLength
	if len(data) > mostBytes || bytes.Count(data, []byte(",")) > mostCommas {
		return fmt.Errorf("it is too large: it has over %d bytes or %d values, which no query of %d bytes needs", mostBytes, mostCommas, syntax.MaxLength)
	}
	return nil
}

// unmarshal refuses unknown keys, since a misspelled one would change the query unseen.
func unmarshal[T any](data []byte, stored *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return brief(decoder.Decode(stored))
}

// brief cuts short an error of encoding/json, which repeats a key or a numeral whole.
func brief(err error) error {
	if _, ours := errors.AsType[*SyntaxError](err); err == nil || ours || len(err.Error()) <= 400 {
		return err
	}
	return errors.New(syntax.Brief(err.Error(), 400))
}

// MarshalJSON writes the stored form, unless it has so many rules that it could not be read back.
func (p Plan) MarshalJSON() ([]byte, error) {
	data, err := marshal(storedPlan{formatVersion, append([]Step{}, p...)})
	if err == nil {
		err = checkSize(data)
	}
	return data, err
}

// UnmarshalJSON reads the stored form, or a bare array of steps.
func (p *Plan) UnmarshalJSON(data []byte) error {
	if err := checkSize(data); err != nil {
		return fmt.Errorf("stored plan: %w", err)
	}
	var stored storedPlan
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		data = fmt.Appendf(nil, `{"version":%d,"steps":%s}`, formatVersion, data)
	}
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return fmt.Errorf("stored plan: %w", brief(err))
	}
	if header.Version != formatVersion {
		return fmt.Errorf(`stored plan: "version" is %d, and this release reads version %d`, header.Version, formatVersion)
	}
	if err := unmarshal(data, &stored); err != nil {
		return fmt.Errorf("stored plan: %w", err)
	}
	if stored.Steps == nil {
		return errors.New(`stored plan: "steps" is missing`)
	}
	*p = append(Plan(nil), stored.Steps...)
	return nil
}

// MarshalJSON writes one entry of a stored plan.
func (s Step) MarshalJSON() ([]byte, error) { return marshal(s.store()) }

func (s Step) store() storedStep {
	stored := storedStep{Kind: s.Kind}
	switch s.Kind {
	case Where:
		stored.storedCond = s.Cond.store()
	case Sort:
		if stored.Key, stored.Direction = field.Canonical(s.Key), "asc"; s.Order.Descending {
			stored.Direction = "desc"
		}
		if s.Order.NullsFirst {
			stored.Nulls = "first"
		}
	case Limit, Offset:
		stored.Count = &s.Count
	case Search:
		stored.Text = &s.Text
	case Tag:
		stored.Rules = make([]storedRule, len(s.Rules))
		for i, r := range s.Rules {
			stored.Rules[i] = storedRule{r.Tag, r.When.store()}
		}
	}
	for _, w := range s.Fields {
		stored.Keys = append(stored.Keys, printed((*printer).weighted, w))
	}
	for _, a := range s.Aggregates {
		stored.Aggregates = append(stored.Aggregates, printed((*printer).aggregate, a))
	}
	for _, c := range s.Columns {
		stored.Keys = append(stored.Keys, c.String())
	}
	return stored
}

func (c Cond) store() storedCond {
	if c.Op == Func {
		return storedCond{Predicate: true}
	}
	stored := storedCond{Key: field.Canonical(c.Key), Op: c.Op, IgnoreCase: c.IgnoreCase}
	if c.Op.TakesValue() {
		var p printer
		if p.operand(c.Value); p.beyondJSON {
			stored.Expr = p.String()
		} else {
			stored.Value = json.RawMessage(p.String())
		}
	}
	for _, inner := range c.Conds {
		stored.Conds = append(stored.Conds, inner.store())
	}
	return stored
}

// UnmarshalJSON reads one entry of a stored plan.
func (s *Step) UnmarshalJSON(data []byte) (err error) {
	var stored storedStep
	if err = checkSize(data); err != nil {
		return err
	}
	if err = unmarshal(data, &stored); err != nil {
		return err
	}
	if *s, err = stored.load(); err != nil {
		return fmt.Errorf("%.20q step: %w", stored.Kind, err)
	}
	return nil
}

// load takes from s what its kind uses. Anything left over is a mistake.
func (s storedStep) load() (step Step, err error) {
	step.Kind, s.Kind = s.Kind, ""
	switch step.Kind {
	case Where:
		step.Cond, err = s.storedCond.load()
		s.storedCond = storedCond{}
	case Sort:
		step.Key, s.Key = s.Key, ""
		step.Order = semantics.Order{Descending: s.Direction == "desc", NullsFirst: s.Nulls == "first"}
		if s.Direction == "asc" || s.Direction == "desc" {
			s.Direction = ""
		}
		if s.Nulls == "first" || s.Nulls == "last" {
			s.Nulls = ""
		}
	case Limit, Offset:
		if s.Count == nil {
			return step, errors.New(`"count" is missing`)
		}
		step.Count, s.Count = *s.Count, nil
	case Search:
		if s.Text == nil {
			return step, errors.New(`"text" is missing`)
		}
		step.Fields, err = loadEach(s.Keys, ParseWeighted)
		step.Text, s.Text, s.Keys = *s.Text, nil, nil
	case Tag:
		if s.Rules == nil {
			return step, errors.New(`"rules" is missing`)
		}
		step.Rules, err = loadEach(s.Rules, storedRule.load)
		s.Rules = nil
	case Stats:
		if step.Aggregates, err = loadEach(s.Aggregates, parseAggregate); err != nil {
			return step, err
		}
		s.Aggregates = nil
		fallthrough
	case Select, Distinct:
		step.Columns, err = loadEach(s.Keys, ParseColumn)
		s.Keys = nil
	default:
		return step, errors.New(`unknown "kind"`)
	}
	if left, _ := marshal(s); err == nil && string(left) != `{"kind":""}` {
		err = fmt.Errorf("it has no use for %.80s", syntax.Printable(string(bytes.TrimPrefix(left[:len(left)-1], []byte(`{"kind":"",`)))))
	}
	return step, err
}

func (s storedRule) load() (Rule, error) {
	when, err := s.storedCond.load()
	if err != nil {
		return Rule{}, fmt.Errorf("rule %.80q: %w", s.Tag, err)
	}
	return Rule{s.Tag, when}, nil
}

func parseAggregate(text string) (aggregate.Spec, error) {
	return parse(text, "the end of the aggregate", (*parser).aggregate)
}

func loadEach[S, T any](stored []S, load func(S) (T, error)) (loaded []T, err error) {
	for _, s := range stored {
		next, err := load(s)
		if err != nil {
			return nil, err
		}
		loaded = append(loaded, next)
	}
	return loaded, nil
}

func (s storedCond) load() (c Cond, err error) {
	if s.Predicate {
		if !reflect.DeepEqual(s, storedCond{Predicate: true}) {
			return c, errors.New(`"predicate" stands alone`)
		}
		return Cond{Op: Func}, nil
	}
	c = Cond{Op: s.Op, Key: s.Key, IgnoreCase: s.IgnoreCase}
	if c.Conds, err = loadEach(s.Conds, storedCond.load); err != nil {
		return c, err
	}
	text := s.Expr + jsontext.AsString(s.Value)
	switch {
	case !c.Op.TakesValue() && text != "":
		return c, fmt.Errorf("%.20q takes no value", c.Op)
	case !c.Op.TakesValue():
		if (c.Op == And || c.Op == Or) && c.Key == "" && !c.IgnoreCase {
			c = Join(c.Op, c.Conds...)
		}
		return c, nil
	case (s.Expr == "") == (s.Value == nil):
		return c, fmt.Errorf(`%s needs either "value" or "expr"`, c.Op)
	}
	level := 0
	if c.Op.TakesList() {
		level = -1
	}
	// Escapes may make this longer than a query; the limit is checked when the plan is applied.
	p := &parser{}
	p.Text = text
	c.Value = p.value(level)
	return c.migratedTest(), p.Finish("the end of the value")
}
