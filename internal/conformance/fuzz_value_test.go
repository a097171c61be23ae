package conformance_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// fuzzNeighbors has lists of values that are equal, or nearly so.
var fuzzNeighbors = [][]string{
	{`0`, `-0`, `-0.0`, `5e-324`, `1e-999`, `false`, `null`, `""`},
	{`1`, `1.0`, `10e-1`, `"1"`, `true`, `[1]`, `-1`, `0.1`, `0.10000000000000001`},
	{`9007199254740992`, `9007199254740993`, `9007199254740993.0`, `-9007199254740993`, `-9007199254740992.0`},
	{`9223372036854775807`, `9223372036854775808`, `9223372036854775808.0`, `-9223372036854775808`, `-9223372036854775809`},
	{`18446744073709551615`, `18446744073709551616`, `18446744073709551617`, `1.8446744073709552e19`, `100000000000000000000000`, `1e23`},
	{`"a"`, `"\u0061"`, `"a\u0000"`, `"a\u0000b"`, `"A"`, `"\ud800"`, `"\ufffd"`, `"a long shared start, 1"`, `"a long shared start, 2"`},
	{`"2026-03-01T12:00:00Z"`, `"2026-03-01 13:00+01"`, `"2026-03-01T12:00:00.000000000"`, `"2026-03-01"`, `"2026-03-01T"`},
	{`{}`, `[]`, `{"a":null}`, `[null]`, `[[]]`, `[[],[]]`, `["a",null]`, `[3,"b",null,true]`},
	{`{"a":1,"b":[2]}`, `{"b":[2.0], "\u0061":1}`, `{"a":0,"b":[2],"a":1}`, `{"a":{"b":[2]}}`, `[[[[[[{"a":1,"a":2}]]]]]]`, `[[[[[[{"a":2}]]]]]]`},
}

// fuzzExact returns a decoded number other than NaN without rounding, and nil for any other value.
func fuzzExact(v any) *big.Float {
	switch v := v.(type) {
	case float64:
		if !math.IsNaN(v) {
			return big.NewFloat(v)
		}
	case int64, uint64, json.Number:
		n, _ := new(big.Int).SetString(fmt.Sprint(v), 10)
		return new(big.Float).SetInt(n)
	}
	return nil
}

func fuzzEqual(a, b any) bool {
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, fuzzEqual)
	case winnow.Row:
		b, ok := b.(winnow.Row)
		return ok && maps.EqualFunc(a, b, fuzzEqual)
	}
	if x, y := fuzzExact(a), fuzzExact(b); x != nil && y != nil {
		return x.Cmp(y) == 0
	}
	return a == b
}

// fuzzJoinable reports whether neither key is the start of the other, unless they are the same.
func fuzzJoinable(a, b []byte) bool {
	return len(a) == len(b) || !bytes.HasPrefix(a, b) && !bytes.HasPrefix(b, a)
}

func FuzzEqual(f *testing.F) {
	for _, texts := range fuzzNeighbors {
		for i, text := range texts {
			for _, other := range texts[:i] {
				f.Add(text, other)
			}
		}
	}
	for _, e := range sample.Cases(f) {
		if len(e.Want) > 0 {
			first, _, _ := strings.Cut(e.Input, "\n")
			f.Add(first, string(e.Want[0]))
		}
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		type form struct {
			decoded any
			value   semantics.Value
			key     []byte
		}
		var forms []form
		add := func(text string) (decoded any) {
			decoded, ok := sample.DefaultDecoder.Decode(text)
			if !ok {
				return nil
			}
			for _, v := range []semantics.Value{semantics.Raw(strings.TrimSpace(text)), semantics.Of(decoded)} {
				key, fault := v.AppendKey(nil)
				require.Nil(t, fault)
				forms = append(forms, form{decoded, v, key})
			}
			return decoded
		}
		// Two fuzzed texts are seldom equal, so a third spells the first anew.
		respelled, err := json.Marshal(add(a))
		require.NoError(t, err)
		add(string(respelled))
		add(b)
		for i, x := range forms {
			for j, y := range forms {
				want := fuzzEqual(x.decoded, y.decoded)
				if semantics.Equal(x.value, y.value) != want || bytes.Equal(x.key, y.key) != want || !fuzzJoinable(x.key, y.key) {
					t.Fatalf("forms %d and %d: equal should be %v of %#v and %#v, with keys %x and %x", i, j, want, x.decoded, y.decoded, x.key, y.key)
				}
			}
		}
	})
}

// A fuzzPlace is where docs/language.md puts a value in the ascending order.
type fuzzPlace struct {
	rank   int
	number *big.Float
	text   string
}

const (
	fuzzRankNumber = iota
	fuzzRankText
	fuzzRankBool
	fuzzRankUnordered
	fuzzRankNull
)

