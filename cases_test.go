package winnow_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli"
	"github.com/winnow/winnow/plan"
)

var ctx = context.Background()

type example struct {
	Name, Query, Input string
	Want               []json.RawMessage
	Bad                int
	Error              string // "query" or "input"
}

func examples(t testing.TB) (all []example) {
	files, err := filepath.Glob("testdata/cases/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		var some []example
		require.NoError(t, json.Unmarshal(data, &some), file)
		for _, e := range some {
			e.Name = strings.TrimSuffix(filepath.Base(file), ".json") + "/" + e.Name
			all = append(all, e)
		}
	}
	return all
}

// An outcome is what a run gave: its JSON Lines, how many rows it skipped, and whether it failed.
type outcome struct {
	lines  string
	bad    int
	failed bool
}

func written(q winnow.Query) (o outcome) {
	var lines strings.Builder
	err := q.OnBadRow(func(*winnow.RowError) error { o.bad++; return nil }).WriteJSON(ctx, &lines)
	o.lines, o.failed = lines.String(), err != nil
	return o
}

// exactly decodes JSON so that 1 equals 1.0 but large integers stay apart.
func exactly(t *testing.T, text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var v any
	require.NoError(t, decoder.Decode(&v), text)
	var settle func(any) any
	settle = func(v any) any {
		switch v := v.(type) {
		case json.Number:
			if f, _ := v.Float64(); strings.ContainsAny(string(v), ".eE") || len(v) < 16 {
				return f
			}
		case []any:
			for i := range v {
				v[i] = settle(v[i])
			}
		case map[string]any:
			for key := range v {
				v[key] = settle(v[key])
			}
		}
		return v
	}
	return settle(v)
}

func (e example) check(t *testing.T, got outcome) {
	t.Helper()
	if require.Equal(t, e.Error == "input", got.failed); got.failed {
		return
	}
	want, err := json.Marshal(e.Want)
	require.NoError(t, err)
	rows := "[" + strings.ReplaceAll(strings.TrimSuffix(got.lines, "\n"), "\n", ",") + "]"
	assert.Equal(t, exactly(t, string(want)), exactly(t, rows))
	assert.Equal(t, e.Bad, got.bad, "bad rows")
}

// interfaces are the ways to run a plan over raw input.
var interfaces = map[string]func(t *testing.T, input string, p plan.Plan, workers int) outcome{
	"bytes": func(_ *testing.T, input string, p plan.Plan, workers int) outcome {
		return written(winnow.FromBytes([]byte(input)).Apply(p).Workers(workers).InBatchesOf(100))
	},
	"one byte at a time": func(_ *testing.T, input string, p plan.Plan, workers int) outcome {
		return written(winnow.FromJSON(iotest.OneByteReader(strings.NewReader(input))).Apply(p).Workers(workers))
	},
	"maps":  decodedInterface(winnow.From[winnow.Row]),
	"index": decodedInterface(func(rows []winnow.Row) winnow.Query { return winnow.NewIndex(rows).Query() }),
	"command": func(t *testing.T, input string, p plan.Plan, workers int) outcome {
		var stdout, stderr bytes.Buffer
		args := []string{"--strict", "--max-warnings=0", "--workers", strconv.Itoa(workers), "--", p.String()}
		code := cli.Run(ctx, args, strings.NewReader(input), &stdout, &stderr)
		bad := strings.Count(stderr.String(), "\n") - strings.Count(stderr.String(), "winnow: hint: ")
		assert.Equal(t, min(bad, 1), code)
		code = cli.Run(ctx, append([]string{"--bad-rows=skip"}, args...), strings.NewReader(input), new(bytes.Buffer), &stderr)
		return outcome{stdout.String(), bad, code != 0}
	},
}

// decodedInterface runs twice, since an index has its columns the second time.
func decodedInterface(from func([]winnow.Row) winnow.Query) func(*testing.T, string, plan.Plan, int) outcome {
	return func(t *testing.T, input string, p plan.Plan, workers int) outcome {
		if written(winnow.FromBytes([]byte(input))).bad > 0 && strings.HasPrefix(p.String(), "limit") {
			t.Skip("which text is read depends on the limit")
		}
		undecodable := 0
		rows, err := winnow.FromBytes([]byte(input)).OnBadRow(func(*winnow.RowError) error { undecodable++; return nil }).Rows(ctx)
		q := from(rows).Apply(p).Workers(workers)
		got := written(q)
		assert.Equal(t, got, written(q))
		got.bad, got.failed = got.bad+undecodable, got.failed || err != nil
		return got
	}
}

func TestCases(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(e.Name, func(t *testing.T) {
			p, err := winnow.Parse(e.Query)
			if e.Error == "query" {
				require.Error(t, err)
				assert.Equal(t, 2, cli.Run(ctx, []string{e.Query}, nil, new(bytes.Buffer), new(bytes.Buffer)))
				return
			}
			require.NoError(t, err)
			assertRoundTrips(t, p)
			for name, run := range interfaces {
				for _, workers := range []int{1, 3} {
					t.Run(name+"/"+strconv.Itoa(workers), func(t *testing.T) { e.check(t, run(t, e.Input, p, workers)) })
				}
			}
		})
	}
}

func assertRoundTrips(t *testing.T, p plan.Plan) {
	t.Helper()
	reparsed, err := winnow.Parse(p.String())
	require.NoError(t, err)
	assert.Equal(t, p, reparsed)
	stored, err := json.Marshal(p)
	require.NoError(t, err)
	var loaded plan.Plan
	require.NoError(t, json.Unmarshal(stored, &loaded), "%s", stored)
	assert.Equal(t, p, loaded)
}
