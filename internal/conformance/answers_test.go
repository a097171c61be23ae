package conformance_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// An answer is what a run gave, spelled so that answers that agree are equal.
type answer struct {
	rows, bad []string
	failed    bool

	blames []*sample.Expr // of the model's bad rows
	fields []string       // of the engine's
	causes []string       // of the engine's
}

func (a answer) String() string {
	return fmt.Sprintf("rows %s\n     bad %s, failed %t", a.rows, a.bad, a.failed)
}

// agrees compares the engine's answer with the model's, and its causes with those of another run.
func (a answer) agrees(want answer, causes []string) error {
	if a.String() != want.String() {
		return fmt.Errorf("got  %s\nwant %s\ncauses %q", a, want, a.causes)
	}
	if !slices.Equal(a.causes, causes[:min(len(a.causes), len(causes))]) {
		return fmt.Errorf("the causes are %q\nand elsewhere  %q", a.causes, causes)
	}
	for i, blame := range want.blames {
		if blame != nil && isPlain(*blame) && a.fields[i] != printed(*blame) {
			return fmt.Errorf("the cause is %q, and the first bad field is %s", a.causes[i], printed(*blame))
		}
	}
	return nil
}

// isPlain reports whether a field is a path inside functions of one field. Of any other, an error may name a part.
func isPlain(f sample.Expr) bool {
	_, ok := f.Base()
	return ok && !slices.ContainsFunc(sample.All[sample.Expr](f), func(e sample.Expr) bool { return e.IsOperation() || e.Written != "" })
}

// printed spells a field as the engine does.
func printed(f sample.Expr) string {
	return strings.TrimPrefix(trial.Parsed(sample.Query{{Kind: "distinct", Columns: []sample.Column{{Field: f}}}}).String(), "distinct ")
}

// A terminal runs a query, and spells each row as sample.Canonical does.
type terminal struct {
	name    string
	run     func(winnow.Query) ([]string, error)
	written bool // it gives JSON text
	stops   bool // the first bad row ends the run
}

var terminals = []terminal{
	{name: "Rows", run: canonicalRows},
	{name: "Hits", run: canonicalHits},
	{name: "Paginate", run: canonicalPages},
	{name: "WriteJSON", run: canonicalLines, written: true},
	{name: "WriteJSON up to a bad row", run: canonicalLines, written: true, stops: true},
}

func canonicalRows(q winnow.Query) (texts []string, err error) {
	rows, err := q.Rows(ctx)
	for _, row := range rows {
		texts = append(texts, sample.Canonical(row, false))
	}
	return texts, err
}

func canonicalHits(q winnow.Query) (texts []string, err error) {
	hits, err := q.Hits(ctx)
	for _, hit := range hits {
		texts = append(texts, sample.Canonical(hit.Row, false))
	}
	return texts, err
}

func canonicalPages(q winnow.Query) (texts []string, err error) {
	rows, err := trial.AllPages(q.Paginate(2))
	for _, row := range rows {
		texts = append(texts, sample.Canonical(row, false))
	}
	return texts, err
}

func canonicalLines(q winnow.Query) (texts []string, err error) {
	var out strings.Builder
	err = q.WriteJSON(ctx, &out)
	for line := range strings.Lines(out.String()) {
		text := sample.Canonical(model{}.parse(markNonFinite(line)), true)
		texts = append(texts, markedNonFinite.ReplaceAllString(text, "$1"))
	}
	return texts, err
}

var (
	stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)
	markedNonFinite   = regexp.MustCompile(`"bare ([^"]*)"`)
)

// markNonFinite turns the bare words of lenient JSON into marked strings, which encoding/json can read.
func markNonFinite(text string) string {
	if !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return text
	}
	return stringOrNonFinite.ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '"' {
			return token
		}
		return `"bare ` + token + `"`
	})
}

// reference returns the rows and bad rows that a trial should meet. Where the
// model has no answer, they are the engine's over maps, so that the inputs are still held to one.
func reference(query sample.Query, rows []any) (met []modelRow) {
	if settles(func() { met = newModel().run(query, rows) }) {
		return met
	}
	q := trial.FromMaps(rows).Apply(trial.Parsed(query)).Workers(1).OnBadRow(func(e *winnow.RowError) error {
		met = append(met, modelRow{bad: true, position: e.Position, fromStats: e.Source != ""})
		return nil
	})
	for row, err := range q.Iter(ctx) {
		if err != nil {
			panic(err)
		}
		met = append(met, modelRow{value: model{}.value(row)})
	}
	return met
}

// expected is the model's answer. JSON that is not lenient ends at a row that it cannot hold.
func expected(met []modelRow, end terminal, lenient bool) (a answer) {
	for _, row := range met {
		if row.bad {
			a.bad, a.blames = append(a.bad, badRow(row.position, row.fromStats)), append(a.blames, row.blame)
			a.failed = end.stops
		} else if text := sample.Canonical(row.value, end.written); end.written && !lenient && markNonFinite(text) != text {
			a.failed = true
		} else {
			a.rows = append(a.rows, text)
		}
		if a.failed {
			break
		}
	}
	return a
}

func badRow(position int, fromStats bool) string {
	if fromStats {
		return fmt.Sprint("stats:", position)
	}
	return fmt.Sprint(position)
}

// observe is the engine's answer.
func (f *feed) observe(q winnow.Query, end terminal) (a answer) {
	var err error
	a.rows, err = end.run(q.OnBadRow(func(e *winnow.RowError) error {
		a.bad = append(a.bad, badRow(f.position(e), e.Source != ""))
		a.fields, a.causes = append(a.fields, e.Field), append(a.causes, causeOf(e))
		if end.stops {
			return errors.New("stop")
		}
		return nil
	}))
	a.failed = err != nil
	return a
}

// causeOf says why a row is bad. Each input has its own words for what is not a row.
func causeOf(e *winnow.RowError) string {
	if e.Field == "" && strings.Contains(e.Err.Error(), "object") {
		return "not an object"
	}
	return fmt.Sprintf("%s: %v; %s", e.Field, e.Err, e.Fix)
}
