package winnow_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

const accountLines = `{"id":1,"name":"Bo","secret":"z","user":{"n":1},"user.token":"t","address":{"city":"Oslo","street":"A"},"items":[{"sku":"a","cost":3},7]}
{"id":2,"name":"Al","secret":"y","address":{"street":"B"},"items":[{"cost":4}]}
{"id":3,"name":"Al","secret":"x"}
`

func accountView() winnow.Query {
	return winnow.FromBytes([]byte(accountLines)).Expose("id", "name", "user", "address.city", "items.sku")
}

func TestAViewShowsOnlyItsPaths(t *testing.T) {
	for text, want := range map[string]string{
		"id == 1":                                 `{"id":1,"name":"Bo","user":{"n":1},"address":{"city":"Oslo"},"items":[{"sku":"a"}]}`,
		"id == 2":                                 `{"id":2,"name":"Al","items":[{}]}`,
		"exists(user.token) | count":              `{"count":0}`,
		"any(items, sku == null) | select id":     `{"id":2}`,
		"any(address, city == null) | count":      `{"count":0}`,
		"unnest items | keep items.sku | limit 1": `{"items":{"sku":"a"}}`,
		"set secret = id * 2 | secret > 4":        `{"id":3,"name":"Al","secret":6}`,
		"count by name | count > 1":               `{"name":"Al","count":2}`,
		"expose id, user.token | id == 1":         `{"id":1}`,
	} {
		assert.Equal(t, trial.Output{Lines: want + "\n"}, trial.Written(trial.Apply(t, accountView(), text)), text)
	}
}

func TestAViewRefusesOtherPathsHoweverTheyAreNamed(t *testing.T) {
	view := accountView()
	var stored plan.Plan
	require.NoError(t, json.Unmarshal([]byte(`{"version":1,"steps":[{"kind":"sort","key":"secret"}]}`), &stored))
	underAllow, err := winnow.ParseCond(`secret == "z"`, winnow.Allow("secret"))
	require.NoError(t, err)
	errs := []error{
		view.Where(winnow.Eq("secret", "z")).Err(), view.Where(underAllow).Err(), view.Apply(stored).Err(),
		view.Where(winnow.Any("items", winnow.Gt("cost", 1))).Err(), view.Search("z", "secret").Err(),
		view.GroupBy("secret").Err(), view.Expose("secret").Err(), view.Expose("address").Err(),
		winnow.FromBytes(nil).Apply(view.Explain()).Sort("secret").Err(),
	}
	for _, text := range []string{
		"select . as all", "text(.) contains 'z'", "len(items) > 1", "set x = secret", "drop secret", "keep address", "distinct secret",
		`tag "t" when secret == "z"`, "stats max(address.street)", "id in [.secret]", `["user.token"] == "t"`, "set x = 1 | sort secret",
	} {
		errs = append(errs, trial.Apply(t, view, text).Err())
	}
	for i, err := range errs {
		assert.ErrorContains(t, err, "is not allowed", i)
		assert.ErrorAs(t, err, new(*winnow.QueryError), i)
	}
	assert.ErrorContains(t, view.Expose().Err(), "field")
	assert.ErrorContains(t, view.Expose("user[1]").Err(), "all of an array's elements or none")
}

func TestAViewHidesEarlierScoresAndTags(t *testing.T) {
	view := trial.Apply(t, winnow.FromBytes([]byte(accountLines)), `search "z" in secret | tag "host" when secret == "z"`).Expose("id")
	hits, err := view.Hits(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []winnow.Hit{{Row: winnow.Row{"id": 1.0}}}, hits)
	hits, err = trial.Apply(t, view, `tag "own" when id == 1`).Hits(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"own"}, hits[0].Tags)
	assert.ErrorContains(t, view.Sort("$score").Err(), "is not allowed")
}

func TestASortInAViewIsNoKeyOfOneBeforeIt(t *testing.T) {
	q := winnow.FromBytes([]byte(accountLines)).Sort("secret", winnow.Desc).Expose("id", "name").Sort("name").Select("id")
	assert.Equal(t, `{"id":2}{"id":3}{"id":1}`, strings.ReplaceAll(trial.Written(q).Lines, "\n", ""))
}

func TestHiddenFieldsOfRawRowsDoNotCountTowardsMaxHeldBytes(t *testing.T) {
	lines := strings.Repeat(`{"id":1,"secret":"`+strings.Repeat("x", 10_000)+`"}`+"\n", 20)
	rows, err := winnow.FromBytes([]byte(lines)).Expose("id").Sort("id").MaxHeldBytes(50_000).Rows(t.Context())
	require.NoError(t, err)
	assert.Len(t, rows, 20)
}

// A readCounter counts how often it is read.
type readCounter struct{ reads *int }

func (w readCounter) MarshalJSON() ([]byte, error) {
	*w.reads++
	return []byte(`"x"`), nil
}

