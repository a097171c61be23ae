package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/render"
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
		Live:     j.follow,
		Terminal: j.console.rowsOnScreen,
		Color:    j.color.appliesTo(j.console.rowsOnScreen),
		Width:    screenWidth(j.console.stdout),
	}
	switch unnamed := j.layout.Columns == nil; {
	case j.output == render.Bars && unnamed:
		return errors.New("-o bars draws the last column of count, stats or select, as in: count by bucket(time, 5m)")
	case j.follow && !j.hasStep(plan.Limit) && j.output == render.Bars:
		return errors.New("-o bars waits for the last row, and with --follow there is none; add a limit")
	case j.follow && unnamed && (j.output == render.CSV || j.output == render.Table):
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
		if step.Kind == plan.Select || step.Kind == plan.Stats {
			break
		}
		if step.Kind == plan.Tag && j.ruleFiles != nil && columns != nil && !slices.Contains(columns, "$tags") {
			return append(columns, "$tags")
		}
	}
	return columns
}

// orderBuckets makes an axis of the buckets of a chart. Groups come as first seen, which is rarely quite in order.
func (j *job) orderBuckets() {
	steps, first := j.steps, winnow.Key(j.layout.Columns[0])
	sorted := steps[len(steps)-1].Kind == plan.Sort
	if sorted {
		key, err := winnow.ParsePath(steps[len(steps)-1].Key)
		if err != nil || key.String() != j.layout.Columns[0] && key.String() != first {
			return
		}
		steps = steps[:len(steps)-1]
	}
	stats := steps[len(steps)-1]
	if stats.Kind != plan.Stats || len(stats.Columns) == 0 || !strings.HasPrefix(stats.Columns[0].Key, "bucket(") {
		return
	}
	if !sorted {
		j.rows = j.rows.Sort(first)
	}
	bucket := stats.Columns[0].Key
	width := bucket[strings.LastIndexByte(bucket, ' ')+1 : len(bucket)-len(")")]
	// Only the parser knows durations such as 7d.
	if later, err := plan.Parse("t < now+" + width); err == nil {
		j.layout.Buckets.Duration = later[0].Cond.Value.(plan.Now).Offset
	} else {
		j.layout.Buckets.Numeral = width
	}
}
