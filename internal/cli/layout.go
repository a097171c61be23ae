package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/plan"
)

type colorChoice string

const (
	colorAuto   colorChoice = "auto"
	colorAlways colorChoice = "always"
	colorNever  colorChoice = "never"
)

func (c colorChoice) appliesTo(terminal bool) bool {
	return c == colorAlways || c == colorAuto && terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// chooseLayout fits the format to the query, or says why it cannot.
func (j *job) chooseLayout() error {
	j.layout = render.Options{
		Columns:  j.columns(),
		Live:     j.follow && !j.redraws,
		TempDir:  j.spillDir(),
		Workers:  min(cmp.Or(j.workers, pipeline.DefaultWorkers()), j.bound.Cores()),
		Zone:     j.zone.Location,
		Terminal: j.console.rowsOnScreen,
		Color:    j.color.appliesTo(j.console.rowsOnScreen),
		Width:    screenWidth(j.console.stdout),
	}
	j.layout.HasEntryTime = j.showsEntryTime()
	j.layout.HasContext = j.marksContext()
	switch unnamed := j.layout.Columns == nil; {
	case j.output == render.Bars && unnamed:
		return errors.New("-o bars draws the last column of count, stats or select, as in: count by bucket(time, 5m)")
	case j.layout.Live && !j.hasStep(limitsRows) && j.output == render.Bars:
		return errors.New("-o bars waits for the last row, and with --follow there is none; add a limit, or run it on a terminal to watch the chart")
	case j.layout.Live && unnamed && (j.output == render.CSV || j.output == render.Table):
		return fmt.Errorf("-o %s writes its header first, so with --follow, name the columns with select", j.output)
	case j.output == render.Bars:
		j.orderBuckets()
	}
	return nil
}

// columns adds the tags, where WriteTagged does.
func (j *job) columns() []string {
	columns := j.rows.Columns()
	for _, step := range slices.Backward(j.steps) {
		output := step.Properties().Output
		if output == plan.NewFields {
			break
		}
		if output == plan.AddsTags && j.ruleFiles != nil && columns != nil && !slices.Contains(columns, "$tags") {
			return append(columns, "$tags")
		}
	}
	return columns
}
