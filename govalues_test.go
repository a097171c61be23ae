package winnow_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/schema"
)

type payment struct {
	ID      int                 `json:"id"`
	Price   sample.Decimal      `json:"price"`
	Share   *big.Rat            `json:"share"`
	Note    sql.NullString      `json:"note"`
	Payer   *sample.StringValue `json:"payer"`
	At      *sample.Timestamp   `json:"at"`
	Took    time.Duration       `json:"took"`
	Waits   []time.Duration     `json:"waits"`
	Timeout *sample.Duration    `json:"timeout"`
	Err     error               `json:"err"`
	Attr    slog.Value          `json:"attr"`
	Config  map[any]any         `json:"config"`
}

var paidAt = time.Date(2026, 3, 1, 12, 0, 0, 250, time.UTC)

func payments() []payment {
	return []payment{
		{
			ID: 1, Price: sample.NewDecimal("100"), Share: big.NewRat(1, 4), Note: sql.NullString{String: "late", Valid: true},
			Payer: &sample.StringValue{Value: "ada"}, At: sample.NewTimestamp(paidAt), Took: time.Millisecond, Waits: []time.Duration{time.Minute},
			Timeout: &sample.Duration{Seconds: 1, Nanos: 5e8}, Err: errors.New("card declined"), Attr: slog.StringValue("x"), Config: map[any]any{"80": "http"},
		},
		{ID: 2, Price: sample.NewDecimal("20.5"), Took: 2 * time.Second},
	}
}

func (p payment) asMap() winnow.Row {
	return winnow.Row{
		"id": p.ID, "price": p.Price, "share": p.Share, "note": p.Note, "payer": p.Payer, "at": p.At, "took": p.Took,
		"waits": p.Waits, "timeout": p.Timeout, "err": p.Err, "attr": p.Attr, "config": p.Config,
	}
}

// paymentInputs returns the same rows in each way that Go values come in.
func paymentInputs() map[string]winnow.Query {
	structs := payments()
	maps := []winnow.Row{structs[0].asMap(), structs[1].asMap()}
	return map[string]winnow.Query{
		"structs": winnow.From(structs), "checked structs": winnow.From(structs).CheckRows(), "maps": winnow.From(maps),
		"index of structs": winnow.NewIndex(structs).Query(), "index of maps": winnow.NewIndex(maps).Query(),
	}
}

func TestGoValuesInConditions(t *testing.T) {
	onlyTheFirst := []winnow.Cond{
		winnow.Gt("price", 30), winnow.Gt("price", sample.NewDecimal("20.5")), winnow.In("price", []*big.Float{big.NewFloat(100)}),
		winnow.Eq("share", 0.25), winnow.Eq("id", *big.NewInt(1)),
		winnow.NotNull("note"), winnow.Ne("note", sql.NullString{}), winnow.Eq("note", sql.Null[string]{V: "late", Valid: true}),
		winnow.StartsWith("payer", "a"), winnow.Eq("payer", &sample.StringValue{Value: "ada"}),
		winnow.DateAfter("at", "2026-01-01"), winnow.Eq("at", sample.NewTimestamp(paidAt)), winnow.DateEquals("at", sample.NewTimestamp(paidAt)),
		winnow.Lt("took", time.Second), winnow.Lt("duration(took)", 1), winnow.Lt("duration(took)", new(time.Second)),
		winnow.Eq("duration(waits)", 60), winnow.Any("waits", winnow.Eq("duration(.)", time.Minute)),
		winnow.Cmp("duration(took)", "in", []time.Duration{time.Millisecond}), winnow.Lt("bucket(duration(took), 1)", time.Second),
		winnow.Eq("duration(timeout)", 1.5), winnow.Between("duration(timeout)", &sample.Duration{Seconds: 1}, 2*time.Second),
		winnow.Contains("err", "declined"), winnow.Eq("err", errors.New("card declined")),
		winnow.Eq("attr", "x"), winnow.Eq("id", slog.IntValue(1)),
		winnow.Eq("config.80", "http"), winnow.Eq("config", map[any]any{80: "http"}),
	}
	inputs := paymentInputs()
	for _, cond := range onlyTheFirst {
		steps := plan.Plan(inputs["maps"].Where(cond).Explain())
		stored, err := json.Marshal(steps)
		require.NoError(t, err)
		var loaded plan.Plan
		require.NoError(t, json.Unmarshal(stored, &loaded))
		for name, q := range inputs {
			assert.Equal(t, `{"id":1}`, trial.Transcript(t, q.Where(cond), "select id"), "%s: %s", name, steps)
			assert.Equal(t, `{"id":1}`, trial.Transcript(t, q.Apply(loaded), "select id"), "%s: %s", name, stored)
			assert.Equal(t, `{"id":1}`, trial.Transcript(t, q, steps.String()+" | select id"), "%s: %s", name, steps)
		}

		filter, err := winnow.Compile(cond, winnow.WithSchema(schema.Of[payment]()))
		require.NoError(t, err)
		tagger := newTagger(t, winnow.Rule{Tag: "met", When: cond})
		for _, p := range payments() {
			for _, row := range []any{p, &p, p.asMap()} {
				matched, matchErr := filter.Match(row)
				tags, tagErr := tagger.Tags(row)
				require.NoError(t, errors.Join(matchErr, tagErr))
				assert.Equal(t, p.ID == 1, matched, steps)
				assert.Equal(t, p.ID == 1, slices.Contains(tags, "met"), steps)
			}
		}
	}
}

