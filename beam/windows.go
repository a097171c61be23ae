package winnowbeam

import (
	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window/trigger"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/winnow/winnow/internal/distributed"
)

func init() {
	register.Function1x2(emptyPart)
	register.Function2x2(atEndOfWindow)
}

// A reach is how many elements of a bundle a worker combines by itself, which
// takes a fraction of the time that Beam's combiner does.
type reach int

const (
	oneElement reach = iota
	oneTimestamp
	wholeBundle
)

// makeParts runs a phase that ends in a shuffle, with the longest reach that the windows allow.
// The Go SDK puts whatever is emitted at the end of a bundle in the global window.
func makeParts(s beam.Scope, fn phaseFn, hasOneKey bool, input beam.PCollection) (parts, bad beam.PCollection) {
	switch windows := input.WindowingStrategy(); {
	case firesOnce(windows) && windows.Fn.Kind == window.GlobalWindows:
		fn.Reach = wholeBundle
		_, parts, bad = beam.ParDo3(s, &fn, input)
		if hasOneKey {
			parts = beam.Flatten(s, parts, beam.ParDo(s, emptyPart, beam.Impulse(s)))
		}
	case firesOnce(windows) && windows.Fn.Kind == window.FixedWindows:
		// Here a timestamp can stand for the window, and give it back afterwards.
		fn.Reach = oneTimestamp
		_, parts, bad = beam.ParDo3(s, &fn, beam.WindowInto(s, window.NewGlobalWindows(), beam.ParDo(s, atEndOfWindow, input)))
		parts, bad = beam.WindowInto(s, windows.Fn, parts), beam.WindowInto(s, windows.Fn, bad)
	default:
		_, parts, bad = beam.ParDo3(s, &fn, input)
	}
	return parts, bad
}

func firesOnce(windows *window.WindowingStrategy) bool {
	switch windows.Trigger.(type) {
	case trigger.DefaultTrigger, *trigger.DefaultTrigger:
		return windows.AllowedLateness == 0
	}
	return false
}

// emptyPart sees to it that a count of no rows is still a row.
func emptyPart([]byte) (key, part []byte) { return []byte(distributed.OnlyKey), []byte{} }

func atEndOfWindow(w beam.Window, element beam.T) (beam.EventTime, beam.T) {
	return w.MaxTimestamp(), element
}
