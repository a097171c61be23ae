package conformance_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// publicKeys are those of sample rows that the host allows. They cover most sample queries.
var publicKeys = []string{"id", "n", "s", "t", "v", "code", "took", "log", "tags", "list", "items", "a", "m", "end", "msg", "req"}

// drawUntrusted draws a query that Allow accepts, and rows that are all objects.
func drawUntrusted(g sample.Gen) (sample.Query, []any) {
	for {
		query := g.Query()
		_, err := trial.Parse(query, winnow.Allow(publicKeys...))
		if err == nil {
			return query, slices.DeleteFunc(g.Rows(16), func(row any) bool {
				_, isObject := row.(winnow.Row)
				return !isObject
			})
		}
	}
}

// ranks make the host's filter, "rank > 0", true, false and bad.
var ranks = []any{1, 1, 1, 0, "1"}

// withHidden gives each row a rank and hidden keys, and replaces the rows that the host's filter does not keep.
func withHidden(rows []any, hidden sample.Gen) (changed []any) {
	for i, row := range rows {
		object, rank := maps.Clone(row.(winnow.Row)), ranks[i%len(ranks)]
		for key := range object {
			if !slices.Contains(publicKeys, key) {
				delete(object, key)
			}
		}
		for _, key := range publicKeys {
			if rank != 1 {
				object[key] = hidden.Value()
			}
		}
		for _, key := range []string{"secret", "a.a", "a.b", "a.0", "a.b.a", "a.a.b", "items.n", "items.s", "tags.0", "list.2"} {
			object[key] = hidden.Value()
		}
		object["rank"] = rank
		changed = append(changed, object)
	}
	return changed
}

// untrustedOutcome returns what the author of a query gets to see.
func untrustedOutcome(q winnow.Query, f *feed) string {
	if q.Columns() == nil {
		q = q.Select(publicKeys...)
	}
	var bad strings.Builder
	rows, err := canonicalRows(q.OnBadRow(func(e *winnow.RowError) error {
		fmt.Fprintln(&bad, f.position(e), e.Field, e.Err, e.Fix, e.Rules)
		return nil
	}))
	return fmt.Sprintln(rows, err, bad.String())
}

func TestPropertyHiddenValuesAndDroppedRowsChangeNothing(t *testing.T) {
	trial.ForAllDrawn(t, 100, drawUntrusted, func(tr trial.Trial) error {
		steps, err := trial.Parse(tr.Query, winnow.Allow(publicKeys...))
		if err != nil {
			return nil //nolint:nilerr // shrinking has removed the select that a step needs
		}
		g := tr.Gen()
		for _, path := range everywhere {
			if path.raw && (tr.Times || tr.NonFinite) {
				continue
			}
			var outcomes [2]string
			for i := range outcomes {
				changed := tr
				changed.Rows = withHidden(tr.Rows, g)
				f := newFeed(changed)
				q := trial.InBatchesOf(path.from(f).Workers(1+g.Rand.IntN(3)), 1+g.Rand.IntN(200))
				outcomes[i] = untrustedOutcome(q.Where(winnow.Gt("rank", 0)).Apply(steps), f)
			}
			if outcomes[0] != outcomes[1] {
				return fmt.Errorf("%s:\n%s\nbut with other hidden values:\n%s", path.name, outcomes[0], outcomes[1])
			}
		}
		return nil
	})
}

func TestPropertyAGuardChangesNoAnswerWhereTheHostsFilterIsNeverBad(t *testing.T) {
	trial.ForAllDrawn(t, 300, trial.DrawQuery, func(tr trial.Trial) error {
		f, mine := newFeed(tr), winnow.Gt("id", 2)
		guarded, err := trial.Parse(tr.Query, winnow.Allow("."))
		if err != nil {
			return err
		}
		for _, path := range everywhere {
			if path.raw && tr.Times {
				continue
			}
			want := f.observe(path.from(f).Where(mine).Apply(trial.Parsed(tr.Query)), terminals[0])
			got := f.observe(path.from(f).Where(mine).Apply(guarded), terminals[0])
			if err := got.agrees(want, want.causes); err != nil {
				return fmt.Errorf("%s: %w", path.name, err)
			}
		}
		return nil
	})
}
