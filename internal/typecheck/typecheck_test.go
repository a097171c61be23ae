package typecheck_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/schema"
)

var customers = schema.Object(schema.Fields{
	"id": schema.Union(schema.Integer(), schema.String()), "name": schema.String(), "age": schema.Number().Nullable(),
	"premium": schema.Bool(), "role": schema.Enum("admin", "guest"), "joined": schema.Time().Optional(),
	"tags":    schema.Array(schema.String()),
	"address": schema.Object(schema.Fields{"city": schema.String(), "geo.lat": schema.Number()}),
	"orders": schema.Array(schema.Object(schema.Fields{
		"total": schema.Number(), "items": schema.Array(schema.Object(schema.Fields{"sku": schema.String()})),
	})),
	"scores": schema.Map(schema.Number()),
	"extra":  schema.Object(schema.Fields{"note": schema.String()}).Open(),
})

// mistakes returns what a schema has against a query. It parses with no check of its own.
func mistakes(t *testing.T, s schema.Schema, text string) error {
	steps, err := plan.Parse(text)
	require.NoError(t, err)
	rows := winnow.From([]winnow.Row{{"name": "Ada", "age": 36}})
	first, last := rows.WithSchema(s).Apply(steps), rows.Apply(steps).WithSchema(s)
	assert.Equal(t, fmt.Sprint(first.Err()), fmt.Sprint(last.Err()), "wherever WithSchema stands")
	if first.Err() != nil {
		_, err = first.Rows(t.Context())
		assert.EqualError(t, err, first.Err().Error())
	}
	return first.Err()
}

func TestWhatASchemaRefuses(t *testing.T) {
	for _, c := range [][2]string{
		{`nmae == "Ada"`, `step 1 (where): unknown field nmae; did you mean name?`},
		{`address.City == "Oslo"`, `unknown field address.City; did you mean address.city?`},
		{`address.zip == 1`, `unknown field address.zip; the fields there are city, ["geo.lat"]`},
		{`exists(name.first)`, `unknown field name.first: the type of name is string, with no fields`},
		{`name > 5`, `name has type string, which the number 5 does not fit; if it holds numerals, write number(name)`},
		{`age == "36"`, `age has type number | null, which the string "36" does not fit; write it without quotes`},
		{`age != true`, `which the boolean true does not fit`},
		{`premium > true`, `> takes a number, a string or a time, not the boolean true`},
		{`premium > 0`, `premium has type boolean, which has no order for >; test it with == or !=`},
		{`limit 1 | sort premium`, `step 2 (sort): premium has type boolean, which is not sortable`},
		{`sort address`, `address has type object, which is not sortable`},
		{`stats sum(name)`, `step 1 (stats): sum: name has type string, not a number; if it holds numerals, write number(name)`},
		{`stats max(name)`, `not a number or a time`},
		{`stats avg(joined)`, `joined has type time, not a number`},
		{`select name | age > 18`, `no column can give age, which an earlier step selected away: the columns here are ["name"]`},
		{`age in [1, "two"]`, `the string "two" does not fit`},
		{`role == "admn"`, `role has type "admin" | "guest", which the string "admn" does not fit; did you mean "admin"?`},
		{`role not in ["ADMIN"]`, `the string "ADMIN" does not fit`},
		{`age contains "3"`, `age has type number | null, and contains tests strings; to read it as it is written, use text(age)`},
		{`joined startswith "2026"`, `joined has type time, and startswith tests strings`},
		{`joined > "soon"`, `joined has type time, which the string "soon" does not fit`},
		{`name > now-1h`, `name has type string, not a time`},
		{`datetime(name) > now`, `datetime(name): datetime is given string, and takes a time or an epoch`},
		{`all(tags, not . != datetime("2026-01-01"))`, `. has type string, not a time`},
		{`premium == now`, `premium has type boolean, not a time`},
		{`any(address, city == "Oslo")`, `address has type object, and any, all and none take an array`},
		{`all(orders, totl > 1)`, `unknown field totl; did you mean total?`},
		{`any(orders, any(items, sku > 1))`, `sku has type string`},
		{`none(tags, . == 1)`, `. has type string`},
		{`orders.items.sku == "A"`, `orders.items.sku crosses two arrays; write any(orders, items.sku ...)`},
		{`select orders.items.sku`, `orders.items.sku crosses two arrays; pick one element, as in orders[0]`},
		{`joined < "2026-03"`, `joined has type time, which the string "2026-03" does not fit`},
		{`tags == [1]`, `which an array does not fit`},
		{`scores.maths == "A"`, `scores.maths has type number`},
		{`extra.note > 1`, `extra.note has type string`},
		{`len(age) > 1`, `len is given number | null, and takes a string, an array or an object`},
		{`number(premium) > 1`, `number is given boolean`},
		{`json(address).town == 1`, `json(address).town: unknown field town`},
		{`select name as n | n > 1`, `step 2 (where): n has type string`},
		{`select len(tags) as n | n contains "1"`, `n has type number`},
		{`select orders.total as t | t.x == 1`, `unknown field t.x`},
		{`select address | address.ctiy == "Oslo"`, `did you mean address.city?`},
		{`count by role | role == "root"`, `the string "root" does not fit`},
		{`count by tags | any(tags, . == "a")`, `tags has type string, and any`},
		{`stats max(joined) as last | last contains "1"`, `last has type time | null`},
		{`distinct nam`, `did you mean name?`},
	} {
		assert.ErrorContains(t, mistakes(t, customers, c[0]), c[1], c[0])
	}
}

