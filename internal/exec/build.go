package exec

import (
	"slices"

	"github.com/winnow/winnow/internal/expr"
)

// A link is a compiled step. It is either a stage or, if it holds no state, a
// way to make a push for any goroutine.
type link struct {
	stateless func(next push) push
	callsFunc bool
	reads     []*expr.Expr // in every row

	stage stage
	next  *push // where the stage pushes
}

// build compiles the steps into a chain, and reports whether that needs any input.
func (r *run) build(output func(*run, layout) stage) (needsInput bool) {
	steps, needsInput := r.Pipeline.Steps, true
	for i, s := range slices.Backward(steps) {
		if takesNoRow(s) {
			steps, needsInput = steps[i+1:], false
			break
		}
	}
	links, rows := make([]link, 0, len(steps)+1), layout{keys: r.keys}
	_, isSlice := r.Input.(sliced)
	if rows.inBulk = isSlice && needsInput && !r.CheckRows; rows.inBulk && r.index != nil {
		rows.table = r.index.table
		rows.table.code(worthCoding(steps, r.outputReads))
	}
	if r.CheckRows {
		links = append(links, link{stateless: anyRow.within(r.RowType).filter})
	}
	inputRows := rows
	for len(steps) > 0 {
		l, later, laterRows := r.compileFirst(steps, rows)
		links = append(links, r.observe(rows, steps[:len(steps)-len(later)]...)...)
		links, steps, rows = append(links, l), later, laterRows
	}
	links = slices.Insert(links, 0, r.observe(inputRows, nil)...)
	r.connect(append(links, link{stage: output(r, rows), next: new(push), reads: r.outputReads}))
	return needsInput
}

func (r *run) connect(links []link) {
	if r.leading == nil {
		r.firstReads = links[0].reads
	} else if !links[0].callsFunc {
		r.firstReads = links[1].reads
	}
	// The caller's own code stays on the caller's goroutine, unless Workers was set.
	for links[0].stateless != nil && (!links[0].callsFunc || r.Workers > 0) {
		r.head, links = append(r.head, links[0].stateless), links[1:]
	}
	for _, l := range slices.Backward(links) {
		if l.stateless != nil {
			r.body = l.stateless(r.body)
			continue
		}
		*l.next, r.body = r.body, l.stage.push
		r.stages = append(r.stages, l.stage)
	}
	slices.Reverse(r.stages)
	if s, ok := links[0].stage.(interface{ share() share }); ok {
		r.share = s.share
	}
	r.entry = chain(r.head, r.body)
}

func chain(steps []func(next push) push, last push) push {
	for _, step := range slices.Backward(steps) {
		last = step(last)
	}
	return last
}
