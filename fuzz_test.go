package winnow_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

var fuzzWords = strings.Fields(`where sort limit offset select distinct stats count by as asc desc nulls first and or not in
	between contains startswith matches ignorecase exists( any( all( none( number( datetime( duration( bucket( len( text( json(
	count( count_distinct( sum( avg( min( max( percentile( now null true NaN Infinity == != <= | ["a"] .["a"] [-1] 5m 1e18
	search tag when $score $tags ^2 lower( first( tail set keep drop unnest lookup on head natural is count(*) # + - * / % .a 1w 1mo :v :list :table
	if( coalesce( least( greatest( abs( ceil( floor( round( kind( upper( trim( substr( concat( split( join( replace( extract( pattern(
	keys( values( entries( find( filter( cidr( bytes( severity( logfmt( url( parse_time( format_time( age(
	last( list( list_distinct( min_by( max_by( median( p99( stddev(`)

// fuzzParams gives values to the parameters that the words and the seeds name.
var fuzzParams = winnow.Params{"v": "2m3s", "list": []any{1, "2", nil}, "table": []winnow.Row{{"k": 3, "s": "x"}, {"k": "2m3s"}}}

// fuzzSeeds adds to the fixed seeds some that are drawn, and some with parameters.
func fuzzSeeds(f *testing.F) []sample.Case {
	seeds := sample.Seeds(f)
	for _, query := range []string{`s == :v or a in :list | select concat(:v, s) as c`, `lookup :table on s == k as r | select r`} {
		seeds = append(seeds, sample.Case{Query: query, Input: sample.SeedRows})
	}
	g := sample.Gen{Rand: rand.New(rand.NewPCG(1, 0))}
	for _, query := range trial.Queries(g, 100) {
		input, _ := g.Document(g.Rows(3))
		seeds = append(seeds, sample.Case{Query: query, Input: input})
	}
	return seeds
}

// fuzzSpellOut turns stray bytes from 0x80 up into words of the language, which
// mutation would seldom spell. Higher bytes stay, as text that is not UTF-8.
func fuzzSpellOut(text string) string {
	var spelled strings.Builder
	for text != "" {
		_, size := utf8.DecodeRuneInString(text)
		if word := int(text[0] - 0x80); size == 1 && word < len(fuzzWords) {
			spelled.WriteString(fuzzWords[word])
		} else {
			spelled.WriteString(text[:size])
		}
		text = text[size:]
	}
	return spelled.String()
}

// fuzzSame is require.Equal, except that NaN is the same as NaN.
func fuzzSame(t *testing.T, want, got any, context ...any) {
	t.Helper()
	require.Equal(t, fmt.Sprintf("%#v", want), fmt.Sprintf("%#v", got), context...)
}

// fuzzCheckError holds an error to what can be logged or shown to whoever caused it.
func fuzzCheckError(t *testing.T, err error) {
	t.Helper()
	message := err.Error()
	require.LessOrEqual(t, len(message), 3000, "the error is long: %.300s", message)
	if _, hasCaret := errors.AsType[*winnow.SyntaxError](err); hasCaret {
		message = strings.Replace(message, "\n", "", 2)
	}
	require.True(t, utf8.ValidString(message) && !strings.ContainsFunc(message, unicode.IsControl), "the error is not printable: %q", message)
}

// fuzzReload stores a plan and loads it again.
func fuzzReload(t *testing.T, p plan.Plan) (loaded plan.Plan) {
	stored, err := json.Marshal(p)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(stored, &loaded), "%s", stored)
	return loaded
}

func fuzzReparse(t *testing.T, p plan.Plan) plan.Plan {
	reparsed, err := winnow.Parse(p.String(), fuzzParams)
	require.NoError(t, err)
	return reparsed
}

func FuzzParse(f *testing.F) {
	for _, e := range fuzzSeeds(f) {
		f.Add(e.Query, uint8(0), uint16(0))
	}
	for word := range byte(len(fuzzWords)) {
		for _, template := range []string{`? ? 1`, `sort ?, a ?`, `select ? as ?`, `not ?a) == 1`} {
			f.Add(strings.ReplaceAll(template, "?", string([]byte{0x80 + word})), uint8(0), uint16(0))
		}
	}
	for _, times := range []uint16{126, 127, 128, 4000} {
		f.Add(`!a == 1`, uint8(0), times)
		f.Add(`a == 1`, uint8(5), times)
		f.Add(`a == x`, uint8(5), times)
	}
	f.Fuzz(func(t *testing.T, text string, at uint8, times uint16) {
		// Mutation alone seldom makes a token long enough to reach a limit or swell an error.
		if i := int(at); i < len(text) {
			text = text[:i] + strings.Repeat(text[i:i+1], int(times%4096)) + text[i:]
		}
		text = fuzzSpellOut(text)
		for _, parse := range []func(string, ...winnow.ParseOption) (plan.Plan, error){winnow.Parse, winnow.ParseSort} {
			p, err := parse(text, fuzzParams)
			if err != nil {
				fuzzCheckError(t, err)
				continue
			}
			fuzzSame(t, p, fuzzReparse(t, p), "as text")
			fuzzSame(t, p, fuzzReload(t, p), "as JSON")
		}
	})
}