func TestWhatASchemaAccepts(t *testing.T) {
	for _, text := range []string{
		`id == 1 or id == "a" or id startswith "a" | sort id | stats sum(id)`,
		`age == null and name != null and exists(joined) and age between 1 and 2.5`,
		`role == "ADMIN" ignorecase and role > "a" and role contains "x" | sort role`,
		`joined > now-1h and joined == "2026-03-01" and joined < "2026-03-01" and text(joined) contains "2026"`,
		`datetime(age) > now and datetime(text(name)) > now and number(name) > 1 and duration(name) > 1`,
		`age < now and age == datetime("2026-01-01") and age between "2026-01-01" and "2026-02-01"`,
		`name > "2026-01-01" and all(tags, not . between "2026-01-01" and "2026-02-01")`,
		`tags == "a" and tags == ["a"] and tags[-1] > "a" and len(tags) > 1 | sort tags`,
		`address.geo.lat > 1 and address["geo.lat"] > 1 and text(.) contains "x"`,
		`orders.total > 1 and orders[0].items.sku == "A" and any(orders.items, sku == "A") and any(orders.total, . > 1)`,
		`scores.a.b > 1 and extra.other.deep contains "x" and any(extra.list, x > now) and any(json(name).list, x == 1)`,
		`select address.city, orders.total as totals, text(address) as t, len(orders.items) as n | address.city == "Oslo" and all(totals, . > 1) and any(t, . == "a") and any(n, . > 1)`,
		`stats min(joined) as first, percentile(age, 50) by bucket(joined, 1h), premium | first < now and joined < now and premium == true | sort p50_age`,
	} {
		assert.NoError(t, mistakes(t, customers, text), text)
		assert.NoError(t, mistakes(t, schema.Schema{}, text), text)
	}
}

func TestSchemasAsPeopleWriteThem(t *testing.T) {
	const properties = `"properties":{"name":{"type":"string"},"id":true,"line1":true}`
	for _, document := range []string{
		`{` + properties + `}`,
		`{"items":{` + properties + `}}`,
		`{"type":"array","items":{"type":"object",` + properties + `}}`,
		`{"oneOf":[{"type":"object","properties":{"error":true}},{"type":"array","items":{` + properties + `}}]}`,
	} {
		s, err := schema.FromJSONSchema([]byte(document))
		require.NoError(t, err)
		require.NoError(t, mistakes(t, s, `name == "x" and other == 1 and ip == 1 and line2 == 1`), "nothing says that there are no other keys")
		require.ErrorContains(t, mistakes(t, s, `nmae == "x"`), "did you mean name?")
		require.ErrorContains(t, mistakes(t, s, `name == 1`), "name has type string")
		require.NoError(t, mistakes(t, s, `name.first == 1`), "a dotted key may stand beside it")
		assert.Equal(t, `{"count":1}`, trial.Transcript(t, winnow.FromBytes([]byte(`[{"name":"x"}]`)).WithSchema(s).CheckRows(), "count"))
	}

	s, err := schema.FromJSONSchema([]byte(`{"properties":{"user":{` + properties + `},"day":{"type":"string","format":"date"},"gone":false}}`))
	require.NoError(t, err)
	stored, err := json.Marshal(s)
	require.NoError(t, errors.Join(err, json.Unmarshal(stored, &s)))
	require.NoError(t, mistakes(t, s, `day > now and day startswith "2026"`))
	require.ErrorContains(t, mistakes(t, s, `user.nmae == "x"`), "did you mean user.name?")
	require.ErrorContains(t, mistakes(t, s, `user.name > 5`), "has type string")
	require.ErrorContains(t, mistakes(t, s, `gone == 1`), "allows no value at gone")
}

