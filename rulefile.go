package winnow

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// ParseRules reads a rule file: a JSON array, or JSON Lines, of objects such as
// {"tag": "slow", "when": "latency_ms > 500"}. An error has the line and the tag.
func ParseRules(data []byte, options ...ParseOption) ([]Rule, error) {
	if err := checkRuleFile(data); err != nil {
		return nil, err
	}
	o := newParseOptions(options)
	return gather(context.Background(), FromBytes(data).Workers(1), func(entry *row.Row) (Rule, error) {
		return parseRule(entry.Value.Raw(), o)
	})
}

// checkRuleFile finds the mistakes that the reader of logs would explain in terms of rows.
func checkRuleFile(data []byte) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !utf8.Valid(data) {
		return errors.New("it is not UTF-8; save it in that encoding")
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("it is empty; a file with no rules holds []")
	}
	if bytes.TrimSpace(data)[0] == '[' {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
			return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset-1], []byte("\n")), syntax)
		}
	}
	return nil
}

// parseRule refuses keys that are unknown or repeated, since either would lose a condition unseen.
func parseRule(object string, o *parseOptions) (rule Rule, err error) {
	members := map[string]string{}
	for key, text := range jsontext.Members(object) {
		v := semantics.Raw(text)
		switch _, repeated := members[key]; {
		case key != "tag" && key != "when":
			err = fmt.Errorf(`unknown key %.40q: a rule has "tag" and "when"`, key)
		case repeated:
			err = fmt.Errorf("%q is given twice", key)
		case v.Kind() != semantics.KindString:
			err = fmt.Errorf("%q must be a string, not %s", key, v.Describe())
		}
		members[key] = v.Clone().Str()
	}
	rule.Tag = members["tag"]
	switch {
	case rule.Tag == "":
		return rule, cmp.Or(err, errors.New(`a rule has no "tag"`))
	case err != nil:
	case members["when"] == "":
		err = errors.New(`it has no "when"`)
	default:
		rule.When, err = o.checkedCond(o.ParseStoredCond(members["when"]))
	}
	if err != nil {
		return rule, check.InRule(rule.Tag, err)
	}
	return rule, nil
}
