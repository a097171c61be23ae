package check

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// A markState says whether the rows have a score, or tags.
type markState uint8

const (
	unmarked markState = iota
	carried            // through a select, where a column of the same name comes first
	fresh
)

// markOf returns the mark that a path begins at here, or "" if it begins at the row.
func (p *Pipeline) markOf(path field.Path) field.Mark {
	mark, state := field.Score, p.score
	if !path.Names(mark) {
		mark, state = field.Tags, p.tags
	}
	if path.Names(mark) && (state == fresh || state == carried && p.fields[string(mark)].weight == 0) {
		return mark
	}
	return ""
}

// hasInputMark reports whether a path names a mark of raw input that the rows still have, and no step has made a field of that name.
func (p *Pipeline) hasInputMark(path field.Path) bool {
	mark := path.InputMark()
	if mark == "" || p.isMerged || p.fields[string(mark)].weight > 0 {
		return false
	}
	if p.hostAllowed == nil {
		return true
	}
	_, _, isAllowed := p.hostAllowed.Restrict(path)
	return isAllowed
}

// EndsTagged reports whether there is a tag step, with no select or stats after it.
func (p Pipeline) EndsTagged() bool { return p.tags == fresh }

// admitMarks keeps untrusted text from adding to tags that it did not give, since it could then read those as its own.
func (p *Pipeline) admitMarks(s *Step) error {
	text := s.Plan.Allowed
	if s.Output != plan.AddsTags || text == nil || p.tags == unmarked || text == p.taggedBy || slices.Contains(text.Texts(), string(field.Tags)) {
		return nil
	}
	return fmt.Errorf("tag: the rows already have tags, and the field %s is not allowed", field.Tags)
}

// addMarks notes what a step does to the marks of its rows.
func (p *Pipeline) addMarks(s *Step) {
	switch {
	case s.Output == plan.AddsScore:
		p.score = fresh
	case s.Output == plan.AddsTags:
		p.tags = fresh
		p.taggedBy = s.Plan.Allowed
	case s.Cardinality == plan.MergesRows:
		p.score, p.tags, p.isMerged = unmarked, unmarked, true
	case s.Output == plan.NewFields:
		p.score, p.tags = min(p.score, carried), min(p.tags, carried)
	}
}