func TestGoValuesInSteps(t *testing.T) {
	for text, want := range map[string]string{
		`sort price | limit 1 | select id`:                   `{"id":2}`,
		`stats sum(price), sum(duration(took)), count(note)`: `{"sum_price":120.5,"sum_took":2.001,"count_note":1}`,
		`select took as t | sort t | select duration(t)`:     "{\"t\":0.001}\n{\"t\":2}",
		`count by took | select duration(took)`:              "{\"took\":0.001}\n{\"took\":2}",
		`stats max(took) as t | select duration(t)`:          `{"t":2}`,
		`limit 1 | select price, share, note, payer, at, took, timeout, err, attr, config`: `{"price":100,"share":0.25,"note":"late","payer":"ada",` +
			`"at":"2026-03-01T12:00:00.00000025Z","took":1000000,"timeout":1500000000,"err":"card declined","attr":"x","config":{"80":"http"}}`,
	} {
		for name, q := range paymentInputs() {
			assert.Equal(t, want, trial.Transcript(t, q, text), "%s: %s", name, text)
		}
	}
}

func TestAnIndexTellsADurationFromItsNanoseconds(t *testing.T) {
	index := winnow.NewIndex([]winnow.Row{{"d": time.Second}, {"d": 1e9}, {"d": int64(1e9)}})
	assert.Equal(t, `{"count":1}`, trial.Transcript(t, index.Query(), `d > 0 and duration(d) == 1 | count`))
}

func TestGoValuesInResults(t *testing.T) {
	rows, err := winnow.From(payments()).Rows(ctx)
	require.NoError(t, err)
	assert.Equal(t, winnow.Row{
		"id": 1.0, "price": 100.0, "share": 0.25, "note": "late", "payer": "ada", "at": paidAt, "took": 1e6, "waits": []any{6e10},
		"timeout": 1.5e9, "err": "card declined", "attr": "x", "config": winnow.Row{"80": "http"},
	}, rows[0])

	for name, q := range paymentInputs() {
		all := q.Select("id", "price", "share", "note", "payer", "at", "took", "waits", "timeout", "err", "attr", "config")
		collected, err := winnow.Collect[payment](ctx, all)
		require.NoError(t, err)
		require.Len(t, collected, 2)
		for i, want := range payments() {
			assert.True(t, want.Attr.Equal(collected[i].Attr), name)
			want.Attr = collected[i].Attr // its string lies elsewhere
			assert.Equal(t, want, collected[i], name)
		}
	}
}

func TestCollectTakesNoSecondsForNanoseconds(t *testing.T) {
	for _, text := range []string{`select duration(took)`, `stats max(duration(took)) as t | select t as took`} {
		_, err := winnow.Collect[payment](ctx, trial.Apply(t, winnow.From(payments()), text))
		assert.ErrorContains(t, err, `the column "took" is in seconds`, text)
	}
}

func TestTheSchemaOfGoValues(t *testing.T) {
	for text, want := range map[string]string{
		`price == "100"`:       "price has type number, which",
		`note.String == "a"`:   "the type of note is string | null",
		`payer > 1`:            "payer has type string | null",
		`at.seconds > 1`:       "the type of at is time | null",
		`timeout contains "s"`: "timeout has type number | null",
	} {
		assert.ErrorContains(t, trial.Apply(t, winnow.From(payments()), text).Err(), want)
	}
}

func TestAGoDurationInAPlanIsADuration(t *testing.T) {
	where := func(key string) plan.Plan {
		f, _ := plan.ParseField(key)
		return plan.Of(plan.Where{Cond: plan.Test{Op: plan.Gt, Field: f, Operand: plan.Literal{Value: time.Second}}})
	}
	n, err := winnow.FromBytes([]byte(`{"took":"950ms"} {"took":"2s"}`)).Apply(where("duration(took)")).Count(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 1, n)
	assert.ErrorContains(t, winnow.FromBytes(nil).Apply(where("took")).Err(), "the unit of took is not known")
}
