package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/syntax"
)

// formatVersion numbers the stored form. Every later release must read every earlier one.
const formatVersion = 1

type storedPlan struct {
	Version int    `json:"version"`
	Steps   []Step `json:"steps"`
}

// A storedStep has the keys of every kind of step. Each uses a few.
type storedStep struct {
	Kind   string `json:"kind"`
	Syntax int    `json:"syntax,omitempty"` // querySyntax, or 0
	storedCond
	Direction  string       `json:"direction,omitempty"`
	Nulls      string       `json:"nulls,omitempty"`
	Count      *int         `json:"count,omitempty"`
	Aggregates []string     `json:"aggregates,omitempty"`
	Text       *string      `json:"text,omitempty"`
	Keys       []string     `json:"keys,omitempty"`
	Rules      []storedRule `json:"rules,omitzero"`
	Table      string       `json:"table,omitempty"`
	Name       string       `json:"name,omitempty"`
	storedNames
}

// A stored step is in the first syntax, so that a key such as -a or lower(a) stays one. A step that needs
// more has this "syntax", which the first release refuses, and its expressions are as in a query.
const querySyntax = 2

// parser returns one for a field of the step at hand.
func (d *decoder) parser(text string) *parser {
	if d.syntax != querySyntax {
		return firstParser(text)
	}
	return d.names.parser(text)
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
	steps, err := unmarshalPlan(data)
	if err != nil {
		return fmt.Errorf("stored plan: %w", err)
	}
	*p = append(Plan(nil), steps...)
	return nil
}

func unmarshalPlan(data []byte) ([]Step, error) {
	if err := checkSize(data); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		data = fmt.Appendf(nil, `{"version":%d,"steps":%s}`, formatVersion, data)
	}
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, brief(err)
	}
	if header.Version != formatVersion {
		return nil, fmt.Errorf(`"version" is %d, and this release reads version %d`, header.Version, formatVersion)
	}
	var stored storedPlan
	if err := unmarshal(data, &stored); err != nil {
		return nil, err
	}
	if stored.Steps == nil {
		return nil, errors.New(`"steps" is missing`)
	}
	return stored.Steps, nil
}

// MarshalJSON writes one entry of a stored plan.
func (s Step) MarshalJSON() ([]byte, error) {
	if !s.HasOperation() {
		return nil, errNoOperation
	}
	return marshal(new(encoder).step(s))
}

// UnmarshalJSON reads one entry of a stored plan.
func (s *Step) UnmarshalJSON(data []byte) error {
	if err := checkSize(data); err != nil {
		return err
	}
	var stored storedStep
	if err := unmarshal(data, &stored); err != nil {
		return err
	}
	operation, err := new(decoder).step(stored)
	if err != nil {
		return fmt.Errorf("%.20q step: %w", stored.Kind, err)
	}
	*s = Step{Operation: operation}
	return nil
}

func (e *encoder) step(s Step) storedStep {
	s, names := storeNames(s)
	stored := s.Operation.store(e)
	stored.Kind, stored.storedNames = s.Keyword(), names
	if !s.isFirstSyntax() {
		stored.Syntax = querySyntax
	}
	return stored
}

func (d *decoder) step(s storedStep) (Operation, error) {
	kind := take(&s.Kind)
	i := slices.IndexFunc(grammars, func(g grammar) bool { return g.keyword == kind && g.load != nil })
	if i < 0 {
		return nil, errors.New(`unknown "kind"`)
	}
	d.syntax = 0
	if s.Syntax == querySyntax {
		d.syntax = take(&s.Syntax)
		names, err := take(&s.storedNames).load()
		if err != nil {
			return nil, err
		}
		d.names = names
	}
	operation, err := grammars[i].load(d, &s)
	if left, _ := marshal(s); err == nil && string(left) != `{"kind":""}` {
		err = fmt.Errorf("it has no use for %.80s", syntax.Printable(string(bytes.TrimPrefix(left[:len(left)-1], []byte(`{"kind":"",`)))))
	}
	return operation, err
}

// take returns a part of a stored step, and clears it to show that it has been used.
func take[T any](part *T) T {
	var zero T
	taken := *part
	*part = zero
	return taken
}