func fuzzPlaceOf(v any) fuzzPlace {
	switch v := v.(type) {
	case nil:
		return fuzzPlace{rank: fuzzRankNull}
	case bool:
		return fuzzPlace{rank: fuzzRankBool, text: strconv.FormatBool(v)}
	case time.Time:
		return fuzzPlace{rank: fuzzRankText, text: v.UTC().Format("2006-01-02T15:04:05.000000000Z")}
	case string:
		if instant, ok := fuzzSpelledTime(v, time.UTC); ok {
			return fuzzPlaceOf(instant)
		}
		return fuzzPlace{rank: fuzzRankText, text: v}
	}
	if n := fuzzExact(v); n != nil {
		return fuzzPlace{rank: fuzzRankNumber, number: n}
	}
	return fuzzPlace{rank: fuzzRankUnordered}
}

func fuzzCompare(order semantics.Order, a, b fuzzPlace) int {
	ascending := cmp.Or(cmp.Compare(a.rank, b.rank), strings.Compare(a.text, b.text))
	if a.number != nil && b.number != nil {
		ascending = a.number.Cmp(b.number)
	}
	if last := max(a.rank, b.rank); order.Descending && last < fuzzRankUnordered || order.NullsFirst && last == fuzzRankNull {
		return -ascending
	}
	return ascending
}

// fuzzPlaceOfField is the place of the non-null item that would come first.
func fuzzPlaceOfField(order semantics.Order, v any) fuzzPlace {
	items, isArray := v.([]any)
	if !isArray {
		return fuzzPlaceOf(v)
	}
	first := fuzzPlaceOf(nil)
	order.NullsFirst = false
	for _, item := range items {
		if place := fuzzPlaceOf(item); fuzzCompare(order, place, first) < 0 {
			first = place
		}
	}
	return first
}

func fuzzIsSortable(v any) bool {
	var m model
	return !slices.ContainsFunc(m.flatten([]any{v}), func(item any) bool { return m.isArray(item) || m.isObject(item) })
}

// fuzzValue reads any text as a value, also one that JSON cannot hold.
func fuzzValue(text string) any {
	if v, ok := sample.DefaultDecoder.Decode(text); ok {
		return v
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	if instant, ok := fuzzSpelledTime(text, time.UTC); ok {
		return instant
	}
	return text
}

func FuzzSort(f *testing.F) {
	for _, texts := range fuzzNeighbors {
		lines := strings.Join(texts, "\n") + "\nNaN\n-Inf\nInf\n2026-03-01 11:00-01\n\xff\nnull"
		for order := range 4 {
			// Past 48 rows the sort goes by radix.
			for _, count := range []uint8{20, 130} {
				f.Add(lines, order&1 != 0, order&2 != 0, count, count/8, count/2)
			}
		}
	}
	f.Fuzz(func(t *testing.T, lines string, descending, nullsFirst bool, count, limit, batch uint8) {
		order := semantics.Order{Descending: descending, NullsFirst: nullsFirst}
		var values []any
		var places []fuzzPlace
		for _, line := range strings.SplitN(lines, "\n", 16) {
			v := fuzzValue(line)
			values, places = append(values, v), append(places, fuzzPlaceOfField(order, v))
		}
		fuzzCheckOrder(t, order, values)

		rows, want := make([]winnow.Row, count), make([]int, count)
		for i := range rows {
			rows[i], want[i] = winnow.Row{"v": values[i%len(values)], "i": i}, i
		}
		unsortable := slices.DeleteFunc(slices.Clone(want), func(i int) bool { return fuzzIsSortable(values[i%len(values)]) })
		want = slices.DeleteFunc(want, func(i int) bool { return slices.Contains(unsortable, i) })
		slices.SortStableFunc(want, func(i, j int) int { return fuzzCompare(order, places[i%len(values)], places[j%len(values)]) })
		indexes := func(q winnow.Query) []int {
			got, bad := []int{}, []int{}
			for row, err := range q.OnBadRow(func(e *winnow.RowError) error {
				bad = append(bad, e.Position-1)
				return nil
			}).Iter(ctx) {
				require.NoError(t, err)
				got = append(got, row["i"].(int))
			}
			if limit > 0 {
				require.Equal(t, unsortable, bad)
			}
			return got
		}
		key, _ := plan.ParseField("v")
		sorted := trial.InBatchesOf(winnow.From(rows).Apply(plan.Of(plan.Sort{Key: key, Order: order})).Workers(1+int(batch%2)), int(batch))
		require.Equal(t, want, indexes(sorted))
		require.Equal(t, want[:min(int(limit), len(want))], indexes(sorted.Limit(int(limit))), "with a limit")
	})
}

// fuzzCheckOrder holds Compare and AppendKey to the oracle. Bytes are totally
// ordered, so a Compare that agrees with the keys on every pair is too.
func fuzzCheckOrder(t *testing.T, order semantics.Order, values []any) {
	var places []fuzzPlace
	var keys [][]byte
	for _, v := range values {
		places, keys = append(places, fuzzPlaceOf(v)), append(keys, order.AppendKey(nil, semantics.Of(v)))
	}
	for i, a := range values {
		for j, b := range values {
			want, got := fuzzCompare(order, places[i], places[j]), order.Compare(semantics.Of(a), semantics.Of(b))
			if got != want || bytes.Compare(keys[i], keys[j]) != want || !fuzzJoinable(keys[i], keys[j]) {
				t.Fatalf("%#v against %#v should be %d: Compare gave %d, and the keys are %x and %x", a, b, want, got, keys[i], keys[j])
			}
		}
	}
}
