package cli

import (
	"context"
	"encoding/json"

	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/plan"
)

func (j *job) explain() error { return j.printJSON(plan.Plan(j.rows.Explain())) }

func (j *job) showPlan(ctx context.Context) error {
	physical, err := j.rows.PhysicalPlan(ctx)
	if err != nil {
		return err
	}
	return j.console.print(physical.String() + "\n")
}

func (j *job) printJSON(document json.Marshaler) error {
	encoder := json.NewEncoder(render.New(j.console, render.Pretty, render.Options{Terminal: j.layout.Terminal, Color: j.layout.Color}))
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
