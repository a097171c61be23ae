package winnow

import (
	"context"
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// A PhysicalPlan says who does which part of a query.
type PhysicalPlan struct {
	Hints    source.Hints
	Pushed   source.Parts
	Keys     []string         // of a row, if Pushed has source.Fields
	Commands []source.Command // the SQL, commands or requests
	Engine   plan.Plan        // what is then done to the rows that arrive
}

// PhysicalPlan returns how the query would run now. It reads no rows, but asks
// the source, which may look at its data to decide and may work out a count.
func (q Query) PhysicalPlan(ctx context.Context) (PhysicalPlan, error) {
	if err := q.ready(ctx); err != nil {
		return PhysicalPlan{}, err
	}
	pushed, err := exec.PushDown(ctx, q.run)
	if err != nil {
		return PhysicalPlan{}, err
	}
	pushed.Close()
	p := PhysicalPlan{Hints: q.run.Hints(), Pushed: pushed.Took, Commands: pushed.Commands, Engine: Query{run: pushed.Rest}.Explain()}
	if p.Pushed&source.Fields != 0 {
		p.Keys = pushed.Keys
	}
	return p, nil
}

// String gives a line to each part of the plan.
func (p PhysicalPlan) String() string {
	var text strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-8s%s\n", label+":", syntax.Printable(fmt.Sprintf(format, args...)))
	}
	if p.Hints.Endless {
		line("source", "endless")
	} else if p.Hints.Size > 0 {
		line("source", "about %d rows", p.Hints.Size)
	}
	if p.Pushed&source.Fields != 0 {
		line("pushed", "%s %q", p.Pushed, p.Keys)
	} else {
		line("pushed", "%s", p.Pushed)
	}
	for _, command := range p.Commands {
		line("run", "%s", command.Text)
		if len(command.Args) > 0 {
			line("with", "%s", strings.TrimPrefix(fmt.Sprintf("%#v", command.Args), "[]interface {}"))
		}
	}
	if len(p.Engine) == 0 {
		line("engine", "nothing")
	} else {
		line("engine", "%s", p.Engine)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