func FuzzPlanJSON(f *testing.F) {
	for _, e := range fuzzSeeds(f) {
		if p, err := winnow.Parse(e.Query, fuzzParams); err == nil {
			stored, err := json.Marshal(p)
			require.NoError(f, err)
			f.Add(stored, []byte(e.Input))
		}
	}
	for _, stored := range []string{
		`null`, `[null]`, `{"version":2,"steps":[]}`, `[{"kind":"where","predicate":true}]`,
		`[{"kind":"sort","key":"b.0.first name","direction":"desc","nulls":"first"},{"kind":"select","keys":["a as b c"]}]`,
		`[{"kind":"where","op":"and","conds":[{"op":"or","conds":[{"key":"a","op":"between","expr":"[-1, Infinity]"}]}]}]`,
	} {
		f.Add([]byte(stored), []byte(sample.SeedRows))
	}
	f.Fuzz(func(t *testing.T, stored, input []byte) {
		var p plan.Plan
		rows := winnow.FromBytes(input)
		err := json.Unmarshal(stored, &p)
		if err == nil {
			err = rows.Apply(p).Err()
		}
		if err != nil {
			fuzzCheckError(t, err)
			return
		}
		// A stored field has several spellings, such as a.0 and a[0]. Both forms write the same one.
		reloaded := fuzzReload(t, p)
		require.Equal(t, p.String(), reloaded.String())
		fuzzSame(t, fuzzReparse(t, p), reloaded)
		if want := trial.Run(rows.Apply(p)); !trial.ReadsClock(p.String()) {
			fuzzSame(t, want, trial.Run(rows.Apply(reloaded)))
		}
	})
}

func FuzzPath(f *testing.F) {
	for _, path := range []string{
		`.`, `a`, `b.c`, `b.c.d`, `b[0].c[-1]`, `a.1`, `["b.c"]`, `b.["c"]`, `['s']`, `[""]`, `not`, `first name`,
		`-0`, `a[99999999999999999999]`, `len(a)`, `a as b`, "\xff\x00\"\\", strings.Repeat("a.", 31) + "a",
	} {
		for row := range strings.Lines(sample.SeedRows) {
			f.Add(path, row)
		}
	}
	f.Add(`a.b.c`, `{"a":[{"b":[{"c":1}]}]}`)
	f.Add(`a.b.c`, `{"a":{"b":{},"b.c":null},"a.b":{"c":1}}`)
	f.Fuzz(func(t *testing.T, text, row string) {
		fuzzCheckKey(t, text)
		path, err := winnow.ParsePath(text)
		if err != nil {
			fuzzCheckError(t, err)
			return
		}
		reparsed, err := winnow.ParsePath(path.String())
		require.NoError(t, err)
		require.Equal(t, path.String(), reparsed.String())

		decoded, ok := sample.DefaultDecoder.DecodeRow(row)
		if !ok {
			return
		}
		got := trial.Run(winnow.FromBytes([]byte(row)).Select(path.String() + " as v"))
		switch value, err := path.Get(decoded); {
		case err != nil:
			require.Empty(t, got.Rows)
			require.Len(t, got.Bad, 1)
		case value == winnow.Missing:
			require.Equal(t, trial.Result{Rows: []winnow.Row{{}}}, got)
		default:
			require.Equal(t, trial.Result{Rows: []winnow.Row{{"v": value}}}, got)
		}
	})
}

// fuzzCheckKey sets key among what a looser reading of it would reach.
func fuzzCheckKey(t *testing.T, key string) {
	path, err := winnow.ParsePath("in" + winnow.Key(key))
	require.NoError(t, err)
	reaches := func(want, in any) {
		got, err := path.Get(winnow.Row{"in": in, "in." + key: "joined"})
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	object := winnow.Row{strings.ToUpper(key): "folded", strings.TrimSpace(key): "trimmed", string([]rune(key)): "mended"}
	if head, tail, dotted := strings.Cut(key, "."); dotted {
		object[head] = winnow.Row{tail: "split"}
	}
	object[key] = "exact"
	reaches("exact", object)
	delete(object, key)
	reaches(winnow.Missing, object)
	reaches(winnow.Missing, []any{"first", "last"})
}

func FuzzRawAgainstDecoded(f *testing.F) {
	for _, e := range fuzzSeeds(f) {
		f.Add(e.Query, e.Input, false)
	}
	for _, query := range sample.SeedQueries {
		f.Add(query, sample.SeedRows+"{\"a\":NaN,\"b\":[-Infinity],\"s\":\"\xff\",\"\xfe\":1}", true)
	}
	f.Fuzz(func(t *testing.T, query, input string, lenient bool) {
		p, err := winnow.Parse(fuzzSpellOut(query), fuzzParams)
		if err != nil || trial.ReadsClock(p.String()) {
			return
		}
		var option winnow.InputOption
		if lenient {
			option = winnow.Lenient()
		}
		// With one valid row on each line, a row's line is its position. The second
		// copy is read by the shapes that the scanner has learned from the first.
		lines := trial.Written(winnow.FromBytes([]byte(input), option)).Lines
		raw := winnow.FromBytes([]byte(lines+lines), option)
		decoded, err := raw.Rows(ctx)
		require.NoError(t, err)
		fuzzSame(t, trial.Run(winnow.From(decoded).Apply(p)), trial.Run(raw.Apply(p)))
	})
}
