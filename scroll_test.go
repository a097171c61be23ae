package winnow_test

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

func numberedUsers(n int) []winnow.Row {
	rows := make([]winnow.Row, n)
	for i := range rows {
		rows[i] = winnow.Row{"id": i, "name": fmt.Sprint("user ", i*7919%(n/3+1)), "secret": "hunter2", "address": winnow.Row{"city": i % 3, "zip": i}}
	}
	return rows
}

// drawLastingSorts leaves out the keys that change with the time, which Scroll refuses.
func drawLastingSorts(g sample.Gen) (sample.Query, []any) {
	for {
		query, rows := trial.DrawSorts(g)
		if text := query.String(); !strings.Contains(text, "now") && !strings.Contains(text, "age(") {
			return query, rows
		}
	}
}

func TestPropertyScrollGivesTheSortedRows(t *testing.T) {
	trial.ForAllDrawn(t, 200, drawLastingSorts, func(tr trial.Trial) error {
		size := 1 + tr.Gen().Rand.IntN(5)
		for i, input := range inputsOf(tr.Rows) {
			for _, q := range []winnow.Query{input, input.Where(winnow.Ne("id", 2)).Expose(exposedPaths...), trial.InBatchesOf(input, 3).Workers(2)} {
				q = q.Apply(trial.Parsed(tr.Query)).SkipBadRows()
				want, wantErr := q.Sort("id").Rows(t.Context())
				got, err := trial.Scrolled(q, "id", size)
				if fmt.Sprint(got, err) != fmt.Sprint(want, wantErr) {
					return fmt.Errorf("input %d gives\n%v, %w\nand not\n%v, %w", i, got, err, want, wantErr)
				}
			}
		}
		return nil
	})
}

func TestPropertyScrollGivesAnUnchangedRowOnce(t *testing.T) {
	trial.ForAllDrawn(t, 300, drawLastingSorts, func(tr trial.Trial) error {
		g, rows, order := tr.Gen(), slices.Clone(tr.Rows), trial.Parsed(tr.Query)
		lasting, times := map[string]bool{}, map[string]int{}
		for _, row := range trial.Run(winnow.From(rows).Apply(order)).Rows {
			lasting[fmt.Sprint(row["id"])] = true
		}
		for token, page := "", 0; page == 0 || token != ""; page++ {
			found, next, err := sample.Pick(g, inputsOf(rows)[:asText]...).Apply(order).SkipBadRows().Scroll(t.Context(), "id", token, 1+g.Rand.IntN(4))
			if err != nil || url.QueryEscape(next) != next {
				return fmt.Errorf("page %d has the token %q: %w", page, next, err)
			}
			for _, row := range found {
				times[fmt.Sprint(row["id"])]++
			}
			token = next
			rows = slices.DeleteFunc(rows, func(row any) bool {
				object, _ := row.(winnow.Row)
				isGone := g.Rand.IntN(10) == 0
				if isGone {
					delete(lasting, fmt.Sprint(object["id"]))
				}
				return isGone
			})
			for _, row := range g.Rows(1) {
				if object, isObject := row.(winnow.Row); isObject {
					object["id"] = sample.Pick[any](g, -page-1, fmt.Sprint("new ", page))
					rows = slices.Insert(rows, g.Rand.IntN(len(rows)+1), row)
				}
			}
		}
		for id := range lasting {
			if times[id] != 1 {
				return fmt.Errorf("row %s came %d times", id, times[id])
			}
		}
		return nil
	})
}