func TestMistakesAreReportedTogether(t *testing.T) {
	assert.EqualError(t, mistakes(t, customers, `nmae == 1 or age in ["a"] | select agee, name | sort agee | limit 1 | id == 1`),
		`step 1 (where): unknown field nmae; did you mean name?
step 1 (where): age has type number | null, which the string "a" does not fit
step 2 (select): unknown field agee; did you mean age?
id == 1: no column can give id, which an earlier step selected away: the columns here are ["agee" "name"]`)
	assert.Len(t, strings.Split(mistakes(t, customers, sample.Numbered("x# == 1", " or ", 1000)).Error(), "\n"), 20)
}

func inferred(rows []any) (s schema.Schema, objects []any, err error) {
	objects = slices.DeleteFunc(slices.Clone(rows), func(row any) bool {
		_, ok := row.(winnow.Row)
		return !ok
	})
	if len(objects) > 0 {
		s, err = schema.Infer(objects)
	}
	return s, objects, err
}

// The schema comes from only some of the rows, so the others may well break it.
func TestPropertyASchemaNeverChangesAnAnswer(t *testing.T) {
	accepted, refused := 0, 0
	trial.ForAllDrawn(t, 400, trial.DrawQuery, func(tr trial.Trial) error {
		s, _, err := inferred(tr.Rows[:len(tr.Rows)/2])
		plain := trial.FromMaps(tr.Rows).Apply(trial.Parsed(tr.Query))
		if plain.WithSchema(s).Err() != nil {
			refused++
			return err
		}
		accepted++
		if got, want := trial.Transcript(t, plain.WithSchema(s), ""), trial.Transcript(t, plain, ""); got != want {
			return fmt.Errorf("got %s\nwant %s", got, want)
		}
		return err
	})
	assert.Greater(t, accepted, refused/3)
	assert.Greater(t, refused, accepted/10)
}

func TestPropertyRowsFitWhatIsInferredFromThem(t *testing.T) {
	trial.ForAllDrawn(t, 200, func(g sample.Gen) (sample.Query, []any) { return nil, g.Rows(8) }, func(tr trial.Trial) error {
		s, objects, err := inferred(tr.Rows)
		stored, storeErr := json.Marshal(s)
		loaded, loadErr := schema.FromJSONSchema(stored)
		_, checkErr := winnow.From(objects).WithSchema(s).CheckRows().Count(t.Context())
		_, loadedErr := winnow.From(objects).WithSchema(loaded).CheckRows().Count(t.Context())
		return errors.Join(err, storeErr, loadErr, checkErr, loadedErr)
	})
}

// A field that some row has is never refused, except that a time is not read as a string.
func TestPropertyAFieldThatRowsHaveIsKnown(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) {
		return sample.Query{{Kind: "select", Columns: []sample.Column{{Field: g.Field(), As: "x"}}}}, g.Rows(3)
	}
	trial.ForAllDrawn(t, 1000, draw, func(tr trial.Trial) error {
		s, objects, err := inferred(tr.Rows)
		q := winnow.From(objects).Apply(trial.Parsed(tr.Query))
		if found, _ := q.Where(winnow.Exists("x")).SkipBadRows().Count(t.Context()); found > 0 {
			if refusal := q.WithSchema(s).Err(); refusal != nil && !strings.Contains(refusal.Error(), "is given time") {
				return refusal
			}
		}
		return err
	})
}
