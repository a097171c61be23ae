package diagnose

import (
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/probe"
	"github.com/winnow/winnow/semantics"
)

const (
	sampledValues  = 200
	longestSampled = 64 // a longer string is cut, since it is prose or an id
)

// An ordering samples a field that a sort or a test orders. It takes the first values, and after those any of a new
// shape, so that it does not miss one "n/a" among a million numbers.
type ordering struct {
	name  string
	probe *probe.Probe

	operands      []string // those of the tests that are strings
	numberOperand bool     // some test has one

	lock    sync.Mutex
	taken   int
	seen    probe.Shapes
	texts   []string // distinct, in the order first seen
	hasText map[string]bool
	number  string // the first, or ""
	isNamed bool   // by a hint
}

func newOrdering(name string, p *probe.Probe) *ordering {
	o := &ordering{name: name, probe: p, hasText: map[string]bool{}}
	p.See = o.see
	return o
}

func (o *ordering) addOperands(operands []predicate.Operand) {
	for _, operand := range operands {
		switch operand.Kind() {
		case semantics.KindString:
			o.operands = append(o.operands, operand.Value.Str())
		case semantics.KindNumber:
			o.numberOperand = true
		}
	}
}

func (o *ordering) see(result field.Result) {
	for item := range result.Items {
		if !o.probe.Ignores(probe.ShapeOf(item)) {
			o.take(item)
		}
	}
}

func (o *ordering) take(v semantics.Value) {
	if v.IsNull() {
		return
	}
	o.lock.Lock()
	defer o.lock.Unlock()
	text := v.Str()
	text = text[:min(len(text), longestSampled)]
	switch {
	case v.Kind() == semantics.KindNumber && o.number == "":
		o.number = strings.Clone(semantics.ReadText(v).Str())
	case v.Kind() == semantics.KindString && !o.hasText[text]:
		text = strings.Clone(text)
		o.hasText[text] = true
		o.texts = append(o.texts, text)
	}
	o.taken++
	o.seen |= probe.ShapeOf(v)
	switch {
	case o.taken < sampledValues:
	case o.isCheapToWatch():
		o.probe.Ignore(o.seen)
	default:
		o.probe.Stop()
	}
}

// isCheapToWatch reports whether looking at every row adds little to the run. A sort reads its key in every row anyway.
// A test against a number makes a bad row of most text that matters.
func (o *ordering) isCheapToWatch() bool {
	return o.probe.CanIgnore() && (o.probe.Sort != nil || o.operands != nil)
}

// hint says, once, what is amiss with the order of the values so far, or returns "".
func (o *ordering) hint() string {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.isNamed || len(o.texts) == 0 {
		return ""
	}
	var hint string
	switch {
	case o.numberOperand && o.operands == nil:
		hint = o.levelsAgainstNumber()
	case o.number != "":
		hint = o.mixedKinds()
	default:
		hint = o.orderedAsText()
	}
	o.isNamed = hint != ""
	return hint
}
