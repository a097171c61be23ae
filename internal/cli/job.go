package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/diagnose"
	"github.com/winnow/winnow/internal/cli/follow"
	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/cli/sources"
	"github.com/winnow/winnow/internal/probe"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/schema"
	"github.com/winnow/winnow/source"
)

// A job is a query that has been checked, with its inputs and its output.
type job struct {
	*options
	console *console

	inputs   *sources.Set
	followed *follow.Files // nil unless files are followed
	typed    bool          // the input comes from the keyboard
	redraws  bool          // the result is shown as it stands, each second

	names    plan.Names
	steps    plan.Plan
	rows     winnow.Query
	layout   render.Options
	observer *diagnose.Observer

	advised sync.Map    // has the formats that a message has named
	hasLoss atomic.Bool // some input could not be read in full
}

func newJob(ctx context.Context, o *options, stdin io.Reader, c *console) (j *job, err error) {
	keyboard, _ := stdin.(*os.File)
	j = &job{options: o, console: c, typed: slices.Contains(o.files, sources.Stdin) && isTerminal(keyboard)}
	if j.names, err = o.readParams(ctx, stdin); err != nil {
		return nil, err
	}
	if j.steps, err = o.parseQuery(j.names); err != nil {
		return nil, err
	}
	if j.inputs, err = o.inputs(stdin); err != nil {
		return nil, err
	}
	if j.followed, err = o.followed(stdin, j.reportLoss); err != nil {
		return nil, err
	}
	var from source.Source = j.inputs
	if j.followed != nil {
		from = j.followed
	}
	j.redraws = j.wantsRedrawing()
	j.observer = &diagnose.Observer{HasAt: o.at != "", InputMarks: o.inputMarks()}
	from = probe.Observed{Source: source.WithHints(from, source.Hints{Endless: o.follow && !j.redraws}), Probes: j.observer.Probes}
	if j.rows, err = o.buildQuery(from, j.steps, j.names); err != nil {
		return nil, err
	}
	j.addEntryTime()
	if err := j.checkLooks(); err != nil {
		return nil, err
	}
	j.holdBars()
	return j, j.chooseLayout()
}

func (j *job) run(ctx context.Context) error {
	if err := j.inputs.Stat(regularFile(j.console.stdout)); err != nil {
		return err
	}
	if err := j.checkTempDir(); err != nil {
		return err
	}
	j.hint(diagnose.SecondSort(j.query, j.names, j.steps), j.zoneHint())
	bad := j.watchBadRows()
	if j.typed {
		j.console.say("reading standard input, since no file was named; Ctrl-D ends it")
	}
	stopProgress := func() {}
	if !j.typed && !j.follow {
		stopProgress = j.console.showProgress(j.activity(), j.inputs.Progress)
	}
	interrupts := interruption{lastWords: func() { stopProgress(); bad.conclude(); j.hintSoFar() }, hasFailed: j.lostWhileFollowing}
	if j.console.messagesOnScreen || j.follow {
		interrupts.watch()
		defer interrupts.stop()
	}
	j.inputs.AfterEach = func(isRegular bool) {
		if !isRegular { // a signal does not end a file early, and settling takes longer than a small one
			interrupts.settle()
		}
		bad.endInput()
	}
	if j.policy != fail {
		j.inputs.OnFailure = j.reportLoss
	}
	if j.follow {
		var stop func()
		ctx, stop = whileRead(ctx, j.console.stdout)
		defer stop()
		defer j.hintWhileFollowing()()
	}
	written, err := j.write(ctx)
	stopProgress()
	j.console.readerLeft = j.console.readerLeft || isBrokenPipe(context.Cause(ctx))
	if j.console.readerLeft {
		return err
	}
	bad.conclude()
	if err != nil {
		return withFlags(j.explainBound(err))
	}
	j.hintAtEnd(ctx, written, bad)
	if j.hasLoss.Load() || bad.failsRun() || j.exitStatus && written.size == 0 {
		return errQuiet
	}
	return nil
}

// reportLoss tells of input that could not be read. The run goes on, and fails at its end.
func (j *job) reportLoss(err error) {
	j.hasLoss.Store(true)
	j.console.say(withFlags(err).Error())
}

// activity explains why a table shows nothing of a live stream.
func (j *job) activity() string {
	if _, total := j.inputs.Progress(); total < 0 && j.output == render.Table && !j.hasStep(blocks) {
		return "reading to the end (--follow would not wait)"
	}
	return "reading"
}

func blocks(p plan.Properties) bool     { return p.Flow == plan.Blocking }
func limitsRows(p plan.Properties) bool { return p.Cardinality == plan.LimitsRows }
func mergesRows(p plan.Properties) bool { return p.Cardinality == plan.MergesRows }

func (j *job) hasStep(is func(plan.Properties) bool) bool {
	return slices.ContainsFunc(j.steps, func(s plan.Step) bool { return is(s.Properties()) })
}

func (j *job) write(ctx context.Context) (*meter, error) {
	if j.inferSchema {
		inferred, err := schema.InferFrom(j.rows.Iter(ctx))
		if err != nil {
			return nil, err
		}
		return &meter{size: 1}, j.printJSON(inferred)
	}
	if j.describe {
		return j.writeDescription(ctx)
	}
	out := render.New(j.console, j.output, j.layout)
	written := &meter{Writer: out}
	err := j.writeRows(ctx, written)
	if err == nil {
		return written, out.Close()
	}
	if written.size > 0 && !written.failed {
		_ = out.Close() // the rows before a failure come out in every format
	}
	return written, err
}
