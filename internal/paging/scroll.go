package paging

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/operator"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A Page asks for the rows of a keyset that come after some values of its keys.
type Page struct {
	check.Keyset
	After []semantics.Value
	Size  int
}

// Scroll runs a page over the input of q. It returns the rows, and the token of the next page if there is one.
func Scroll[T any](ctx context.Context, q exec.Query, page Page, convert output.Convert[T]) (rows []T, next string, err error) {
	// One more row shows whether there is a next page.
	if q.Pipeline, err = page.Page(page.After, min(page.Size, math.MaxInt-1)+1); err != nil {
		return nil, "", err
	}
	// A row that turns out bad as a view rebuilds it must still be counted, or its page would seem to be the last.
	q.ExposeLate()
	var view []*check.Step
	if steps, last := q.Pipeline.Steps, len(q.Pipeline.Steps)-1; steps[last].Exposes {
		q.Pipeline.Steps, view = steps[:last], steps[last:]
	}
	rows = []T{}
	s := &scroller{Page: page, seen: map[string]bool{}}
	err = exec.Run(ctx, q, func(run *pipeline.Run, scope eval.Scope) pipeline.Operator {
		for _, sort := range page.Sorts {
			s.keys = append(s.keys, eval.NewGetter(sort.Fields[0], scope))
		}
		gather := output.Each(run, convert, func(converted T) bool {
			rows = append(rows, converted)
			return true
		})
		s.give = pipeline.Chain((&operator.Compiler{Run: run}).Transforms(optimize.MergeAdjacent(view), scope), gather.Push)
		return s
	})
	switch {
	case err != nil:
		return nil, "", err
	case len(s.seen) > page.Size:
		next = encodeToken(page.Sorts, s.last)
	}
	return rows, next, nil
}

// A scroller takes the sorted rows of a page, and the one after them.
type scroller struct {
	pipeline.HoldsNoRows
	Page
	keys []eval.Getter
	give pipeline.Push

	seen map[string]bool   // the values of the unique key
	last []semantics.Value // the keys of the row that fills the page
}

func (s *scroller) Push(r *row.Row) error {
	unique, err := s.key(r, s.Unique)
	if err != nil {
		return err
	}
	id := string(semantics.Order{}.AppendKey(nil, unique))
	if s.seen[id] {
		return s.refuseRepeat(unique)
	}
	s.seen[id] = true
	if len(s.seen) > s.Size {
		return nil
	}
	for i := 0; len(s.seen) == s.Size && i < len(s.keys); i++ {
		v, err := s.key(r, i)
		if err != nil {
			return err
		}
		s.last = append(s.last, v.Clone())
	}
	return s.give(r)
}

var errNoUnique = errors.New("two rows have no value in the unique field")

// refuseRepeat ends the run even if bad rows are skipped, since a page could end between the two and lose one.
func (s *scroller) refuseRepeat(unique semantics.Value) error {
	cause := fmt.Errorf("two rows have %s in the unique field", unique.Describe())
	if unique.IsNull() {
		cause = errNoUnique
	}
	return &row.Bad{Field: s.keys[s.Unique].Expr.String(), Err: cause, Fix: "scroll by a field that differs in every row", Fatal: true}
}

// key returns the item by which a row was sorted.
func (s *scroller) key(r *row.Row, i int) (first semantics.Value, _ error) {
	v, many := s.keys[i].Get(r)
	for item := range (field.Result{Value: v, Many: many}).Items {
		if fault := item.SortFault(); fault != nil { // the caller's function has changed its answer
			bad := row.BadField(s.keys[i].Expr, fault)
			bad.Fatal = true
			return first, bad
		}
		if !item.IsNull() && (first.IsNull() || s.Sorts[i].Order().Compare(item, first) < 0) {
			first = item
		}
	}
	return first, nil
}
