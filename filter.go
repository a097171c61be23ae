package winnow

import (
	"errors"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/format"
)

// A Filter tests one event at a time. It is safe for concurrent use.
type Filter struct{ matcher *exec.Matcher }

// Compile readies a condition for testing single events. It takes the options
// [WithSchema] and [CheckRows] and, for [Filter.MatchJSON], [Lenient],
// [MaxRowBytes] and [MaxDepth].
func Compile(cond Cond, options ...InputOption) (*Filter, error) {
	matcher, err := newMatcher(Query{}.Where(cond), options)
	if err != nil {
		return nil, err
	}
	return &Filter{matcher}, nil
}

func newMatcher(q Query, options []InputOption) (*exec.Matcher, error) {
	given := format.Apply(options)
	q.run.CheckRows = given.CheckRows
	if given.Schema != nil {
		q = q.WithSchema(*given.Schema)
	}
	if err := q.mistakes(); err != nil {
		return nil, err
	}
	return exec.NewMatcher(q.run, given)
}

func notDecoded(rawMethod string) error {
	return &RowError{Err: errors.New("these are bytes, not a row"), Fix: "for raw JSON, use " + rawMethod}
}

var errNotCompiled = errors.New("the filter did not come from Compile")

// Match tests a map, a struct, or any Go value that encoding/json would write
// as an object. For a bad row it returns false and a [*RowError].
func (f *Filter) Match(row any) (bool, error) {
	if f == nil || f.matcher == nil {
		return false, errNotCompiled
	}
	if _, ok := row.([]byte); ok {
		return false, notDecoded("MatchJSON")
	}
	matched, _, err := f.matcher.Match(row)
	return matched, err
}

// MatchJSON is like [Filter.Match] for the text of one JSON object. It validates
// all of the text, and decodes only the fields that the condition reads.
func (f *Filter) MatchJSON(event []byte) (bool, error) {
	if f == nil || f.matcher == nil {
		return false, errNotCompiled
	}
	matched, _, err := f.matcher.MatchJSON(event)
	return matched, err
}
