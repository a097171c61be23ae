package winnow

import (
	"errors"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// A Rule gives a tag to the rows that meet a condition. Several may give the same tag.
// encoding/json writes a []Rule as the file that [ParseRules] reads.
type Rule struct {
	Tag  string `json:"tag"`
	When Cond   `json:"when"`
}

// Tag gives each row the tags of the rules that it meets, besides any that it
// has: each once, in the order first declared. Later steps read them as the
// array "$tags". A row for which a rule is bad is a bad row.
//
// Rows are not written to. [Query.Hits] and [Query.WriteTagged] show their tags.
func (q Query) Tag(rules ...Rule) Query {
	parsed, err := syntax.ParseEach(rules, func(rule Rule) (plan.Rule, error) {
		if err := rule.When.err; err != nil {
			return plan.Rule{}, check.InRule(rule.Tag, err)
		}
		return plan.Rule{Tag: rule.Tag, When: rule.When.node}, nil
	})
	return q.fail(err).add(plan.Tag{Rules: parsed})
}

// A Tagger applies rules to one event at a time. It reads an event once, and
// tests only the rules that an index cannot rule out. It is safe for concurrent use.
type Tagger struct{ matcher *exec.Matcher }

// NewTagger readies rules for single events. The error for a wrong rule has its tag.
func NewTagger(rules ...Rule) (*Tagger, error) { return CompileRules(rules) }

// CompileRules is [NewTagger] with the options of [Compile].
func CompileRules(rules []Rule, options ...InputOption) (*Tagger, error) {
	matcher, err := newMatcher(Query{}.Tag(rules...), options)
	if err != nil {
		return nil, err
	}
	return &Tagger{matcher}, nil
}

var errNoTagger = errors.New("the tagger did not come from NewTagger")

// Tags returns, in a new slice, the tags of the rules that a map or struct
// meets: each once, in the order first declared. If some rules are bad, it
// returns the tags of the others and a [*RowError] that names those.
func (t *Tagger) Tags(row any) ([]string, error) {
	if t == nil || t.matcher == nil {
		return nil, errNoTagger
	}
	if _, ok := row.([]byte); ok {
		return nil, notDecoded("TagsJSON")
	}
	_, tags, err := t.matcher.Match(row)
	return tags, err
}

// TagsJSON is like [Tagger.Tags] for the text of one JSON object, all of which it validates.
func (t *Tagger) TagsJSON(event []byte) ([]string, error) {
	if t == nil || t.matcher == nil {
		return nil, errNoTagger
	}
	_, tags, err := t.matcher.MatchJSON(event)
	return tags, err
}