func TestScrollFollowsASortThroughLaterSteps(t *testing.T) {
	users := winnow.NewIndex(numberedUsers(200)).Query()
	for text, want := range map[string]string{
		"":                                             "",
		"sort id desc":                                 "sort id desc",
		"sort name | expose id, name":                  "sort name, id | keep id, name",
		"sort name | id > 9 | drop secret":             "sort name, id | id > 9 | drop secret",
		"sort address.city | drop address.zip":         "sort address.city, id | drop address.zip",
		"sort id desc | limit 10":                      "sort id desc | limit 10",
		"sort len(name) | select name as n, id":        "sort len(name), id | select name as n, id",
		"sort name | select id as name, name as n, id": "sort name, id | select id as name, name as n, id",
		"sort secret | count by id":                    "count by id",
		`search "1" in name | set s = $score | sort s`: `search "1" in name | set s = $score | sort s, id`,
	} {
		got, err := trial.Scrolled(trial.Apply(t, users, text), "id", 7)
		require.NoError(t, err, text)
		assert.Equal(t, trial.Run(trial.Apply(t, users, want)).Rows, got, text)
	}
}

func TestScrollRefusesAKeyThatTheResultDoesNotShow(t *testing.T) {
	users := winnow.From(numberedUsers(5))
	for text, want := range map[string]string{
		"expose name":                              "the field id is not allowed",
		"select name":                              "no column can give id",
		"sort secret | expose id":                  "hides or changes this key",
		"sort len(secret) | select id":             "hides or changes this key",
		"sort secret | select id, name as secret":  "hides or changes this key",
		"sort secret | set secret = 1":             "hides or changes this key",
		"sort address.zip | drop address":          "hides or changes this key",
		"sort address.zip | expose id, address":    "hides or changes this key",
		"sort address.zip | keep id, address.city": "hides or changes this key",
		"sort text(.) | drop secret":               "hides or changes this key",
		`search "u" in name`:                       "no score or tag",
		"sort age(name)":                           "changes with the time",
	} {
		_, _, err := trial.Apply(t, users, text).Scroll(t.Context(), "id", "", 2)
		assert.ErrorContains(t, err, want, text)
		assert.ErrorAs(t, err, new(*winnow.QueryError), text)
	}
	_, _, err := users.Scroll(t.Context(), "id", "", 0)
	assert.ErrorContains(t, err, "at least 1 row")
}

func TestScrollRefusesABadToken(t *testing.T) {
	users := winnow.From(numberedUsers(5))
	byName := users.Sort("name")
	_, token, err := byName.Scroll(t.Context(), "id", "", 2)
	require.NoError(t, err)
	for i := range token {
		other := string(token[i] ^ 1)
		for _, damaged := range []string{token[:i] + other + token[i+1:], token[:i] + token[i+1:], token[:max(i, 1)], token + other} {
			_, _, err := byName.Scroll(t.Context(), "id", damaged, 2)
			require.ErrorIs(t, err, winnow.ErrBadToken)
			assert.ErrorContains(t, err, "damaged")
		}
	}
	for _, q := range []winnow.Query{users, users.Sort("secret"), users.Sort("name", winnow.Desc), users.Sort("name", winnow.NullsFirst), users.Sort("name", winnow.Natural)} {
		_, _, err := q.Scroll(t.Context(), "id", token, 2)
		assert.ErrorContains(t, err, "another ordering")
		assert.ErrorAs(t, err, new(*winnow.QueryError))
	}
}

func TestPropertyAForgedTokenGivesRowsOrIsRefused(t *testing.T) {
	q := winnow.NewIndex(numberedUsers(20)).Query().Sort("name")
	_, token, err := q.Scroll(t.Context(), "id", "", 2)
	require.NoError(t, err)
	data, err := base64.RawURLEncoding.DecodeString(token)
	require.NoError(t, err)
	trial.ForAll(t, 3000, func(g sample.Gen) error {
		const header = 12
		forged := slices.Clone(data[:header])
		for range g.Rand.IntN(6) {
			forged = append(forged, byte(g.Rand.IntN(17)))
		}
		binary.BigEndian.PutUint32(forged, crc32.ChecksumIEEE(forged[4:]))
		if _, _, err := q.Scroll(t.Context(), "id", base64.RawURLEncoding.EncodeToString(forged), 2); !errors.Is(err, winnow.ErrBadToken) {
			return err
		}
		return nil
	})
}

