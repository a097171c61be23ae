package winnowbeam

import (
	"context"
	"flag"
	"log/slog"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

func init() {
	register.DoFn1x0[beam.T](new(collectFn))
	register.DoFn2x0[[]byte, func(beam.EventTime, string)](new(linesFn))
	register.Emitter2[beam.EventTime, string]()
}

func TestMain(m *testing.M) {
	flag.Parse()
	beam.Init()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// Beam leaves a file behind for each pipeline.
	temporary, err := os.MkdirTemp("", "winnowbeam")
	if err == nil {
		err = os.Setenv("TMPDIR", temporary)
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(temporary) //nolint:errcheck // nothing depends on it
	m.Run()
}

func parse(t testing.TB, text string) plan.Plan {
	t.Helper()
	steps, err := winnow.Parse(text)
	require.NoError(t, err)
	return steps
}

// Prism's workers run in this process, so a DoFn can find its data by number.
var shelf struct {
	sync.Mutex
	inputs   [][]string
	outcomes []*outcome
}

type outcome struct {
	rows []string
	bad  []BadRow
}

func (o *outcome) answer() trial.Answer {
	return trial.Answer{Rows: slices.Sorted(slices.Values(o.rows)), Bad: len(o.bad)}
}

type linesFn struct{ Input int }

func (f *linesFn) ProcessElement(_ []byte, emit func(beam.EventTime, string)) {
	shelf.Lock()
	lines := shelf.inputs[f.Input]
	shelf.Unlock()
	for _, line := range lines {
		emit(0, line)
	}
}

type collectFn struct{ Outcome int }

func (f *collectFn) ProcessElement(element beam.T) {
	shelf.Lock()
	defer shelf.Unlock()
	switch o := shelf.outcomes[f.Outcome]; e := element.(type) {
	case BadRow:
		o.bad = append(o.bad, e)
	case string:
		o.rows = append(o.rows, e)
	}
}

// A job is one pipeline with any number of queries, since starting one takes longer than they do.
type job struct {
	testing.TB
	pipeline *beam.Pipeline
	beam.Scope
}

func newJob(t testing.TB) job {
	p, s := beam.NewPipelineWithRoot()
	return job{t, p, s}
}

// lines gives the lines in one bundle.
func (j job) lines(lines ...string) beam.PCollection {
	shelf.Lock()
	defer shelf.Unlock()
	shelf.inputs = append(shelf.inputs, lines)
	return beam.ParDo(j.Scope, &linesFn{len(shelf.inputs) - 1}, beam.Impulse(j.Scope))
}

// collect returns an outcome that run will fill.
func (j job) collect(outputs ...beam.PCollection) *outcome {
	shelf.Lock()
	defer shelf.Unlock()
	o := new(outcome)
	shelf.outcomes = append(shelf.outcomes, o)
	for _, output := range outputs {
		beam.ParDo0(j.Scope, &collectFn{len(shelf.outcomes) - 1}, output)
	}
	return o
}

func (j job) apply(steps plan.Plan, lines beam.PCollection, options ...winnow.InputOption) *outcome {
	j.Helper()
	rows, bad, err := Apply(j.Scope, steps, lines, options...)
	require.NoError(j, err, steps)
	return j.collect(rows, bad)
}

func (j job) run() error {
	_, err := prism.Execute(context.Background(), j.pipeline)
	return err
}