func TestNoStepInAViewRunsOnADroppedRow(t *testing.T) {
	var reads int
	rows := make([]winnow.Row, 200)
	for i := range rows {
		rows[i] = winnow.Row{"id": i, "mine": i%2 == 0, "name": "a"}
		if i%2 == 1 {
			rows[i]["name"] = readCounter{&reads}
		}
	}
	mine := winnow.Eq("mine", true)
	for _, q := range []winnow.Query{winnow.From(rows), winnow.NewIndex(rows).Query()} {
		for _, view := range []winnow.Query{q.Where(mine).Expose("id", "name"), q.Expose("id", "name", "mine").Where(mine)} {
			for _, text := range []string{`name == "a"`, "sort name", "count by name", `tag "t" when name == "a"`, `search "a" in name`, "distinct name"} {
				_, err := trial.Apply(t, view, text).Workers(1).Rows(t.Context())
				require.NoError(t, err)
				assert.Zero(t, reads, text)
			}
			n, err := view.Where(winnow.Func(func(row winnow.Row) bool { return row["name"] == "a" })).Count(t.Context())
			require.NoError(t, err)
			assert.Equal(t, 100, n)
		}
	}
}

// asText is the place of raw JSON in what inputsOf returns.
const asText = 2

// inputsOf returns the rows as maps, as an index and as raw JSON.
func inputsOf(rows []any) []winnow.Query {
	var lines []byte
	withoutStrays := strings.NewReplacer(`\\`, `\\`, `\x`, `x`) // which would make the text malformed
	for _, row := range rows {
		lines = append(append(lines, withoutStrays.Replace(sample.Text(row))...), '\n')
	}
	return []winnow.Query{trial.FromMaps(rows), winnow.NewIndex(rows).Query(), winnow.FromBytes(lines, winnow.Lenient())}
}

var exposedPaths = []string{"id", "n", "s", "t", "code", "took", "log", "tags", "list", "items.n", "items.s", "a.a", "a.b.a", "b"}

// withOtherSecrets returns a row that differs in what exposedPaths hides.
func withOtherSecrets(g sample.Gen, row winnow.Row) winnow.Row {
	changed := func(v any, keys ...string) any {
		object, isObject := v.(winnow.Row)
		if !isObject {
			return v
		}
		object = maps.Clone(object)
		for _, key := range keys {
			object[key] = g.Value()
		}
		return object
	}
	row = changed(row, "v", "secret", "n.x", "b.a", "a.a.b").(winnow.Row)
	if a, ok := row["a"]; ok {
		row["a"] = changed(a, "0", "a.b")
	}
	if items, ok := row["items"].([]any); ok {
		others := make([]any, len(items))
		for i, item := range items {
			others[i] = changed(item, "parts")
		}
		row["items"] = others
	}
	return row
}

func TestPropertyHiddenFieldsAndDroppedRowsChangeNothingInAView(t *testing.T) {
	accepted := 0
	trial.ForAllDrawn(t, 1000, trial.DrawQuery, func(tr trial.Trial) error {
		g := tr.Gen()
		var rows, others []any
		for _, row := range tr.Rows {
			object, isObject := row.(winnow.Row)
			if !isObject {
				continue
			}
			object = maps.Clone(object)
			object["mine"] = g.Rand.IntN(3) > 0
			other := withOtherSecrets(g, object)
			if object["mine"] == false {
				other = winnow.Row{"mine": false, "n": g.Value(), "s": g.Value(), "t": g.Value(), "items": g.Value()}
			}
			rows, others = append(rows, object), append(others, other)
		}
		otherInputs := inputsOf(others)
		for i, input := range inputsOf(rows) {
			if i == asText && tr.Times { // JSON has no times
				continue
			}
			view := func(q winnow.Query) winnow.Query { return q.Where(winnow.Eq("mine", true)).Expose(exposedPaths...) }
			var seen [2][]string
			var results [2]trial.Result
			for j, q := range []winnow.Query{input, otherInputs[i]} {
				results[j] = trial.Run(view(q).Apply(trial.Parsed(tr.Query)))
				trial.Run(view(q).Where(winnow.Func(func(row winnow.Row) bool {
					seen[j] = append(seen[j], sample.Canonical(row, false))
					return true
				})))
			}
			if a, b := fmt.Sprint(results[0]), fmt.Sprint(results[1]); a != b || !reflect.DeepEqual(seen[0], seen[1]) {
				return fmt.Errorf("input %d gives\n%s\nand then\n%s", i, a, b)
			}
			if results[0].Failure == "" {
				accepted++
			}
		}
		return nil
	})
	assert.Greater(t, accepted, trial.Scaled(500))
}

func TestPropertyAViewGivesWhatItsRowsWould(t *testing.T) {
	trial.ForAllDrawn(t, 1000, trial.DrawQuery, func(tr trial.Trial) error {
		for i, input := range inputsOf(tr.Rows) {
			view := input.Expose(exposedPaths...)
			got := trial.Run(view.Apply(trial.Parsed(tr.Query)))
			// A Func makes the view rebuild each row before the next step.
			want := trial.Run(view.Where(winnow.Func(func(winnow.Row) bool { return true })).Apply(trial.Parsed(tr.Query)))
			if len(got.Bad)+len(want.Bad) == 0 && fmt.Sprint(got) != fmt.Sprint(want) {
				return fmt.Errorf("input %d gives\n%v\nand not\n%v", i, got, want)
			}
		}
		return nil
	})
}
