package cli

import (
	"context"
	"os"
	"strings"

	"github.com/winnow/winnow/internal/cli/describe"
	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/syntax"
)

// takesQuery reports whether the first argument is the query. For --describe it may be left out. A
// word that names no file is then more likely a mistyped name, which must not leave the command waiting for input.
func (o *options) takesQuery() bool {
	if o.inferSchema || o.queryFile != "" {
		return false
	}
	if !o.describe {
		return true
	}
	return len(o.files) > 0 && looksLikeQuery(o.files[0])
}

func looksLikeQuery(argument string) bool {
	_, err := os.Stat(argument)
	return err != nil && !isURL(argument) && (argument == "" || strings.ContainsAny(argument, " =<>|("))
}

// writeDescription gives text for a person, unless a format was named.
func (j *job) writeDescription(ctx context.Context) (*meter, error) {
	summary := new(describe.Summary)
	read := &meter{Writer: summary}
	if err := j.writeRows(ctx, read); err != nil {
		return nil, err
	}
	if path := summary.Envelope(); path != "" && j.at == "" && len(j.steps) == 0 {
		defer j.hint("the rows seem to be in " + path + "; add --at " + shellWord(path))
	}
	if !j.namesOutput {
		width := 120
		if j.console.rowsOnScreen {
			width = j.layout.Width
		}
		return read, j.console.print(summary.Text(width, j.zone.Location))
	}
	layout := j.layout
	layout.Columns = describe.Columns
	out := render.New(j.console, j.output, layout)
	if _, err := out.Write(summary.JSONLines()); err != nil {
		return nil, err
	}
	return read, out.Close()
}

// shellWord quotes a text for a shell, if it needs that.
func shellWord(text string) string {
	if syntax.IsWord(text) && !strings.Contains(text, "$") {
		return text
	}
	return shellQuote(text)
}