func TestScrollRefusesARepeatOfTheUniqueField(t *testing.T) {
	q := winnow.FromBytes([]byte(`{"id":1,"n":1} {"id":2,"n":2} {"id":2.0,"n":2} {"id":3,"n":3}`)).Sort("n").SkipBadRows()
	for size := 1; size < 5; size++ {
		_, err := trial.Scrolled(q, "id", size)
		assert.ErrorContains(t, err, "id: two rows have the number 2", size)
		assert.ErrorAs(t, err, new(*winnow.RowError))
	}
	_, err := trial.Scrolled(q, "ID", 2)
	assert.ErrorContains(t, err, "two rows have no value in the unique field")
}

func TestScrollEndsWithItsLastRow(t *testing.T) {
	for _, k := range [][2]int{{0, 1}, {4, 4}, {4, math.MaxInt}} {
		rows, next, err := winnow.From(numberedUsers(k[0])).Scroll(t.Context(), "id", "", k[1])
		require.NoError(t, err)
		assert.Equal(t, numberedUsers(k[0]), rows)
		assert.Empty(t, next)
	}
}

func TestScrollGoesOnPastARowThatCannotBeGiven(t *testing.T) {
	rows := numberedUsers(6)
	rows[1]["name"], rows[2]["name"] = make(chan int), make(chan int)
	got, err := trial.Scrolled(winnow.From(rows).Expose("id", "name").SkipBadRows(), "id", 2)
	require.NoError(t, err)
	assert.Len(t, got, 4)
}

func TestScrollInAViewSortsByTheColumnsOfAnIndex(t *testing.T) {
	index := winnow.NewIndex(numberedUsers(200))
	_, err := trial.Scrolled(index.Query().Where(winnow.Ne("deleted", true)).Expose("id", "name").Where(winnow.Gt("len(name)", 6)).Sort("name"), "id", 50)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"deleted", "name", "id", "sort name", "sort id"}, index.Stats().Columns)
}

func BenchmarkScroll(b *testing.B) {
	index := winnow.NewIndex(numberedUsers(150_000))
	trial.BenchmarkPages(b, index.Query().Where(winnow.Ne("deleted", true)).Expose("id", "name", "address.city"), "name", "address.city desc")
}

func TestPropertyScrollOverAChangingIndexGivesThePagesOfItsRows(t *testing.T) {
	trial.ForAll(t, 20, func(g sample.Gen) error {
		draw := func(id int) winnow.Row {
			return winnow.Row{"id": id, "n": sample.Pick[any](g, nil, "a", g.Rand.IntN(5), g.Rand.Float64()*5)}
		}
		var rows []winnow.Row
		for id := range 600 {
			rows = append(rows, draw(2*id))
		}
		index, order := winnow.NewIndex(rows, winnow.KeyedBy("id")), sample.Pick(g, winnow.Asc, winnow.Desc, winnow.NullsFirst)
		for token, page := "", 0; page == 0 || token != ""; page++ {
			now, err := index.Query().Rows(t.Context())
			require.NoError(t, err)
			want, next, err := winnow.From(now).Sort("n", order).Scroll(t.Context(), "id", token, 9)
			require.NoError(t, err)
			got, _, err := winnow.ScrollOf[winnow.Row](t.Context(), index.Query().Sort("n", order), "id", token, 9)
			require.NoError(t, err)
			if !reflect.DeepEqual(got, want) {
				return fmt.Errorf("page %d has\n%v\nand not\n%v", page, got, want)
			}
			token = next
			require.NoError(t, errors.Join(index.Put(draw(g.Rand.IntN(1200))), index.Put(draw(g.Rand.IntN(1200))), index.Delete(g.Rand.IntN(1200))))
		}
		return nil
	})
}
