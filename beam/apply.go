// Package winnowbeam runs a winnow query on Apache Beam, and so on any of its
// runners. The same plan gives the rows and bad rows of the local engine, in no order.
package winnowbeam

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
)

// Apply runs a plan over a collection of JSON lines, each a string or a []byte,
// or over the chunks of [Read]. It returns the result, as a string of JSON for
// each row, and a collection of [BadRow]. Each element is read as an input of
// its own, so it may be blank or hold several rows, but no part of one.
//
// A collection has no order, so these are errors: a limit or offset with no
// sort or search before it, a sort with no limit after it, a distinct that does
// not name every column, and a Func. Rows that tie in a sort go by their text.
//
// Stats, distinct and a limit apply to each window of the input. The time of
// this call is "now" for the whole pipeline.
func Apply(s beam.Scope, steps plan.Plan, lines beam.PCollection, options ...winnow.InputOption) (rows, bad beam.PCollection, _ error) {
	if err := checkInput(s, lines); err != nil {
		return rows, bad, err
	}
	q, phases, err := newQuery(steps, options, time.Now())
	if err != nil {
		return rows, bad, err
	}
	if len(phases) > 2 && !firesOnce(lines.WindowingStrategy()) {
		return rows, bad, errors.New("the query shuffles more than once, and would take each firing of a window for new rows: use the default trigger, with no allowed lateness")
	}

	s = s.Scope("winnow")
	bads, input := make([]beam.PCollection, len(phases)), lines
	last := len(phases) - 1
	for i, phase := range phases[:last] {
		s := s.Scope(fmt.Sprint("shuffle", i+1))
		var parts beam.PCollection
		parts, bads[i] = makeParts(s, phaseFn{Query: q, Phase: i}, phase.HasOneKey(), input)
		input = beam.DropKey(s, beam.CombinePerKey(s, &mergeFn{Query: q, Phase: i}, parts))
	}
	rows, _, bads[last] = beam.ParDo3(s, &phaseFn{Query: q, Phase: last}, input)
	return rows, beam.Flatten(s, bads...), nil
}

func checkInput(s beam.Scope, lines beam.PCollection) error {
	if !s.IsValid() || !lines.IsValid() {
		return errors.New("the scope or the collection is not part of a pipeline")
	}
	if !slices.Contains([]reflect.Type{reflect.TypeFor[string](), reflect.TypeFor[[]byte](), reflect.TypeFor[chunk]()}, lines.Type().Type()) {
		return fmt.Errorf("the collection holds %v, and must hold strings, []byte or what Read gives", lines.Type())
	}
	return nil
}
